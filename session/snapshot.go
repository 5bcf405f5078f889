package session

import (
	"errors"

	"darkcosmos/internal/codec/squeeze"
	"darkcosmos/internal/codec/wire"
)

// Snapshot is a run's complete state as of one row. It is the one way into a run other than
// tick 0: for a late join, a reconnect, a resync, a new host, a saved run and a replay.
type Snapshot struct {
	// Row is the last row applied, which the next is coded against. It has no commands.
	Row   Row
	State []byte
	seats [Seats]occupancy
}

// occupancy is what the commands so far have made of a seat.
type occupancy uint8

const (
	empty occupancy = iota
	flying
	parked
	occupancyCount
)

func (o occupancy) after(kind Kind) occupancy {
	switch {
	case kind == KindLeave:
		return empty
	case kind == KindJoin && o == empty, kind == KindUnpark && o == parked:
		return flying
	case kind == KindPark && o == flying:
		return parked
	}
	return o
}

// Flying returns the seats that have a ship which is not parked.
func (s *Snapshot) Flying() (seats SeatSet) {
	for seat, o := range s.seats {
		if o == flying {
			seats |= SeatsOf(uint8(seat))
		}
	}
	return seats
}

// Pack compresses the snapshot.
func (s *Snapshot) Pack() []byte {
	row := s.Row
	row.Commands, row.Checked, row.Checksum = nil, true, Checksum(s.State)
	b := wire.Buffer(nil).U32(row.Number)
	for _, o := range s.seats {
		b = b.U8(uint8(o))
	}
	return squeeze.Pack(nil, b.Bytes(row.Append(nil, &Row{})).Bytes(s.State))
}

// Unpack reverses Snapshot.Pack, and refuses what is truncated, oversized or damaged.
// Whether the state makes sense is for Game.Restore to say.
func Unpack(packed []byte) (*Snapshot, error) {
	data, err := squeeze.Unpack(packed)
	if err != nil {
		return nil, err
	}
	var s Snapshot
	r := wire.NewReader(data)
	number := r.U32()
	for seat := range s.seats {
		s.seats[seat] = occupancy(r.Below(uint8(occupancyCount)))
	}
	row := r.Bytes(repeatBytes)
	s.State = r.Bytes(MaxState)
	if err := r.Done(); err != nil {
		return nil, err
	}
	if s.Row, _, err = ParseRow(row, &Row{Number: number - 1}); err != nil {
		return nil, err
	}
	if s.Row.Checksum != Checksum(s.State) {
		return nil, errors.New("it does not match its checksum")
	}
	return &s, nil
}
