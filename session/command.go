package session

import (
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
)

// Kind says what a Command does.
type Kind uint8

// The session itself puts these kinds into rows, and every game must handle them.
const (
	// KindJoin gives an empty seat a ship. Command.Joining reads its arguments.
	KindJoin Kind = iota + 1
	// KindLeave removes the seat's ship.
	KindLeave
	// KindPark takes a silent pilot's ship out of play, unharmed, until KindUnpark.
	KindPark
	KindUnpark
)

// KindPause and KindResume are requests that change a row's Pause. A game never sees them.
const (
	KindPause Kind = iota + 8
	KindResume
)

// FirstGameKind is the lowest Kind that a game may define.
const FirstGameKind Kind = 16

// Command is a change to the game other than an input.
type Command struct {
	Pilot uint8 // a seat, below Seats
	Kind  Kind
	Args  []byte // at most MaxArgs bytes
}

// Pilot is who sits in a seat.
type Pilot struct {
	Name  string
	Setup []byte // the game's own description of the ship, at most MaxSetup bytes
}

// Join returns the command that seats p.
func Join(seat uint8, p Pilot) Command {
	return Command{Pilot: seat, Kind: KindJoin, Args: p.append(nil)}
}

// Joining returns the pilot that a KindJoin command seats.
func (c Command) Joining() (Pilot, error) {
	r := wire.NewReader(c.Args)
	p := readPilot(r)
	return p, r.Done()
}

func (p Pilot) append(b wire.Buffer) wire.Buffer { return b.Text(p.Name).Bytes(p.Setup) }

func readPilot(r *wire.Reader) Pilot {
	return Pilot{
		Name:  plaintext.Clip(r.Text(plaintext.MaxNameBytes), plaintext.MaxName),
		Setup: r.Bytes(MaxSetup),
	}
}

func (c Command) append(b wire.Buffer) wire.Buffer {
	return b.U8(c.Pilot).U8(uint8(c.Kind)).Bytes(c.Args)
}

func readCommand(r *wire.Reader) Command {
	return Command{Pilot: r.Below(Seats), Kind: Kind(r.U8()), Args: r.Bytes(MaxArgs)}
}
