package session

import (
	"bytes"

	"darkcosmos/internal/codec/wire"
)

// Start is what every device builds tick 0 from, together with the content.
type Start struct {
	Seed   uint64
	Mode   uint8
	Arena  uint8
	Flags  uint32
	Pilots [Seats]*Pilot // nil for an empty seat
}

// Run names one game in a room, and says how it began.
type Run struct {
	// ID is random, and stays the same when the run is saved or changes its host.
	ID uint64
	// Number counts the room's runs, and Epoch this run's changes of host. Every message
	// carries both, since a datagram can overtake the stream or outlive its run.
	Number, Epoch uint32
	// Limit ends the run after that many ticks. 0 leaves the end to the game.
	Limit uint32
	Start Start
}

// Append appends the run in the form that ParseRun reads.
func (run Run) Append(dst []byte) []byte {
	s := run.Start
	b := wire.Buffer(dst).U64(run.ID).Var(run.Number).Var(run.Epoch).Var(run.Limit).
		U64(s.Seed).U8(s.Mode).U8(s.Arena).U32(s.Flags)
	for _, p := range s.Pilots {
		if b = b.Bool(p != nil); p != nil {
			b = p.append(b)
		}
	}
	return b
}

// ParseRun reads all of src as a Run.
func ParseRun(src []byte) (Run, error) {
	r := wire.NewReader(bytes.Clone(src))
	run := Run{ID: r.U64(), Number: r.Var(), Epoch: r.Var(), Limit: r.Var(),
		Start: Start{Seed: r.U64(), Mode: r.U8(), Arena: r.U8(), Flags: r.U32()}}
	for seat := range Seats {
		if r.Bool() {
			run.Start.Pilots[seat] = new(readPilot(r))
		}
	}
	return run, r.Done()
}
