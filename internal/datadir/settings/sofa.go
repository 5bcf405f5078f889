package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/datafile"
)

// maxRegulars is far more than a household has. Past it the earliest is forgotten.
const maxRegulars = 32

// Sofa is the content of sofa.toml: who has flown on this device beside its own pilot.
type Sofa struct {
	// Pilots are in the order in which they first came.
	Pilots []Regular `toml:"pilots"`
}

// Regular is one of those pilots.
type Regular struct {
	Name string `toml:"name"`
	// Hull is the ID of its item in the shop.
	Hull string `toml:"hull"`
	// Controls is a gamepad's GUID, or SecondKeys.
	Controls string `toml:"controls"`
	Assist   bool   `toml:"assist"`
}

// SecondKeys stands for the right half of the keyboard.
const SecondKeys = "keyboard"

// SofaFile is a data folder's sofa.toml.
func SofaFile(dataDir string) datafile.File[Sofa] {
	return datafile.File[Sofa]{
		Path: filepath.Join(dataDir, "sofa.toml"), Format: 1, Default: func() Sofa { return Sofa{} }, Check: checkSofa,
	}
}

func checkSofa(s *Sofa) error {
	for i := range s.Pilots {
		name := plaintext.Clean(s.Pilots[i].Name)
		if length := utf8.RuneCountInString(name); length == 0 || length > plaintext.MaxName {
			return fmt.Errorf("the name of pilot %d has %d characters, and needs 1 to %d", i+1, length, plaintext.MaxName)
		}
		s.Pilots[i].Name = name
	}
	return nil
}

// Remember puts a pilot in the place of the one who was called formerly, or else last. So pilots
// whose gamepads are of one model get their names in the same order each time.
func (s *Sofa) Remember(pilot Regular, formerly string) {
	same := func(r Regular) bool { return r.Name == formerly || r.Name == pilot.Name }
	at := slices.IndexFunc(s.Pilots, same)
	if at < 0 {
		at = len(s.Pilots)
	}
	s.Pilots = slices.Insert(slices.DeleteFunc(s.Pilots, same), at, pilot)
	s.Pilots = s.Pilots[max(0, len(s.Pilots)-maxRegulars):]
}
