package pads

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"

	"darkcosmos/internal/datadir/datafile"
)

// The places where SDL's users keep mappings.
const (
	FileName = "gamecontrollerdb.txt"
	Variable = "SDL_GAMECONTROLLERCONFIG"
)

// ReadFile adds the mappings of a data folder, which need not have any.
func (b *Book) ReadFile(dataDir string) error {
	path := filepath.Join(dataDir, FileName)
	text, err := datafile.ReadText(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("The gamepad mappings are not in use: %w.", err)
	}
	return b.Read(path, string(text))
}

// Keep adds a mapping to the end of a data folder's file, where it overrides the others. The file is the
// player's own, so every byte of it stays, and the line follows its encoding and line ends.
func Keep(dataDir string, m Mapping) error {
	path := filepath.Join(dataDir, FileName)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // other games may share it
	}
	text, err := datafile.ReadText(path)
	var held []byte
	if err == nil {
		held, err = os.ReadFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	end := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		end = "\r\n"
	}
	line := m.String() + end
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		line = end + line
	}
	added, err := encodeLike(held, []byte(line))
	if err != nil {
		return err
	}
	if len(held)+len(added) > datafile.MaxText {
		return fmt.Errorf("%s: %w", path, datafile.ErrTooLarge)
	}
	return datafile.Replace(path, append(held, added...))
}

func encodeLike(file, line []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(line)
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().Bytes(line)
	}
	return line, nil
}
