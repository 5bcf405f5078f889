package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/saves"
)

// namedFile is a path from the command line, which may be empty, with the flag that gave it.
type namedFile struct{ flag, path string }

// checkOutputs refuses, before a run is spent on them, a --record and a --save that could not be
// written or would destroy something. The file of --resume is a saved run, so only --save can name
// it, and that brings it up to date.
func (c *cli) checkOutputs(recordPath, savePath string) error {
	config, record, save := namedFile{"--config", c.flags.Config}, namedFile{"--record", recordPath}, namedFile{"--save", savePath}
	for _, pair := range [][2]namedFile{{record, config}, {save, config}, {record, save}} {
		a, b := pair[0], pair[1]
		if sameFile(a.path, b.path) {
			return usageError{fmt.Errorf("%s and %s both name %s. Give each its own file.", a.flag, b.flag, a.path)}
		}
	}
	if saves.IsAutomatic(savePath) {
		return usageError{fmt.Errorf("--save %s is the name of an automatic save, and those give way. Name another file.", savePath)}
	}
	// A replay is written as it goes, so a pipe or a device will do for it.
	if info, err := os.Stat(recordPath); err != nil || info.IsDir() || info.Mode().IsRegular() {
		if err := record.checkKind("replay", recordings.Magic); err != nil {
			return err
		}
	}
	return save.checkKind("saved run", saves.Magic)
}

// checkKind lets an output replace only an empty file, or one of its own kind.
func (f namedFile) checkKind(kind, magic string) error {
	if err := checkFolder(f.flag, f.path); err != nil {
		return err
	}
	if info, err := os.Stat(f.path); err == nil && (!info.Mode().IsRegular() || !startsAs(f.path, magic)) {
		return usageError{fmt.Errorf("%s %s would replace a file that is not a %s. Name another file.", f.flag, f.path, kind)}
	}
	return nil
}

// startsAs is also true for a file that ends before the magic does.
func startsAs(path, magic string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	head, err := io.ReadAll(io.LimitReader(f, int64(len(magic))))
	return err == nil && bytes.HasPrefix([]byte(magic), head)
}

// sameFile sees through links, and also compares files that are yet to be made.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB) && filepath.Base(a) == filepath.Base(b)
}

// checkFolder refuses a file that has no folder to be in, or is one.
func checkFolder(flag, path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return usageError{fmt.Errorf("%s %s is a folder. Name a file.", flag, path)}
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return usageError{fmt.Errorf("%s %s: there is no folder %s.", flag, path, filepath.Dir(path))}
	}
	return nil
}
