package profile

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

func achieved(result game.Result, feats ...game.Feat) (r Records) {
	r.note(result)
	for _, feat := range feats {
		r.Feats = r.Feats.With(feat)
	}
	return r
}

func TestRecordsOnlyImproveAndLeaveTheReleasedFileAlone(t *testing.T) {
	store := storeWith(t, fixture(t))
	result := func(won bool, seconds int32) game.Result {
		return game.Result{Difficulty: game.HardRun, Crew: 2, Won: won, Seconds: seconds, Level: 7, Kills: 90}
	}
	for _, step := range []struct{ flown, best game.Result }{
		{result(false, 100), result(false, 100)}, {result(false, 700), result(false, 700)}, {result(false, 90), result(false, 700)},
		{result(true, 680), result(true, 680)}, {result(false, 900), result(true, 680)}, {result(true, 640), result(true, 640)},
		{result(true, 660), result(true, 640)},
	} {
		require.NoError(t, store.Record(achieved(step.flown, game.FirstFlight)))
		p, err := store.Load()
		require.NoError(t, err)
		assert.Equal(t, []game.Result{step.best}, p.Records.Results())
	}
	require.NoError(t, store.Record(achieved(game.Result{Crew: 1, Seconds: 61, Level: 2}, game.Legend)))
	written, err := os.ReadFile(store.records.Path)
	require.NoError(t, err)
	kept, err := os.ReadFile("testdata/records-format-1.toml")
	require.NoError(t, err)
	assert.Equal(t, string(kept), string(written))

	p, err := store.Bank("run-1", 40)
	require.NoError(t, err)
	assert.Equal(t, game.FeatSet(0).With(game.FirstFlight).With(game.Legend), p.Setup().Feats)
	assert.Equal(t, []int32{40, 0}, []int32{p.Banked("run-1"), p.Banked("run-2")})
	written, err = os.ReadFile(store.file.Path)
	require.NoError(t, err)
	assert.Equal(t, fixture(t), string(written))

	p.Runs = nil
	sent, err := Decode(p.Encode())
	require.NoError(t, err)
	assert.Equal(t, p, sent)
}

func TestDamagedRecordsCostNoGold(t *testing.T) {
	for text, cause := range map[string]string{
		"feats = ['flying']":                        `no feat "flying"`,
		"best = [{difficulty = 'easy', crew = 5}]":  "a crew of 1 to 4",
		"best = [{difficulty = 'cruel', crew = 1}]": "easy, normal or hard",
		"best = [{difficulty = 9, crew = 1}]":       "easy, normal or hard",
	} {
		store := storeWith(t, fixture(t))
		require.NoError(t, os.WriteFile(store.records.Path, []byte("format = 1\n"+text), 0o600))
		_, err := store.Buy("tractor")
		require.NoError(t, err)
		p, err := store.Load()
		assert.ErrorAs(t, err, new(*datafile.SetAsideError))
		assert.ErrorContains(t, err, cause)
		assert.EqualValues(t, 50, p.Gold)
	}
}

func TestAFirstLostRunPaysForAPurchase(t *testing.T) {
	sim, err := game.New(content.Default(), session.Start{Pilots: [session.Seats]*session.Pilot{{}}})
	require.NoError(t, err)
	for sim.Status().End == session.Running {
		row := session.Row{Commands: sim.Due(nil), Inputs: [session.Seats]session.Input{{AimX: 1}}}
		if sim.Status().Waiting {
			row.Pause = session.PausedByGame
		}
		sim.Apply(&row)
	}
	require.Less(t, sim.Clock(), int32(60*session.TickRate), "a pilot who only sits there")

	store := Open(t.TempDir())
	_, err = store.Bank(RunID(1), sim.Pilot(0).Gold)
	require.NoError(t, err)
	require.NoError(t, store.Record(RecordsOf(sim, 0)))
	p, err := store.Buy("tractor")
	require.NoError(t, err)
	best, exists := p.Records.Best(game.NormalRun, 1)
	assert.True(t, exists && !best.Won && p.Records.Feats.Has(game.FirstFlight))
	assert.Zero(t, RecordsOf(sim, 1), "an empty seat")
}

func TestEveryItemGivesItsAmounts(t *testing.T) {
	amounts := map[string]string{}
	for _, item := range New().Shop() {
		amounts[item.ID] = item.Kind.Heading() + ": " + item.Amount
	}
	assert.Subset(t, amounts, map[string]string{
		"armour":  "Boosts: +8 health a level",
		"lance":   "Weapons: 26 damage every 1.5 s",
		"striker": "Hulls: 75 health, 255 speed, 115% damage",
	})
}
