package game

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/session"
)

// releasedRecords describes the records as each version was released with them. Only ever add to it.
var releasedRecords = map[uint16][]string{
	1: {
		": 848 bytes, fields 21f220ed986b8e9a",
		"enemies: 24 bytes, fields aea6d8dfad0489d4",
		"shots: 24 bytes, fields 3acf2f521523a017",
		"gems: 16 bytes, fields dd89512b9af3c804",
		"effects: 16 bytes, fields d9a6cdfd28e379e0",
		"patches: 8 bytes, fields 210ab70d952dd510",
	},
}

func TestReleasedRecordsNeverChange(t *testing.T) {
	require.Len(t, released, len(releasedRecords))
	assert.Equal(t, RulesVersion, newest().version)
	var before []string
	for _, rules := range released {
		var records []string
		for _, sec := range rules.sections {
			var fields []byte
			for _, f := range sec.fields {
				fields = fmt.Appendln(fields, f.name, f.offset, f.kind)
			}
			records = append(records, fmt.Sprintf("%s: %d bytes, fields %016x", sec.name, sec.size, session.Checksum(fields)))
		}
		assert.Equal(t, releasedRecords[rules.version], records,
			"runs stored under rules %d would no longer open: put new state in a section of a later version", rules.version)
		assert.Subset(t, records, before, "rules %d drop a section", rules.version)
		before = records
	}
}

// laterState stands in for fields that a later version would add to state.
type laterState struct {
	crew   struct{ rerolls int32 }
	chests []struct{ gold int32 }
}

// releaseLaterRules adds a version with two more sections for the length of the test.
func releaseLaterRules(t *testing.T) (later func(*state) *laterState) {
	beside := map[*state]*laterState{}
	later = func(st *state) *laterState {
		if beside[st] == nil {
			beside[st] = &laterState{}
		}
		return beside[st]
	}
	old := released
	t.Cleanup(func() { released = old })
	released = append(slices.Clone(old), Rules{version: RulesVersion + 1, sections: append(slices.Clone(newest().sections),
		single("crew", func(st *state) *struct{ rerolls int32 } { return &later(st).crew }),
		list("chests", 4, func(st *state) *[]struct{ gold int32 } { return &later(st).chests }),
	)})
	return later
}

func TestAnOldRunGoesOnUnderItsOwnRules(t *testing.T) {
	c, st := hurried(t), start(1, 2, Setup{})
	old := flown(t, c, st).Sim
	first := old.checksum()
	old.run(100, toward(10))
	saved := old.AppendState(nil)
	old.run(100, toward(90))
	later := releaseLaterRules(t)

	// As for a replay: the header names the rules.
	rules, err := RulesFor(RulesVersion, Channel)
	require.NoError(t, err)
	replayed, err := rules.New(c, st)
	require.NoError(t, err)
	assert.Equal(t, first, replayed.checksum())

	// As for a saved run, or a newcomer to one: the state names them.
	resumed, err := New(c, st)
	require.NoError(t, err)
	assert.NotEqual(t, first, resumed.checksum(), "a new run has the newest rules")
	later(&resumed.state).crew.rerolls, later(&resumed.state).chests = 3, []struct{ gold int32 }{{7}}
	require.NoError(t, resumed.Restore(saved))
	assert.Zero(t, later(&resumed.state).crew)
	assert.Empty(t, later(&resumed.state).chests)
	resumed.run(100, toward(90))
	var published Sim
	published.CopyFrom(resumed)
	assert.Equal(t, old.AppendState(nil), published.AppendState(nil))
}

func TestLaterSectionsAreInSnapshotDiffAndCopy(t *testing.T) {
	old := quiet(t, 1)
	earlier := old.AppendState(nil)
	later := releaseLaterRules(t)
	s := quiet(t, 1)
	diff := func(from []byte) session.Difference {
		d, err := s.Diff(from, s.AppendState(nil))
		require.NoError(t, err)
		return d
	}
	assert.Equal(t, session.Difference{Field: "rules", A: fmt.Sprint(RulesVersion), B: fmt.Sprint(RulesVersion + 1)}, diff(earlier))

	own := later(&s.state)
	own.chests = []struct{ gold int32 }{{7}}
	before := s.AppendState(nil)
	own.chests[0].gold = 8
	assert.Equal(t, session.Difference{Field: "chests[0].gold", A: "7", B: "8"}, diff(before))
	own.crew.rerolls = 2
	assert.Equal(t, session.Difference{Field: "crew.rerolls", A: "0", B: "2"}, diff(before))

	require.NoError(t, old.Restore(s.AppendState(nil)))
	assert.Equal(t, own, later(&old.state))
	assert.Equal(t, s.checksum(), old.checksum())
}

func TestUnknownRulesAreRefusedByName(t *testing.T) {
	for _, version := range []uint16{0, RulesVersion + 1} {
		_, err := RulesFor(version, Channel)
		assert.ErrorContains(t, err, fmt.Sprintf("it needs rules version %d", version))
	}
	_, err := RulesFor(RulesVersion, "other")
	assert.ErrorContains(t, err, "(other)")
}
