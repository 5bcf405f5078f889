package session

import "github.com/zeebo/xxh3"

// Game is all that a session knows about what it runs. Two games that start from the same
// Start, or restore the same state, and apply the same rows must hold the same state.
type Game interface {
	// Apply carries out the row's commands in order, and then one tick if row.Ticks().
	// The row may come from anyone: a command that makes no sense now is ignored.
	// Apply must not keep the row, or let Number, Seqs or Checksum affect the state.
	Apply(row *Row)
	// Validate says whether the host may put a request into the next row. fromHost marks
	// the host's own requests, which may do more than a client's.
	Validate(request Command, fromHost bool) error
	// Due appends the commands that the host must issue in the next row, such as rolls and
	// automatic picks. It does not change the state.
	Due(dst []Command) []Command
	// Status is cheap; it is read for every row.
	Status() Status
	// AppendState appends the complete state.
	AppendState(dst []byte) []byte
	// Restore replaces the state with one from AppendState. On error nothing has changed.
	Restore(state []byte) error
	// Diff names the first field in which two states differ, without changing the game.
	Diff(a, b []byte) (Difference, error)
}

// Status is the part of a game's state that steers a session.
type Status struct {
	Tick uint32 // ticks run so far
	// Waiting asks for hold rows, as while a pilot has a level-up to choose.
	Waiting bool
	// End is Running until the game is decided, and then Finished or GameOver.
	End End
}

// Difference is one field of two states. Field is empty when the states are equal.
type Difference struct {
	Field string // with its entity, such as "enemies[12].x"
	A, B  string
}

// Checksum is the checksum of a state from Game.AppendState.
func Checksum(state []byte) uint64 { return xxh3.Hash(state) }
