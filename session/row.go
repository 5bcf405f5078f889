package session

// Row is what the host decided for one beat of its clock.
type Row struct {
	// Number counts a run's rows from 1. Unlike the tick it goes on during a pause.
	Number uint32
	Inputs [Seats]Input
	// Seqs holds the sequence number that each input came with, or 0 for one that was not sent.
	Seqs     [Seats]uint32
	Commands []Command
	Pause    Pause
	// End marks a run's last row, which has no tick.
	End End
	// Checksum is that of the state after this row. It is set only when Checked.
	Checksum uint64
	Checked  bool
}

// Ticks reports whether the game advances on this row. If not, it is a hold row.
func (r *Row) Ticks() bool { return r.Pause == 0 && r.End == Running }

// Pause is the set of reasons why a row has no tick.
type Pause uint8

// PausedByGame is the reason while the game's Status is Waiting.
const PausedByGame Pause = 1 << Seats

// PausedByHost is the reason that a host without a seat asked for.
const PausedByHost = PausedByGame << 1

// PausedBy is the reason that a seat's pilot asked for.
func PausedBy(seat uint8) Pause { return 1 << seat }

// End says how a run ended.
type End uint8

// The ways in which a run ends for everyone at once.
const (
	Running  End = iota
	Finished     // won, or played to its tick limit
	GameOver     // lost
	Stopped      // ended by the host
	endCount
)
