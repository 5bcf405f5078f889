package datafile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// abandonedAfter is the age at which an unfinished file is taken for that of a program that was killed.
const abandonedAfter = time.Minute

var unfinishedName = regexp.MustCompile(`^(.+)\.new-\d+$`)

// Replace writes a file so that a crash leaves either the old one or the new one.
// Only its owner can read it.
func Replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	clearAbandoned(path)
	err := writeAndRename(path, data)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		// The name of the unfinished file means nothing to a player.
		return &fs.PathError{Op: "write", Path: path, Err: failed.Err}
	}
	// A browser stores a file when it is renamed, so that is where it finds its storage full.
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: "write", Path: path, Err: failed.Err}
	}
	return err
}

func writeAndRename(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".new-*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	err = errors.Join(err, f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// clearAbandoned removes what killed programs have left of this file, and of those of its kind
// beside it, which may never be written again.
func clearAbandoned(path string) {
	dir, name, kind := filepath.Dir(path), filepath.Base(path), filepath.Ext(path)
	entries, _ := os.ReadDir(dir) // the next write tries again
	for _, entry := range entries {
		match := unfinishedName.FindStringSubmatch(entry.Name())
		if match == nil || match[1] != name && (!ownKinds[kind] || filepath.Ext(match[1]) != kind) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// ownKinds are the extensions of what a data folder holds. A file that a player named may lie among anyone's.
var ownKinds = map[string]bool{".toml": true, ".dcsave": true, ".zip": true}

// Advise words a failed write as sentences: what happened, and what to do if that is known.
func Advise(err error) string {
	const windowsDiskFull = syscall.Errno(112)
	failed, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok:
	case runtime.GOOS == "js" && errors.Is(err, syscall.ENOSPC):
		return "this browser's storage is full. Delete a saved run to make room."
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull):
		return fmt.Sprintf("the disk that holds %s is full. Free some space.", filepath.Dir(failed.Path))
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Sprintf("%s cannot be written to. Make it writable, or use another folder.", filepath.Dir(failed.Path))
	}
	return strings.TrimSuffix(err.Error(), ".") + "."
}
