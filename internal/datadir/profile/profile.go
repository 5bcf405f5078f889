// Package profile keeps a device's gold, purchases, chosen hull, feats and best results between runs.
package profile

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/game"
)

const (
	format        = 1
	recordsFormat = 1
	maxGold       = 1_000_000_000
	// maxRuns is how many runs Bank remembers: the most recently banked.
	maxRuns  = 200
	maxRunID = 128
)

// Profile is the content of profile.toml and records.toml. Change it through a Store.
type Profile struct {
	Gold int32 `toml:"gold"`
	// Hull is the ID of the chosen hull's Item.
	Hull string `toml:"hull"`
	// Bought holds the level of each Item that was paid for, by ID.
	Bought  map[string]int `toml:"bought"`
	Runs    []Run          `toml:"runs"`
	Records Records        `toml:"-"`
}

// Run is how much of one run's gold is banked.
type Run struct {
	ID   string `toml:"id"`
	Gold int32  `toml:"gold"`
}

// Setup is what the profile brings to a run.
func (p Profile) Setup() game.Setup {
	setup := game.Setup{Feats: p.Records.Feats}
	for _, item := range p.Shop() {
		switch {
		case item.Kind == BoostItem:
			setup.Boosts[item.Boost] = uint8(item.Level)
		case item.Kind == WeaponItem:
			setup.Unlocked[item.Weapon] = item.Level > 0
		case item.Chosen:
			setup.Hull = item.Hull
		}
	}
	return setup
}

// SetupWith is Setup with another hull, if that one is owned.
func (p Profile) SetupWith(hull game.Hull) game.Setup {
	setup := p.Setup()
	if slices.Contains(p.Hulls(), hull) {
		setup.Hull = hull
	}
	return setup
}

// Hulls returns those that are owned.
func (p Profile) Hulls() (hulls []game.Hull) {
	for _, item := range p.Shop() {
		if item.Kind == HullItem && item.Level > 0 {
			hulls = append(hulls, item.Hull)
		}
	}
	return hulls
}

func (p *Profile) check() error {
	if p.Gold < 0 || p.Gold > maxGold {
		return fmt.Errorf("gold is %d, and must be from 0 to %d", p.Gold, maxGold)
	}
	for _, id := range slices.Sorted(maps.Keys(p.Bought)) {
		item, err := p.item(id)
		if err != nil {
			return err
		}
		if level := p.Bought[id]; level < 0 || level > item.MaxLevel {
			return fmt.Errorf("bought.%s is %d, and must be from 0 to %d", id, level, item.MaxLevel)
		}
	}
	if item, err := p.item(p.Hull); err != nil || item.Kind != HullItem || item.Level == 0 {
		return fmt.Errorf("hull is %.40q, which is not a hull that you own", p.Hull)
	}
	if slices.ContainsFunc(p.Runs, func(r Run) bool { return r.Gold < 0 }) {
		return errors.New("a run's gold is below 0")
	}
	return nil
}

// Store is a device's profile. Several processes may share it. Its methods read and write the
// disk, so they do not belong on a tick.
//
// Each returns the profile as it now stands. An error may be a *datafile.SetAsideError: then a
// damaged file was kept under another name, and the call went on with a new profile.
type Store struct {
	file    datafile.File[Profile]
	records datafile.File[recordsFile]
}

// Open returns the store in a data folder. Nothing is written until something changes.
func Open(dataDir string) Store {
	return Store{datafile.File[Profile]{
		Path: filepath.Join(dataDir, "profile.toml"), Format: format, Check: (*Profile).check,
		Default: New,
	}, datafile.File[recordsFile]{
		Path: filepath.Join(dataDir, "records.toml"), Format: recordsFormat, Check: (*recordsFile).check,
		Default: func() recordsFile { return recordsFile{} },
	}}
}

// Load reads the profile. A file with an error reads as a new player's.
func (s Store) Load() (Profile, error) {
	p, err := s.file.Load()
	file, recordsErr := s.records.Load()
	p.Records, _ = file.records() // Load has checked it
	return p, errors.Join(err, recordsErr)
}

// update leaves a fault of records.toml for Load and Record to report, since the change does not depend on that file.
func (s Store) update(change func(*Profile) error) (Profile, error) {
	p, err := s.file.Update(change)
	file, _ := s.records.Peek()
	p.Records, _ = file.records()
	return p, err
}

// Record merges in what a run has achieved so far. Like Bank it is safe to call again and again.
func (s Store) Record(achieved Records) error {
	_, err := s.records.Update(func(file *recordsFile) error {
		before, err := file.records()
		*file = fileOf(before.Merge(achieved))
		return err
	})
	return err
}

// Banked is how much of a run's gold has been paid already.
func (p Profile) Banked(runID string) int32 {
	if i := slices.IndexFunc(p.Runs, func(r Run) bool { return r.ID == url.PathEscape(runID) }); i >= 0 {
		return p.Runs[i].Gold
	}
	return 0
}

// RunID is what a device banks a run under.
func RunID(run uint64) string { return fmt.Sprintf("%016x", run) }

// Bank adds a run's gold, given as the pilot's total so far. Only what exceeds the run's earlier
// totals is added, so it is safe to call at any time, again and again, and after a rejoin.
func (s Store) Bank(runID string, total int32) (Profile, error) {
	return s.update(func(p *Profile) error {
		if runID == "" || len(runID) > maxRunID {
			return fmt.Errorf("a run's id must have 1 to %d bytes", maxRunID)
		}
		run := Run{ID: url.PathEscape(runID)} // an id may be any bytes, and TOML holds only text
		if i := slices.IndexFunc(p.Runs, func(r Run) bool { return r.ID == run.ID }); i >= 0 {
			run = p.Runs[i]
			p.Runs = slices.Delete(p.Runs, i, i+1)
		}
		if total > run.Gold {
			p.Gold += min(total-run.Gold, maxGold-p.Gold)
			run.Gold = total
		}
		if run.Gold > 0 {
			p.Runs = append(p.Runs[max(0, len(p.Runs)+1-maxRuns):], run)
		}
		return nil
	})
}

// Buy pays for the next level of the Item with that ID.
func (s Store) Buy(id string) (Profile, error) {
	return s.update(func(p *Profile) error { return p.buy(id) })
}

func (p *Profile) buy(id string) error {
	item, err := p.item(id)
	switch {
	case err != nil:
		return err
	case item.Level == item.MaxLevel:
		return fmt.Errorf("You have all there is of %s.", item.Name)
	case item.Price > p.Gold:
		return fmt.Errorf("%s costs %d gold and you have %d. Fly a run to earn more.", item.Name, item.Price, p.Gold)
	}
	p.Gold -= item.Price
	p.Bought[id]++
	return nil
}

// Choose sets the hull for the next runs.
func (s Store) Choose(hull game.Hull) (Profile, error) {
	return s.update(func(p *Profile) error {
		for _, item := range p.Shop() {
			if item.Kind == HullItem && item.Hull == hull && item.Level > 0 {
				p.Hull = item.ID
				return nil
			}
		}
		return errors.New("You don't own that hull yet. Buy it in the shop first.")
	})
}
