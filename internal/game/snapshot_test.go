package game

import (
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// hurried is content that reaches the portal and the boss within seconds.
func hurried(t testing.TB) *content.Content {
	return load(t, "run.portal_second=3", "run.portal_open_seconds=1", "run.boss_second=6", "wave.seconds=1",
		"wave.first_per_minute=300", "wave.rush=0", "spawn.enemy_distance=250", "level.first_experience=1", "level.more_experience=1",
		"enemy.limit=60", "enemy.healer.first_wave=1", "enemy.suppressor.first_wave=1", "enemy.tackler.first_wave=1")
}

// busy returns a state with something in every list.
func busy(t testing.TB) *Sim {
	sc, err := NewScript(hurried(t), 1, session.Seats, NormalRun)
	require.NoError(t, err)
	s := sc.runTo(9 * second)
	s.drop(Gem{At: s.pilots[0].at, Value: 1})
	s.dropChest(fixed.Units(100, 100))
	s.shower(Meteor, 1)
	for _, sec := range newest().sections {
		require.NotEmpty(t, sec.memory(&s.state), sec.name)
	}
	return s
}

func TestRecordsAreFlat(t *testing.T) {
	allowed := []reflect.Kind{reflect.Bool, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Int32}
	for _, sec := range newest().sections {
		for _, f := range sec.fields {
			assert.Contains(t, allowed, f.kind, "%s%s", sec.name, f.name)
		}
	}
}

// leaves calls visit with each settable field under v. Of a slice it takes the first element.
func leaves(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).Type() != reflect.TypeFor[trace]() {
				leaves(v.Field(i), visit)
			}
		}
	case reflect.Array:
		for i := range v.Len() {
			leaves(v.Index(i), visit)
		}
	case reflect.Slice:
		leaves(v.Index(0), visit)
	default:
		visit(reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem())
	}
}

func TestEveryFieldIsInSnapshotDiffAndCopy(t *testing.T) {
	s := busy(t)
	before, named := s.AppendState(nil), map[string]bool{}
	leaves(reflect.ValueOf(&s.state).Elem(), func(v reflect.Value) {
		old := reflect.ValueOf(v.Interface())
		defer v.Set(old)
		switch {
		case v.CanInt():
			v.SetInt(v.Int() ^ 1)
		case v.CanUint():
			v.SetUint(v.Uint() ^ 1)
		case v.Kind() == reflect.Bool:
			v.SetBool(!v.Bool())
		default:
			v.SetString("other")
		}
		var copied Sim
		copied.CopyFrom(s)
		d, err := s.Diff(before, copied.AppendState(nil))
		require.NoError(t, err)
		require.NotEmpty(t, d.Field, "a field of type %v is left out", v.Type())
		require.NotEqual(t, d.A, d.B)
		require.False(t, named[d.Field], "two fields are called %s", d.Field)
		named[d.Field] = true
	})
	assert.Subset(t, named, map[string]bool{"enemies[0].at.x": true, "pilots[2].health": true, "random.drones.low": true, "pilots[3].name": true})

	var outside []string
	for f := range reflect.TypeFor[Sim]().Fields() {
		outside = append(outside, f.Name)
	}
	assert.Equal(t, []string{"state", "rules", "content", "terrains", "tun", "grid", "found", "guess"}, outside, "what lasts belongs in state")
}

func TestDiffGivesBothValues(t *testing.T) {
	s := busy(t)
	s.enemies[2].Health = 7
	a := s.AppendState(nil)
	diff := func() session.Difference {
		d, err := s.Diff(a, s.AppendState(nil))
		require.NoError(t, err)
		return d
	}
	assert.Zero(t, diff())
	s.enemies[2].Health = -1
	assert.Equal(t, session.Difference{Field: "enemies[2].health", A: "7", B: "-1"}, diff())
	s.enemies = s.enemies[:1]
	assert.Equal(t, "enemies.count", diff().Field)
	_, err := s.Diff(a, a[:10])
	assert.ErrorContains(t, err, "cut short")
}

// A game that is rebuilt from its snapshot before every row has no memory outside the state.
func TestRestoredGameKeepsInStep(t *testing.T) {
	c := hurried(t)
	sc, err := NewScript(c, 7, 3, NormalRun)
	require.NoError(t, err)
	var published Sim
	for range 3100 {
		fresh, err := New(c, session.Start{})
		require.NoError(t, err)
		require.NoError(t, fresh.Restore(sc.Sim.AppendState(nil)))
		published.CopyFrom(sc.Sim)
		row := *sc.Next()
		row.Number, row.Checksum, row.Seqs = 1, 2, [session.Seats]uint32{3}
		fresh.Apply(&row)
		published.Apply(&row)
		require.Equal(t, sc.Sim.checksum(), fresh.checksum())
		require.Equal(t, sc.Sim.checksum(), published.checksum())
		require.Equal(t, sc.Sim.tun, fresh.tun)
	}
}

func TestRestoreRefusesWhole(t *testing.T) {
	s := busy(t)
	good := s.AppendState(nil)
	target := quiet(t, 1)
	before := target.checksum()
	for n := range good {
		require.Error(t, target.Restore(good[:n]), "cut to %d bytes", n)
	}
	assert.ErrorContains(t, target.Restore(append(slices.Clone(good), 0)), "too many")
	assert.ErrorContains(t, target.Restore(append([]byte{3}, good[1:]...)), "rules version 3")
	for want, spoil := range map[string]func(*Sim){
		"above the limit":         func(s *Sim) { s.enemies = make([]Enemy, maxEnemies+1) },
		"enemies[1].kind is 10":   func(s *Sim) { s.enemies[1].Kind = 10 },
		"zone 0 is impossible":    func(s *Sim) { s.zones[0].Ticks = 0 },
		"shots[0].seat is 4":      func(s *Sim) { s.shots[0].Seat = 4 },
		"enemy 0 is impossible":   func(s *Sim) { s.enemies[0].At.X = -1 },
		"arena 4":                 func(s *Sim) { s.arena = 3 },
		"outside the arena":       func(s *Sim) { s.pilots[1].at = fixed.Units(9999, 0) },
		"level-up is impossible":  func(s *Sim) { s.pilots[1].owed, s.pilots[1].roll = 0, 1 },
		"it has left":             func(s *Sim) { s.pilots[1].present = false },
		"not plain text":          func(s *Sim) { s.names[0] = "\x1b[2J" },
		"patches an unknown key":  func(s *Sim) { s.patches[0].key++ },
		"pilot.invulnerable is 2": func(s *Sim) { s.patches[0].value = 2 },
	} {
		var bad Sim
		bad.CopyFrom(s)
		spoil(&bad)
		assert.ErrorContains(t, target.Restore(bad.AppendState(nil)), want)
	}
	assert.Equal(t, before, target.checksum())
}

func TestNudgeLastsAndIsHarmless(t *testing.T) {
	a, b := flown(t, hurried(t), start(1, 2, Setup{})), flown(t, hurried(t), start(1, 2, Setup{}))
	b.Sim.Nudge()
	d, err := a.Sim.Diff(a.runTo(600).AppendState(nil), b.runTo(600).AppendState(nil))
	require.NoError(t, err)
	assert.Equal(t, session.Difference{Field: "nudges", A: "0", B: "1"}, d)
	a.Sim.Nudge()
	assert.Equal(t, a.Sim.checksum(), b.Sim.checksum())
}
