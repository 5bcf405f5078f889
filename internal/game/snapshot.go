package game

// A snapshot is the version of its rules (u16), then each of their sections as a length in bytes (LEB128)
// and its records, then each seat's name.

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// section is one part of the state: a list of records, or a single one.
type section struct {
	name string // empty for the core
	*layout
	limit  int // of a list's length; 0 for a single record
	memory func(*state) []byte
	resize func(st *state, records int)
	copy   func(to, from *state)
}

func single[T any](version uint16, name string, in func(*state) *T) section {
	return section{
		name: name, layout: layoutOf[T](version),
		memory: func(st *state) []byte { return memory(unsafe.Slice(in(st), 1)) },
		resize: func(*state, int) {},
		copy:   func(to, from *state) { *in(to) = *in(from) },
	}
}

func list[T any](version uint16, name string, limit int, in func(*state) *[]T) section {
	return section{
		name: name, layout: layoutOf[T](version), limit: limit,
		memory: func(st *state) []byte { return memory(*in(st)) },
		resize: func(st *state, n int) { *in(st) = make([]T, n) },
		copy:   func(to, from *state) { *in(to) = append((*in(to))[:0], *in(from)...) },
	}
}

// sectionsOf returns the state as a version stores it. Stored checksums cover that, so it never changes.
func sectionsOf(version uint16) []section {
	all := []section{
		single(version, "", func(st *state) *core { return &st.core }),
		list(version, "enemies", maxEnemies, func(st *state) *[]Enemy { return &st.enemies }),
		list(version, "shots", maxShots, func(st *state) *[]Shot { return &st.shots }),
		list(version, "gems", maxGems, func(st *state) *[]Gem { return &st.gems }),
		list(version, "effects", maxEffects, func(st *state) *[]Effect { return &st.effects }),
		list(version, "patches", len(content.Keys()), func(st *state) *[]patch { return &st.patches }),
		list(version, "zones", maxZones, func(st *state) *[]Zone { return &st.zones }),
		list(version, "chests", maxChests, func(st *state) *[]Chest { return &st.chests }),
	}
	// A list that a version does not have is one whose records have no fields yet.
	return slices.DeleteFunc(all, func(sec section) bool { return sec.size == 0 })
}

func (sec *section) fieldName(record int, f field) string {
	if sec.limit == 0 {
		return strings.TrimPrefix(sec.name+f.name, ".")
	}
	return fmt.Sprintf("%s[%d]%s", sec.name, record, f.name)
}

// AppendState implements session.Game.
func (s *Sim) AppendState(dst []byte) []byte {
	b := wire.Buffer(dst).U16(s.rules.version)
	for _, sec := range s.rules.sections {
		b = sec.pack(b, sec.memory(&s.state))
	}
	for _, name := range s.names {
		b = b.Text(name)
	}
	return b
}

// CopyFrom makes s an independent copy of from. It works on a zero Sim, and allocates only while
// its lists grow.
func (s *Sim) CopyFrom(from *Sim) {
	s.rules, s.content, s.terrains, s.tun, s.names = from.rules, from.content, from.terrains, from.tun, from.names
	// Sections that the rules of from lack are empty there, and must become so here.
	for _, sec := range newest().sections {
		sec.copy(&s.state, &from.state)
	}
}

// snapshot is a state's bytes, cut into their parts.
type snapshot struct {
	rules   Rules
	records [][]byte // for each of the rules' sections
	names   [session.Seats]string
}

func splitSnapshot(data []byte) (snap snapshot, err error) {
	r := wire.NewReader(data)
	if snap.rules, err = RulesFor(r.U16(), Channel); err != nil {
		r.Failf("%w", err)
	}
	for _, sec := range snap.rules.sections {
		records := r.Bytes(max(sec.limit, 1) * sec.size)
		if len(records)%sec.size != 0 || sec.limit == 0 && len(records) == 0 {
			r.Failf("it ends in the middle of a record")
		}
		snap.records = append(snap.records, records)
	}
	for i := range snap.names {
		snap.names[i] = r.Text(plaintext.MaxNameBytes)
	}
	return snap, r.Done()
}

// Restore implements session.Game. The state must come from a game with the same content.
// The run goes on under the state's own rules, whichever s began with.
func (s *Sim) Restore(data []byte) error {
	next := Sim{content: s.content, terrains: s.terrains}
	if err := next.read(data); err != nil {
		return fmt.Errorf("the game's state is not valid: %w", err)
	}
	s.CopyFrom(&next)
	return nil
}

func (s *Sim) read(data []byte) error {
	snap, err := splitSnapshot(data)
	if err != nil {
		return err
	}
	for i, sec := range snap.rules.sections {
		records := snap.records[i]
		for at := 0; at < len(records); at += sec.size {
			for _, f := range sec.enums {
				if v := records[at+f.offset]; v >= f.bound {
					return fmt.Errorf("%s is %d, and must be below %d", sec.fieldName(at/sec.size, f), v, f.bound)
				}
			}
		}
		sec.resize(&s.state, len(records)/sec.size)
		sec.unpack(sec.memory(&s.state), records)
	}
	s.rules, s.names = snap.rules, snap.names
	if err := s.applyPatches(); err != nil {
		return err
	}
	return s.check()
}

