package rooms

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

func TestASignedInPilotsFeatsAreStored(t *testing.T) {
	w := newWorld(t, "run.boss_second=1", "boss.health=1", "boss.hive_percent=0")
	config := w.Config
	config.Flags = game.Easy
	w.boot(config)
	p := w.join(signedIn(7))
	w.run(Countdown + 8*time.Second)
	require.NotNil(t, p.Result)
	require.Equal(t, session.Finished, p.Result.End)
	assert.Equal(t, game.FeatSet(0).With(game.FirstFlight).With(game.GiantSlayer), w.records[7].Feats, "Easy makes no Champion")
	assert.Empty(t, w.records[7].Results(), "the numbers are not the built-in ones")
}

func TestASignedInPilotKeepsItsAssist(t *testing.T) {
	w := newWorld(t)
	p := w.join(signedIn(7))
	require.NoError(t, p.Wish(true, game.Setup{Assist: true}.Encode()))
	w.run(Countdown + time.Second)
	require.True(t, p.Sim.Pilot(0).Assist)

	require.NoError(t, p.Request(game.SetAssist(0, false)))
	w.run(time.Second)
	assert.False(t, p.Sim.Pilot(0).Assist)
}
