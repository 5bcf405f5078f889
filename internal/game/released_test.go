package game

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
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
	2: {
		": 952 bytes, fields c86aa726819b4e00",
		"enemies: 26 bytes, fields 92514db3553603af",
		"shots: 25 bytes, fields 4f569320d3cef45d",
		"gems: 16 bytes, fields dd89512b9af3c804",
		"effects: 16 bytes, fields d9a6cdfd28e379e0",
		"patches: 8 bytes, fields 210ab70d952dd510",
		"zones: 23 bytes, fields bf69dfcc51b46100",
		"chests: 8 bytes, fields 588b35798e0c06ce",
	},
}

func TestReleasedRecordsNeverChange(t *testing.T) {
	require.Len(t, released, len(releasedRecords))
	assert.Equal(t, RulesVersion, newest().version)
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
			"runs stored under rules %d would no longer open: give new state the since tag of a later version", rules.version)
	}
}

// underRules1 returns a run of autopilots as release 1.0.0 would start it.
func underRules1(t *testing.T, c *content.Content, st session.Start) *Script {
	rules, err := RulesFor(1, Channel)
	require.NoError(t, err)
	sc := flown(t, c, session.Start{})
	sc.Sim, err = rules.New(c, st)
	require.NoError(t, err)
	return sc
}

// Rebuilding the game before each row would lose whatever a rule kept in a field that rules 1 do not store.
func TestAnOldRunGoesOnUnderItsOwnRules(t *testing.T) {
	c, st := hurried(t), start(1, 2, Setup{Assist: true, Feats: AllFeats})
	old := underRules1(t, c, st)
	var published Sim
	for range 900 {
		// As for a saved run, or a newcomer to one: the state names the rules.
		resumed, err := New(c, st)
		require.NoError(t, err)
		resumed.dropChest(resumed.pilots[0].at)
		require.NoError(t, resumed.Restore(old.Sim.AppendState(nil)))
		published.CopyFrom(resumed)
		published.Apply(old.Next())
		require.Equal(t, old.Sim.checksum(), published.checksum())
		require.Equal(t, old.Sim.Pilot(0), published.Pilot(0))
		require.Empty(t, published.chests)
	}
	d, err := published.Diff(published.AppendState(nil), quiet(t, 1).AppendState(nil))
	require.NoError(t, err)
	assert.Equal(t, session.Difference{Field: "rules", A: "1", B: "2"}, d)
}

func TestAnOldRunRefusesWhatIsNew(t *testing.T) {
	s := underRules1(t, content.Default(), start(1, 1, Setup{})).Sim
	later := []session.Command{Reroll(0, 1), SetAssist(0, true), StartCountdown(), SetFlags(Easy), Patch("elite.seconds", 5)}
	for _, c := range later {
		assert.ErrorIs(t, s.Validate(c, true), errOlderRules, "command %d", c.Kind)
	}
	assert.Equal(t, Schedule{PortalIn: 300, BossIn: 600, Guardian: Chaser, Boss: Boss}, s.Schedule())

	s.boss.Kind = Hive
	assert.ErrorContains(t, s.Restore(s.AppendState(nil)), "boss.kind is 6")
}

func TestUnknownRulesAreRefusedByName(t *testing.T) {
	for _, version := range []uint16{0, RulesVersion + 1} {
		_, err := RulesFor(version, Channel)
		assert.ErrorContains(t, err, fmt.Sprintf("it needs rules version %d", version))
	}
	_, err := RulesFor(RulesVersion, "other")
	assert.ErrorContains(t, err, "(other)")
}

// The checksums are those of release 1.0.0's own code, at the end of whole runs that can be lost.
func TestRules1PlayAsReleased(t *testing.T) {
	for seed, want := range map[uint64]uint64{1: 691810273859808880, 3: 15022171957723922871} {
		st := start(seed, 1+int(seed%3), Setup{Hull: Hull(seed % 3), Unlocked: [WeaponCount]bool{Seeker: seed > 2, Lance: seed > 1}})
		st.Arena, st.Flags = uint8(seed%3), uint32(Hard)
		assert.Equal(t, want, underRules1(t, content.Default(), st).runTo(longestRun).checksum(), "seed %d", seed)
	}
}
