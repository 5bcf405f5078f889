package session

import (
	"iter"
	"math/bits"
)

// SeatSet is the seats that one device flies. The zero value has none.
type SeatSet uint8

// SeatsOf returns the set of those seats. NoSeat adds nothing.
func SeatsOf(seats ...uint8) (set SeatSet) {
	for _, seat := range seats {
		if seat < Seats {
			set |= 1 << seat
		}
	}
	return set
}

// Has reports whether a seat is in the set.
func (s SeatSet) Has(seat uint8) bool { return s&SeatsOf(seat) != 0 }

// Len returns the number of seats.
func (s SeatSet) Len() int { return bits.OnesCount8(uint8(s)) }

// First returns the lowest seat, or NoSeat.
func (s SeatSet) First() uint8 {
	for seat := range s.All() {
		return seat
	}
	return NoSeat
}

// All yields the seats in order.
func (s SeatSet) All() iter.Seq[uint8] {
	return func(yield func(uint8) bool) {
		for seat := range uint8(Seats) {
			if s.Has(seat) && !yield(seat) {
				return
			}
		}
	}
}

// each gives every seat of the set the same input.
func (s SeatSet) each(in Input) (inputs [Seats]Input) {
	for seat := range s.All() {
		inputs[seat] = in
	}
	return inputs
}