// check refuses states that no rows can lead to, as far as the rules or their readers rely on it.
func (s *Sim) check() error {
	switch {
	case int(s.arena) >= len(s.terrains):
		return fmt.Errorf("it is in arena %d, and the content has %d", s.arena+1, len(s.terrains))
	case s.end > session.GameOver, s.flags&^s.rules.flags != 0:
		return errors.New("its ending or its flags are unknown")
	case s.clock < 0, s.clock > maxClock, s.level < 1, s.level > maxCrewLevel, s.experience < 0, s.portalTicks < 0,
		s.countdown > countdownRows:
		return errors.New("its clock or its level is out of range")
	case !s.boss.Kind.Large(), s.boss.Health < 0, s.boss.Health > s.boss.MaxHealth:
		return errors.New("its boss is impossible")
	}
	for seat := range s.pilots {
		if err := s.checkPilot(seat); err != nil {
			return fmt.Errorf("pilot %d: %w", seat, err)
		}
	}
	ground := s.terrain()
	for i, e := range s.enemies {
		if e.Kind.Large() || e.Health <= 0 || e.Health > e.MaxHealth || !ground.holds(e.At) {
			return fmt.Errorf("enemy %d is impossible", i)
		}
	}
	for i, g := range s.gems {
		if g.Value <= 0 || g.Value > maxGemValue {
			return fmt.Errorf("gem %d is worth %d", i, g.Value)
		}
	}
	for i, z := range s.zones {
		if z.Age >= z.Ticks || z.Radius < 0 || z.Radius > maxPulse {
			return fmt.Errorf("zone %d is impossible", i)
		}
	}
	for i, e := range s.effects {
		if e.Age >= EffectTicks || e.Size < 0 || e.Size > maxEffectSize {
			return fmt.Errorf("effect %d is impossible", i)
		}
	}
	return nil
}

const maxEffectSize = 4000 * fixed.Unit

func (s *Sim) checkPilot(seat int) error {
	p := &s.pilots[seat]
	for u, level := range p.upgrades {
		if level > max(1, Upgrade(u).TopLevel()) {
			return errors.New("an upgrade is above its highest level")
		}
	}
	switch {
	case s.names[seat] != plaintext.Clip(s.names[seat], plaintext.MaxName):
		return errors.New("its name is not plain text")
	case !p.present && (p.parked || p.owed != 0 || p.health != 0):
		return errors.New("it has left, yet takes part")
	case p.owed < 0, p.owed > maxCrewLevel, p.owed == 0 && p.roll != 0, p.roll > s.rolls, p.waited < 0:
		return errors.New("its level-up is impossible")
	case p.health < 0, p.health > s.maxHealth(p), p.gold < 0, p.gold > s.gold, s.gold > maxGold:
		return errors.New("its health or its gold is out of range")
	case !s.terrain().holds(p.at):
		return errors.New("it is outside the arena")
	}
	return p.setup.check()
}

// Diff implements session.Game.
func (*Sim) Diff(a, b []byte) (session.Difference, error) {
	x, errA := splitSnapshot(a)
	y, errB := splitSnapshot(b)
	if err := errors.Join(errA, errB); err != nil {
		return session.Difference{}, fmt.Errorf("the game's state is not valid: %w", err)
	}
	if x.rules.version != y.rules.version {
		return session.Difference{Field: "rules", A: fmt.Sprint(x.rules.version), B: fmt.Sprint(y.rules.version)}, nil
	}
	for i, sec := range x.rules.sections {
		if d := sec.diff(x.records[i], y.records[i]); d.Field != "" {
			return d, nil
		}
	}
	for i := range x.names {
		if x.names[i] != y.names[i] {
			return session.Difference{Field: fmt.Sprintf("pilots[%d].name", i), A: strconv.Quote(x.names[i]), B: strconv.Quote(y.names[i])}, nil
		}
	}
	return session.Difference{}, nil
}

func (sec *section) diff(a, b []byte) session.Difference {
	if len(a) != len(b) {
		return session.Difference{Field: sec.name + ".count", A: strconv.Itoa(len(a) / sec.size), B: strconv.Itoa(len(b) / sec.size)}
	}
	for at := 0; at < len(a); at += sec.size {
		x, y := a[at:at+sec.size], b[at:at+sec.size]
		if bytes.Equal(x, y) {
			continue
		}
		for _, f := range sec.fields {
			if !bytes.Equal(x[f.offset:][:f.size], y[f.offset:][:f.size]) {
				return session.Difference{Field: sec.fieldName(at/sec.size, f), A: f.text(x), B: f.text(y)}
			}
		}
	}
	return session.Difference{}
}
