package game

import (
	"cmp"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"darkcosmos/internal/game/content"
)

func patchKey(name string) uint32 { return uint32(xxh3.HashString(name)) }

func findPatch(patches []patch, key uint32) (int, bool) {
	return slices.BinarySearchFunc(patches, key, func(p patch, key uint32) int { return cmp.Compare(p.key, key) })
}

func (s *Sim) planPatch(name string, value int32) (func(), error) {
	key, err := content.Find(name)
	if err == nil {
		err = key.Check(int64(value))
	}
	if err == nil && key.Since > s.rules.edition {
		err = errOlderRules
	}
	if err != nil {
		return nil, err
	}
	return func() {
		s.altered = true
		change := patch{patchKey(name), value}
		if i, found := findPatch(s.patches, change.key); found {
			s.patches[i] = change
		} else {
			s.patches = slices.Insert(s.patches, i, change)
		}
		_ = key.Set(&s.tun, int64(value)) // checked above
		for i := range s.pilots {
			p := &s.pilots[i]
			p.health = min(p.health, s.maxHealth(p))
		}
	}, nil
}

// applyPatches works out the tunables of a restored state.
func (s *Sim) applyPatches() error {
	s.tun = s.content.AsOf(s.rules.edition)
	if len(s.patches) == 0 {
		return nil
	}
	applied := 0
	for _, key := range content.Keys() {
		if i, found := findPatch(s.patches, patchKey(key.Name)); found && key.Since <= s.rules.edition {
			if err := key.Set(&s.tun, int64(s.patches[i].value)); err != nil {
				return err
			}
			applied++
		}
	}
	if applied != len(s.patches) {
		return errors.New("it patches an unknown key")
	}
	return nil
}
