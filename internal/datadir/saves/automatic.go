package saves

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"darkcosmos/internal/datadir/datafile"
)

const (
	// MaxAutomatic is how many automatic saves a data folder keeps. Older ones give way.
	MaxAutomatic = 20
	// maxPlayedOut is how many runs back Latest knows of their end.
	maxPlayedOut = 1000
)

// automaticName is so strict that no name which a person chose is taken for one that may give way.
var automaticName = regexp.MustCompile(`^auto-[0-9a-f]{16}-(seat\d+|branch)-[0-9a-f]{8}\.dcsave$`)

// IsAutomatic reports whether a file is one that gives way. Renaming it keeps it.
func IsAutomatic(path string) bool { return automaticName.MatchString(filepath.Base(path)) }

// Sitting is one copy of the app's stay in one run. It has a file of its own, so that copies
// which share a data folder never write over each other's.
type Sitting struct {
	dataDir, path string
	run           uint64
	// earlier are the ship's automatic saves from before this sitting.
	earlier []fs.FileInfo
}

// Begin starts a sitting. A run that is flown again no longer counts as played out.
// The sitting is good to use even with an error.
func Begin(dataDir string, run uint64, seat uint8) (*Sitting, error) {
	prefix := fmt.Sprintf("auto-%016x-seat%d-", run, seat)
	s := &Sitting{dataDir: dataDir, path: newPath(dataDir, prefix), run: run}
	s.earlier = slices.DeleteFunc(automatic(dataDir), func(f fs.FileInfo) bool { return !strings.HasPrefix(f.Name(), prefix) })
	played, err := playedFile(dataDir).Load()
	if !played.has(run) {
		return s, err
	}
	return s, markPlayedOut(dataDir, run, false)
}

func newPath(dataDir, prefix string) string {
	return filepath.Join(dir(dataDir), fmt.Sprintf("%s%08x%s", prefix, rand.Uint32(), extension))
}

// Save replaces the sitting's automatic save.
func (s *Sitting) Save(run *Run) error { return s.write(run, s.path) }

// SaveBranch writes an automatic save that neither later ones nor the run's end will touch.
func (s *Sitting) SaveBranch(run *Run) error {
	return s.write(run, newPath(s.dataDir, fmt.Sprintf("auto-%016x-branch-", s.run)))
}

func (s *Sitting) write(run *Run, path string) error {
	if err := run.Write(path); err != nil {
		return err
	}
	if len(automatic(s.dataDir)) <= MaxAutomatic {
		return nil
	}
	// The saves' own dates count, since a browser keeps none for its files. The new one stays whatever
	// its date, since the clock may have been set back.
	entries, _ := List(s.dataDir) // the next save tries again
	others := slices.DeleteFunc(entries, func(e Entry) bool { return !e.Automatic || e.Path == path })
	for _, old := range others[min(len(others), MaxAutomatic-1):] {
		_ = os.Remove(old.Path)
	}
	return nil
}

// PlayedOut notes that the run is over, and drops the ship's automatic saves. One that another
// copy has written since this sitting began is that copy's to drop.
func (s *Sitting) PlayedOut() error {
	var err error
	for _, file := range automatic(s.dataDir) {
		unchanged := func(old fs.FileInfo) bool { return old.Name() == file.Name() && old.ModTime().Equal(file.ModTime()) }
		if file.Name() != filepath.Base(s.path) && !slices.ContainsFunc(s.earlier, unchanged) {
			continue
		}
		if failed := os.Remove(filepath.Join(dir(s.dataDir), file.Name())); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	if err != nil {
		return err
	}
	return markPlayedOut(s.dataDir, s.run, true)
}

// automatic returns a data folder's automatic saves, newest first.
func automatic(dataDir string) []fs.FileInfo {
	files, _ := files(dataDir) // a write says what is wrong with the folder
	return slices.DeleteFunc(files, func(f fs.FileInfo) bool { return !IsAutomatic(f.Name()) })
}

// Latest returns the save to continue with: the newest of a run that this device has not seen played out.
func Latest(dataDir string) (Entry, bool) {
	// What cannot be read is not offered, and List says why.
	entries, _ := List(dataDir)
	played, _ := playedFile(dataDir).Load()
	for _, e := range entries {
		if e.Err == nil && !played.has(e.Run.Run.ID) {
			return e, true
		}
	}
	return Entry{}, false
}

// playedOut is the content of played.toml.
type playedOut struct {
	// Runs are oldest first, and in hex, since an id may not fit a TOML integer.
	Runs []string `toml:"runs,multiline"`
}

func (p playedOut) has(run uint64) bool { return slices.Contains(p.Runs, fmt.Sprintf("%016x", run)) }

func playedFile(dataDir string) datafile.File[playedOut] {
	return datafile.File[playedOut]{
		Path: filepath.Join(dataDir, "played.toml"), Format: 1, Default: func() playedOut { return playedOut{} },
	}
}

func markPlayedOut(dataDir string, run uint64, over bool) error {
	id := fmt.Sprintf("%016x", run)
	_, err := playedFile(dataDir).Update(func(p *playedOut) error {
		p.Runs = slices.DeleteFunc(p.Runs, func(other string) bool { return other == id })
		if over {
			p.Runs = append(p.Runs[max(0, len(p.Runs)+1-maxPlayedOut):], id)
		}
		return nil
	})
	return err
}
