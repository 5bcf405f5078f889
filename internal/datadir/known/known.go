// Package known keeps the hosts that this device has joined, in hosts.toml.
package known

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/datafile"
)

// Max is the number of hosts that are kept.
const Max = 16

// Host is a host as it was when last joined.
type Host struct {
	Name, Address string
	Fingerprint   [32]byte
}

type stored struct {
	Hosts []entry `toml:"host"` // newest first
}

type entry struct {
	Name        string `toml:"name"`
	Address     string `toml:"address"`
	Fingerprint string `toml:"fingerprint"`
}

func file(dataDir string) datafile.File[stored] {
	return datafile.File[stored]{
		Path: filepath.Join(dataDir, "hosts.toml"), Format: 1,
		Default: func() stored { return stored{} },
		Check: func(s *stored) error {
			for _, e := range s.Hosts {
				if raw, err := hex.DecodeString(e.Fingerprint); err != nil || len(raw) != len(Host{}.Fingerprint) {
					return fmt.Errorf("the fingerprint of %q is not 64 hex digits", e.Name)
				}
			}
			return nil
		},
	}
}

// Remember puts h first. It replaces what was known of its address, and its own earlier address.
// With a *datafile.SetAsideError it has still been stored.
func Remember(dataDir string, h Host) error {
	latest := entry{h.Name, h.Address, hex.EncodeToString(h.Fingerprint[:])}
	_, err := file(dataDir).Update(func(s *stored) error {
		others := slices.DeleteFunc(s.Hosts, func(e entry) bool {
			return e.Address == latest.Address || e.Name == latest.Name && e.Fingerprint == latest.Fingerprint
		})
		s.Hosts = append([]entry{latest}, others[:min(len(others), Max-1)]...)
		return nil
	})
	return err
}

// Forget drops every host that List gives that name, and with it the warning of a changed certificate.
func Forget(dataDir, name string) error {
	_, err := file(dataDir).Update(func(s *stored) error {
		s.Hosts = slices.DeleteFunc(s.Hosts, func(e entry) bool { return plaintext.Clip(e.Name, plaintext.MaxName) == name })
		return nil
	})
	return err
}

// List returns the hosts, newest first. With an error there are none, and the player should see it.
func List(dataDir string) ([]Host, error) {
	s, err := file(dataDir).Load()
	var hosts []Host
	for _, e := range s.Hosts[:min(len(s.Hosts), Max)] {
		raw, _ := hex.DecodeString(e.Fingerprint) // checked on loading
		hosts = append(hosts, Host{plaintext.Clip(e.Name, plaintext.MaxName), plaintext.Clean(e.Address), [32]byte(raw)})
	}
	return hosts, err
}

// Changed returns a warning for the player if h has the address or name of a remembered host but
// another certificate, and otherwise "". A host that has only moved gets none.
func Changed(remembered []Host, h Host) string {
	if slices.ContainsFunc(remembered, func(old Host) bool { return old.Name == h.Name && old.Fingerprint == h.Fingerprint }) {
		return ""
	}
	i := slices.IndexFunc(remembered, func(old Host) bool {
		return old.Fingerprint != h.Fingerprint && (old.Address == h.Address || old.Name == h.Name)
	})
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("%s at %s has a different certificate from the %s that you joined at %s. It was reinstalled, or it is another device. Ask its owner before you give it a password.",
		h.Name, h.Address, remembered[i].Name, remembered[i].Address)
}
