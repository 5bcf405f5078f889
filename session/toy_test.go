package session_test

import (
	"encoding/binary"
	"errors"
	"fmt"

	"darkcosmos/session"
)

// toy is a whole game: each ship counts its steps and presses, and a question pauses everyone
// until it is answered.
type toy struct{ toyState }

type toyState struct {
	Tick            uint32
	Steps           [session.Seats]uint32
	Dashes, Decoys  [session.Seats]uint32
	Present, Parked [session.Seats]bool
	Asked, Lost     bool
}

const (
	kindAsk = session.FirstGameKind + iota
	kindAnswer
	kindLose // only for the host
)

func (g *toy) Apply(row *session.Row) {
	for _, c := range row.Commands {
		switch c.Kind {
		case session.KindJoin, session.KindLeave:
			g.Present[c.Pilot] = c.Kind == session.KindJoin
		case session.KindPark, session.KindUnpark:
			g.Parked[c.Pilot] = c.Kind == session.KindPark
		case kindAsk, kindAnswer:
			g.Asked = c.Kind == kindAsk
		case kindLose:
			g.Lost = true
		}
	}
	if !row.Ticks() {
		return
	}
	g.Tick++
	for seat, in := range row.Inputs {
		g.Steps[seat] += count(in.Moving)
		g.Dashes[seat] += count(in.Dash)
		g.Decoys[seat] += count(in.Decoy)
	}
}

func count(yes bool) uint32 {
	if yes {
		return 1
	}
	return 0
}

func (g *toy) Validate(c session.Command, fromHost bool) error {
	if c.Kind > kindLose || c.Kind == kindLose && !fromHost {
		return errors.New("not allowed")
	}
	return nil
}

func (g *toy) Due(dst []session.Command) []session.Command { return dst }

func (g *toy) Status() session.Status {
	status := session.Status{Tick: g.Tick, Waiting: g.Asked}
	if g.Lost {
		status.End = session.GameOver
	}
	return status
}

func (g *toy) AppendState(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, g.toyState)
	return dst
}

func (g *toy) Restore(state []byte) error {
	if len(state) != binary.Size(g.toyState) {
		return errors.New("wrong size")
	}
	_, err := binary.Decode(state, binary.LittleEndian, &g.toyState)
	return err
}

func (g *toy) Diff(a, b []byte) (session.Difference, error) {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return session.Difference{Field: fmt.Sprint("byte ", i), A: fmt.Sprint(a[i]), B: fmt.Sprint(b[i])}, nil
		}
	}
	return session.Difference{}, nil
}
