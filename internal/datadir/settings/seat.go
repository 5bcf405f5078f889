package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"darkcosmos/internal/datadir/datafile"
)

// Seat notes the room in which this device has a seat, in seat.toml. A note that outlives its
// program is a seat to go back to. The note is only a hint, so its own faults are not reported.
type Seat struct {
	file datafile.File[seatNote]
	// alive is held while seated, so that another copy of the app does not take the seat for lost.
	alive *flock.Flock
}

type seatNote struct {
	Pilot string `toml:"pilot"`
	Room  string `toml:"room"` // its id in hex, which may not fit a TOML integer
}

// OpenSeat returns a data folder's note.
func OpenSeat(dataDir string) Seat {
	path := filepath.Join(dataDir, "seat.toml")
	return Seat{datafile.File[seatNote]{Path: path, Format: 1, Default: func() seatNote { return seatNote{} }}, flock.New(path + ".alive")}
}

// Take notes a seat.
func (s Seat) Take(pilot string, room uint64) {
	_, _ = s.file.Update(func(n *seatNote) error {
		*n = seatNote{pilot, fmt.Sprintf("%016x", room)}
		return nil
	})
	_, _ = s.alive.TryRLock()
}

// Lose keeps the note of a seat that this program no longer holds.
func (s Seat) Lose() { _ = s.alive.Close() }

// Leave forgets the seat.
func (s Seat) Leave() {
	s.Take("", 0)
	s.Lose()
}

// Lost returns the room in which that pilot lost a seat, or 0.
func (s Seat) Lost(pilot string) uint64 {
	note, _ := s.file.Load()
	if note.Pilot != pilot {
		return 0
	}
	probe := flock.New(s.alive.Path())
	defer func() { _ = probe.Close() }()
	if free, err := probe.TryLock(); !free && !errors.Is(err, errors.ErrUnsupported) {
		return 0
	}
	room, _ := strconv.ParseUint(note.Room, 16, 64)
	return room
}
