// Package saves keeps runs to be resumed another day.
//
// A file is "DKCMSAVE", the format version (2 bytes), and one Zstandard frame with its checksum.
// Format 2 has a longer roster than format 1, and lobby.ParseRoster reads both.
package saves

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/squeeze"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Magic starts every file.
const Magic = "DKCMSAVE"

const (
	format    = 2
	extension = ".dcsave"
	maxPart   = 1 << 20
)

// Run is a saved run. Its roster holds the images of the pilots' tickets, so each device
// reclaims its own ship with the ticket that it kept.
type Run struct {
	Rules   uint16
	Channel string
	Saved   time.Time
	Tick    uint32
	// Clock is the game's own time, which Decode takes from the snapshot.
	Clock int32
	// Seat is that of the device that saved, or session.NoSeat.
	Seat     uint8
	Content  *content.Content
	Run      session.Run
	Roster   lobby.Roster
	Snapshot *session.Snapshot
}

// Encode returns the bytes of a file.
func (s *Run) Encode() []byte {
	body := wire.Buffer(nil).U16(s.Rules).Text(s.Channel).U64(uint64(s.Saved.Unix())).Var(s.Tick).U8(s.Seat).
		Bytes(s.Content.Encode()).Bytes(s.Run.Append(nil)).Bytes(s.Roster.Append(nil)).Bytes(s.Snapshot.Pack())
	return squeeze.Pack(wire.Buffer(Magic).U16(format), body)
}

// Decode reads the bytes of a file, and checks that this build can go on from them.
func Decode(data []byte) (*Run, error) {
	r := wire.NewReader(data)
	if string(r.Raw(len(Magic))) != Magic {
		return nil, errors.New("it is not a saved run of Dark Cosmos")
	}
	if version := r.U16(); r.Err() == nil && (version == 0 || version > format) {
		return nil, fmt.Errorf("it has format %d, and this version of Dark Cosmos reads formats up to %d", version, format)
	}
	body, err := squeeze.Unpack(r.Raw(r.Len()))
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	r = wire.NewReader(body)
	s := &Run{Rules: r.U16(), Channel: plaintext.Clean(r.Text(plaintext.MaxName)), Saved: time.Unix(int64(r.U64()), 0), Tick: r.Var(), Seat: r.U8()}
	// Later rules may bring parts that this build would take for damage.
	if _, err := game.RulesFor(s.Rules, s.Channel); err != nil && r.Err() == nil {
		return nil, err
	}
	if err := s.decodeParts(r); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return s, nil
}

func (s *Run) decodeParts(r *wire.Reader) error {
	var errs [5]error
	s.Content, errs[1] = content.Decode(r.Bytes(maxPart))
	s.Run, errs[2] = session.ParseRun(r.Bytes(maxPart))
	s.Roster, errs[3] = lobby.ParseRoster(r.Bytes(maxPart))
	s.Snapshot, errs[4] = session.Unpack(r.Bytes(squeeze.Max))
	errs[0] = r.Done()
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	if s.Seat != session.NoSeat && (s.Seat >= session.Seats || !s.Roster.Seats[s.Seat].Taken) {
		return fmt.Errorf("nobody has seat %d", s.Seat)
	}
	sim, err := s.Game()
	if err == nil {
		s.Clock = sim.Clock()
	}
	return err
}

// Game returns the run as it was saved, under its own rules.
func (s *Run) Game() (*game.Sim, error) {
	rules, err := game.RulesFor(s.Rules, s.Channel)
	if err != nil {
		return nil, err
	}
	sim, err := rules.New(s.Content, s.Run.Start)
	if err != nil {
		return nil, err
	}
	return sim, sim.Restore(s.Snapshot.State)
}

func dir(dataDir string) string { return filepath.Join(dataDir, "saves") }

// Path is where a copy of the app, which has drawn a number of its own, saves a run that it is asked to.
// Saving it again replaces that file, and no other copy's.
func Path(dataDir string, run session.Run, copyNumber uint32) string {
	return filepath.Join(dir(dataDir), fmt.Sprintf("run-%016x-%08x%s", run.ID, copyNumber, extension))
}

// Write stores the run, atomically.
func (s *Run) Write(path string) error { return datafile.Replace(path, s.Encode()) }

// Read opens a file.
func Read(path string) (*Run, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, squeeze.Max))
	if err != nil {
		return nil, err
	}
	s, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("Can't resume %s: %w.", path, err)
	}
	return s, nil
}

// Entry is one file of a data folder: a run, or why it cannot be resumed.
type Entry struct {
	Path string
	Run  *Run
	Err  error
	// Automatic marks a save that nobody asked for, which gives way to newer ones.
	Automatic bool
}

// List returns the saved runs of a data folder, newest first and unreadable ones last.
func List(dataDir string) ([]Entry, error) {
	files, err := files(dataDir)
	var entries []Entry
	for _, file := range files {
		e := Entry{Path: filepath.Join(dir(dataDir), file.Name()), Automatic: IsAutomatic(file.Name())}
		e.Run, e.Err = Read(e.Path)
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.saved().Compare(a.saved()) })
	return entries, err
}

// files returns the saves of a data folder, the last written first.
func files(dataDir string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(dir(dataDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		// Another copy of the app may have dropped it since.
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == extension {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, nil
}

func (e Entry) saved() time.Time {
	if e.Run == nil {
		return time.Time{}
	}
	return e.Run.Saved
}
