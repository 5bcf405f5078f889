//go:build ci

package app

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/netplay"
)

func TestAClosedWindowLeavesItsRunUnderContinue(t *testing.T) {
	dir := t.TempDir()
	first := fly(t, dir, calm...)
	first.until("some flight", func() bool { return first.room.view.Sim.Status().Tick > 30 })
	run, tick := first.room.view.Run.ID, first.room.view.Sim.Status().Tick
	first.askToQuit()
	first.until("the room to close", func() bool { return first.room == nil })

	p := start(t, dir, "--name", "Ada")
	require.Equal(t, "Continue", p.focus())
	p.inspect("continue")
	p.tour("Saved runs", "saves", func() { p.see("Automatic · Ada") })
	p.choose("Continue")
	p.choose("go")
	p.await("run")
	assert.Equal(t, run, p.room.view.Run.ID)
	assert.GreaterOrEqual(t, p.room.view.Sim.Status().Tick, tick)

	require.NoError(t, p.room.node.Stop())
	p.await("results")
	p.key(fyne.KeyEscape, fyne.KeyEscape)
	p.await("home")
	assert.NotContains(t, p.controls(), "Continue", "a run that has ended is not offered")
}

func TestContinueGoesWithTheLastSave(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	p.room.leave()
	p.see("Continue")
	p.choose("Saved runs")
	p.choose("delete")
	p.choose("Delete")
	p.key(fyne.KeyEscape)
	assert.NotContains(t, p.controls(), "Continue")
}

func TestSaveAndQuit(t *testing.T) {
	dir := t.TempDir()
	p := fly(t, dir, calm...)
	blocker := filepath.Join(dir, "saves")
	require.NoError(t, os.WriteFile(blocker, nil, 0o600))
	p.key(fyne.KeyEscape)
	p.choose("Save and quit")
	p.see("The run was not saved")
	require.Equal(t, "pause", p.stage.Page().ID)

	require.NoError(t, os.Remove(blocker))
	p.choose("Save and quit")
	p.await("home")
	assert.Contains(t, p.controls(), "Continue")
	entries, err := saves.List(dir)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(entries, func(e saves.Entry) bool { return !e.Automatic }), "it never gives way")
}

func TestUnsavedGoldIsSaidUntilItIsSavedOrLost(t *testing.T) {
	for _, mended := range []bool{true, false} {
		dir := t.TempDir()
		p := fly(t, dir, "--set", "enemy.gold_percent=100", "--set", "wave.first_per_minute=3000", "--set", "enemy.chaser.health=1",
			"--set", "spawn.enemy_distance=150", "--set", "pilot.magnet_range=2000", "--set", "level.first_experience=10000")
		blocker := filepath.Join(dir, "profile.toml")
		require.NoError(t, os.Mkdir(blocker, 0o700))
		p.until("some gold", func() bool { return p.ship().Gold > 0 })
		p.key(fyne.KeyEscape)
		p.see("Your gold is not saved yet")
		p.inspect("unsaved-gold")
		p.choose("Leave")
		p.see("Leave without your gold?")
		if mended {
			require.NoError(t, os.Remove(blocker))
			p.choose("Stay")
			p.until("the gold", func() bool { return p.wallet.Gold > 0 })
			assert.NotContains(t, p.text(), "Your gold is not saved yet")
			continue
		}
		p.choose("Leave anyway")
		p.see("could not be saved, and is lost")
		assert.True(t, p.goldLost.Load())
	}
}

func TestATabAsksAndResumesOnlyForOthers(t *testing.T) {
	dir := t.TempDir()
	p := fly(t, dir, calm...)
	assert.Nil(t, p.tab.hostsOthers())
	assert.Zero(t, p.tab.unload())
	_, saved := saves.Latest(dir)
	assert.True(t, saved, "a solo run is under Continue")

	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.until("a late pilot", func() bool { return guest.view().Phase == netplay.Flying })
	assert.Equal(t, p.room.view.Run.ID, p.tab.unload())

	require.NoError(t, p.room.node.Stop())
	p.await("results")
	assert.Zero(t, p.tab.unload())
	assert.ErrorContains(t, guest.Wait(), "closed the room", "a lobby has no successor to wait for")
}
