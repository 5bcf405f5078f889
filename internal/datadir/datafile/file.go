package datafile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/gofrs/flock"
	"github.com/pelletier/go-toml/v2"
)

// File is a TOML file that holds a T after a first key "format". Several processes may share it.
type File[T any] struct {
	Path string
	// Format is the version that is written, and the newest that is read.
	Format int
	// Default gives the value of a missing file, and of the keys that a file leaves out.
	Default func() T
	// Check, if set, rejects values that parse but make no sense. They count as damage.
	Check func(*T) error
	// Irreplaceable leaves a damaged file where it is, so that each use fails until it is restored.
	Irreplaceable bool
}

// SetAsideError says that a damaged file was renamed and the default used instead.
// The value that comes with it is good to use; the player should see the message.
type SetAsideError struct {
	Cause  error
	KeptAs string
}

func (e *SetAsideError) Error() string {
	return fmt.Sprintf("%v. The file was kept as %s, and defaults are in use.", e.Cause, e.KeptAs)
}

// DamagedError is a file that could not be used, and is left where it is.
type DamagedError struct{ error }

// NewerError refuses a file that a later version of the app wrote. The file is left alone.
type NewerError struct {
	Path          string
	Format, Known int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s is from a newer Dark Cosmos (format %d; this one reads up to %d). Update the app to use it.",
		e.Path, e.Format, e.Known)
}

// Load returns the stored value. With any error it returns the default.
func (f File[T]) Load() (T, error) {
	// Files are replaced whole, so reading needs no lock, which a read-only folder could not give.
	value, err := f.read()
	if _, damaged := errors.AsType[*DamagedError](err); !damaged {
		return value, err
	}
	_, lockErr := f.locked(func() (T, error) {
		value, err = f.readOrSetAside()
		return value, nil
	})
	return value, errors.Join(err, lockErr)
}

// Peek is Load without setting a damaged file aside.
func (f File[T]) Peek() (T, error) { return f.read() }

// Update applies change to the stored value and stores the result, with other processes locked
// out in between. If change fails nothing is written. A *SetAsideError does not stop it.
func (f File[T]) Update(change func(*T) error) (T, error) {
	return f.locked(func() (T, error) {
		value, notice := f.readOrSetAside()
		if _, ok := errors.AsType[*SetAsideError](notice); notice != nil && !ok {
			return value, notice
		}
		if err := change(&value); err != nil {
			return value, errors.Join(notice, err)
		}
		body, err := toml.Marshal(value)
		if err == nil {
			err = Replace(f.Path, fmt.Appendf(nil, "format = %d\n%s", f.Format, body))
		}
		if err != nil && notice != nil {
			// A *SetAsideError would say that the change was stored.
			return value, fmt.Errorf("%s %w", notice.Error(), err)
		}
		return value, errors.Join(notice, err)
	})
}

func (f File[T]) locked(work func() (T, error)) (T, error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return f.Default(), err
	}
	lock := flock.New(f.Path + ".lock")
	// A browser has no locks, and no other process.
	if err := lock.Lock(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return f.Default(), err
	}
	defer func() { _ = lock.Close() }()
	return work()
}

// readOrSetAside needs the lock.
func (f File[T]) readOrSetAside() (T, error) {
	value, err := f.read()
	if damaged, ok := errors.AsType[*DamagedError](err); ok && !f.Irreplaceable {
		err = f.setAside(damaged.error)
	}
	return value, err
}

func (f File[T]) read() (T, error) {
	text, err := ReadText(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.Default(), nil
	case errors.Is(err, ErrTooLarge):
		return f.Default(), &DamagedError{err}
	case err != nil:
		return f.Default(), err
	}
	var head struct{ Format int }
	if err := Unmarshal(text, &head); err != nil {
		return f.Default(), &DamagedError{Explain(f.Path, err)}
	}
	if head.Format > f.Format {
		return f.Default(), &NewerError{Path: f.Path, Format: head.Format, Known: f.Format}
	}
	value, err := f.decode(text, head.Format)
	if err != nil {
		return f.Default(), &DamagedError{Explain(f.Path, err)}
	}
	return value, nil
}

func (f File[T]) decode(text []byte, format int) (T, error) {
	value := f.Default()
	if format < 1 {
		return value, errors.New(`the line "format = 1" is missing`)
	}
	err := toml.Unmarshal(text, &value)
	if err == nil {
		err = checkKeys(text, reflect.TypeFor[T]())
	}
	if err == nil && f.Check != nil {
		err = f.Check(&value)
	}
	return value, err
}

func (f File[T]) setAside(cause error) error {
	for n := 1; ; n++ {
		kept := fmt.Sprintf("%s.damaged-%d", f.Path, n)
		if _, err := os.Lstat(kept); err == nil {
			continue
		}
		if err := os.Rename(f.Path, kept); err != nil {
			return errors.Join(cause, err)
		}
		return &SetAsideError{Cause: cause, KeptAs: kept}
	}
}
