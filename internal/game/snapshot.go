package game

// A snapshot is the rules version (u16), then each of sections as a length in bytes (LEB128) and
// its records, then each seat's name.

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// section is one list of records in the state.
type section struct {
	name string // empty for the core, which is a single record
	*layout
	limit  int
	memory func(*state) []byte
	resize func(st *state, records int)
}

func list[T any](name string, limit int, in func(*state) *[]T) section {
	return section{
		name, layoutOf[T](), limit,
		func(st *state) []byte { return memory(*in(st)) },
		func(st *state, n int) { *in(st) = append((*in(st))[:0], make([]T, n)...) },
	}
}

var sections = [...]section{
	{"", layoutOf[core](), 1, (*state).memory, func(*state, int) {}},
	list("enemies", maxEnemies, func(st *state) *[]Enemy { return &st.enemies }),
	list("shots", maxShots, func(st *state) *[]Shot { return &st.shots }),
	list("gems", maxGems, func(st *state) *[]Gem { return &st.gems }),
	list("effects", maxEffects, func(st *state) *[]Effect { return &st.effects }),
	list("patches", len(content.Keys()), func(st *state) *[]patch { return &st.patches }),
}

func (sec *section) fieldName(record int, f field) string {
	if sec.name == "" {
		return strings.TrimPrefix(f.name, ".")
	}
	return fmt.Sprintf("%s[%d]%s", sec.name, record, f.name)
}

// AppendState implements session.Game.
func (s *Sim) AppendState(dst []byte) []byte {
	b := wire.Buffer(dst).U16(RulesVersion)
	for i := range sections {
		b = b.Bytes(sections[i].memory(&s.state))
	}
	for _, name := range s.names {
		b = b.Text(name)
	}
	return b
}

// CopyFrom makes s an independent copy of from. It works on a zero Sim, and allocates only while
// its lists grow.
func (s *Sim) CopyFrom(from *Sim) {
	if s == from {
		return
	}
	s.content, s.terrains, s.tun = from.content, from.terrains, from.tun
	s.core, s.names = from.core, from.names
	s.enemies = append(s.enemies[:0], from.enemies...)
	s.shots = append(s.shots[:0], from.shots...)
	s.gems = append(s.gems[:0], from.gems...)
	s.effects = append(s.effects[:0], from.effects...)
	s.patches = append(s.patches[:0], from.patches...)
}

// snapshot is a state's bytes, cut into their parts.
type snapshot struct {
	records [len(sections)][]byte
	names   [session.Seats]string
}

func splitSnapshot(data []byte) (snap snapshot, err error) {
	r := wire.NewReader(data)
	if version := r.U16(); version != RulesVersion {
		r.Failf("it follows rules version %d, and this game has version %d", version, RulesVersion)
	}
	for i, sec := range sections {
		snap.records[i] = r.Bytes(sec.limit * sec.size)
		if n := len(snap.records[i]); n%sec.size != 0 || sec.name == "" && n == 0 {
			r.Failf("it ends in the middle of a record")
		}
	}
	for i := range snap.names {
		snap.names[i] = r.Text(plaintext.MaxNameBytes)
	}
	return snap, r.Done()
}

// Restore implements session.Game. The state must come from a game with the same content.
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
	for i, sec := range sections {
		records := snap.records[i]
		for at := 0; at < len(records); at += sec.size {
			for _, f := range sec.enums {
				if v := records[at+f.offset]; v >= f.bound {
					return fmt.Errorf("%s is %d, and must be below %d", sec.fieldName(at/sec.size, f), v, f.bound)
				}
			}
		}
		sec.resize(&s.state, len(records)/sec.size)
		copy(sec.memory(&s.state), records)
	}
	s.names = snap.names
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
	case s.end > session.GameOver, s.flags&^allFlags != 0:
		return errors.New("its ending or its flags are unknown")
	case s.clock < 0, s.clock > maxClock, s.level < 1, s.level > maxCrewLevel, s.experience < 0, s.portalTicks < 0:
		return errors.New("its clock or its level is out of range")
	case s.boss.Kind != Boss, s.boss.Health < 0, s.boss.Health > s.boss.MaxHealth:
		return errors.New("its boss is impossible")
	}
	for seat := range s.pilots {
		if err := s.checkPilot(seat); err != nil {
			return fmt.Errorf("pilot %d: %w", seat, err)
		}
	}
	ground := s.terrain()
	for i, e := range s.enemies {
		if e.Kind == Boss || e.Health <= 0 || e.Health > e.MaxHealth || !ground.holds(e.At) {
			return fmt.Errorf("enemy %d is impossible", i)
		}
	}
	for i, g := range s.gems {
		if g.Value <= 0 || g.Value > maxGemValue {
			return fmt.Errorf("gem %d is worth %d", i, g.Value)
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
	for _, level := range p.upgrades {
		if level > MaxLevel {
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
	for i := range sections {
		if d := sections[i].diff(x.records[i], y.records[i]); d.Field != "" {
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
