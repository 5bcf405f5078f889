// Package recordings keeps a device's replays on disk, and opens them with the shipping game.
package recordings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session/replay"
)

const (
	// MaxAutomatic caps the automatic recordings of a data folder, in bytes.
	// It holds over 300 full runs of four pilots.
	MaxAutomatic = 200 << 20

	// Magic starts every file.
	Magic = "DKCMREPL"

	extension = ".dcreplay"
	// automatic starts the name of a file that may give way. Renaming one keeps it.
	automatic = "auto-"
)

// Dir is the folder of a data folder's recordings.
func Dir(dataDir string) string { return filepath.Join(dataDir, "replays") }

// AutomaticPath names a new recording in dir. Several copies of the app may share the folder.
func AutomaticPath(dir string, now time.Time) string {
	return filepath.Join(dir, fmt.Sprintf("%s%s-%04x%s", automatic, now.Format("2006-01-02-150405"), rand.Uint32()&0xffff, extension))
}

// Open reads a file.
func Open(path string) (*replay.Replay, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return replay.Read(f)
}

// NewGame builds tick 0 of a replay, under the rules and the content that it was recorded with.
func NewGame(h replay.Header) (*game.Sim, error) {
	rules, err := game.RulesFor(h.Rules, h.Channel)
	if err != nil {
		return nil, &replay.Error{Err: err}
	}
	c, err := content.Decode(h.Content)
	if err != nil {
		return nil, &replay.Error{Err: fmt.Errorf("its content cannot be used: %w", err)}
	}
	sim, err := rules.New(c, h.Run.Start)
	if err != nil {
		return nil, &replay.Error{Err: fmt.Errorf("its run cannot be started: %w", err)}
	}
	return sim, nil
}

// File is a recording in a folder, not yet opened.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

// List returns the recordings in dir, newest first.
func List(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		// Another copy of the app may have pruned it since.
		if info, err := entry.Info(); err == nil && !entry.IsDir() && filepath.Ext(entry.Name()) == extension {
			files = append(files, File{Path: filepath.Join(dir, entry.Name()), Size: info.Size(), Modified: info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(b.Path, a.Path)) })
	return files, nil
}

// Prune removes the oldest automatic recordings in dir until the rest fit within limit bytes.
func Prune(dir string, limit int64) error {
	files, err := List(dir)
	for _, f := range files {
		if !strings.HasPrefix(filepath.Base(f.Path), automatic) {
			continue
		}
		if limit -= f.Size; limit < 0 {
			// Another copy of the app may have been quicker.
			if failed := os.Remove(f.Path); !errors.Is(failed, fs.ErrNotExist) {
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}
