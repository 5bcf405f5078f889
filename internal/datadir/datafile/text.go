// Package datafile reads and replaces the files that a device keeps between starts.
package datafile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxText bounds a content or settings file, in bytes.
const MaxText = 1 << 20

// ErrTooLarge marks a file above MaxText.
var ErrTooLarge = errors.New("the file is larger than the limit of 1 MiB")

// ReadText returns a text file as UTF-8. It may be saved as UTF-8, or as UTF-16 with a BOM.
func ReadText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	raw, err := io.ReadAll(io.LimitReader(f, MaxText+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxText {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}

// Explain words an error from the TOML decoder with file, line and cause.
func Explain(path string, err error) error {
	if unknown, ok := errors.AsType[*unknownKeyError](err); ok {
		return fmt.Errorf("%s, line %d: %w", path, unknown.line, unknown)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		if odd, ok := errors.AsType[*oddCharacterError](err); ok {
			return fmt.Errorf("%s, line %d: %w", path, line, odd)
		}
		return fmt.Errorf("%s, line %d: %w", path, line, syntax)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// maxLog is the size at which a log starts afresh. The one before it is kept as NAME.old.
const maxLog = 1 << 20

// AppendLine adds a line to a log.
func AppendLine(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxLog {
		if err := os.Rename(path, path+".old"); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line + "\n")
	return errors.Join(err, f.Close())
}
