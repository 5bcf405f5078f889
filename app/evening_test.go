//go:build ci

package app

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

func TestDifficultyAndAssistArePickedInTheLobbyAndChangedInTheRun(t *testing.T) {
	dir := t.TempDir()
	p := hostByKeys(t, dir, calm...)
	pad := p.plugIn("a")[0]
	pad.tap(kit.A)
	p.choose("Difficulty")
	p.inspect("difficulty")
	p.choose("assist 0")
	p.choose("Easy")
	p.see("Host · assist")
	p.choose("go")
	p.await("run")
	assert.Equal(t, game.EasyRun, p.room.view.Sim.Flags().Difficulty())
	assert.Equal(t, [2]bool{true, false}, [2]bool{p.shipAt(0).Assist, p.shipAt(1).Assist})

	p.key(fyne.KeyEscape)
	p.see("Ada, level 1: Blaster")
	p.inspect("pause-sofa")
	p.choose("Pilots")
	p.choose("seat 1")
	p.choose("Assist")
	p.until("the visitor's assist", func() bool { return p.shipAt(1).Assist })
	p.key(fyne.KeyEscape, fyne.KeyEscape)
	p.choose("Change the run")
	assert.NotContains(t, p.text(), "_percent")
	p.choose("Hard")
	p.until("a hard run", func() bool { return p.room.view.Sim.Flags().Difficulty() == game.HardRun })
	p.shutDown()

	p = hostByKeys(t, dir)
	p.plugIn("a")[0].tap(kit.A)
	p.see("Host · assist")
	p.see("Not ready · assist")
}

func TestALevelUpShowsTheBuildAndRerolls(t *testing.T) {
	p := fly(t, t.TempDir(), quickLevel...)
	p.await("level-up")
	p.see("Blaster\u00a01")
	first, _ := p.room.offer()
	p.pass(choiceGrace)
	p.inspect("level-up-build")
	for left := first.Rerolls - 1; left >= 0; left-- {
		p.key(fyne.KeyR)
		p.until("other cards", func() bool { offer, open := p.room.offer(); return open && offer.Rerolls == left })
	}
	assert.NotContains(t, p.text(), "Reroll")
	p.key(fyne.KeyR, fyne.Key1)
	p.await("run")
}

func TestAVisitorRerollsItsOwnCards(t *testing.T) {
	p := hostByKeys(t, t.TempDir(), quickLevel...)
	pad := p.plugIn("a")[0]
	pad.tap(kit.A)
	p.choose("go")
	p.await(sharedLevelUpID)
	p.pass(choiceGrace)
	before, _ := p.room.view.Sim.Offer(0)
	pad.tap(kit.Down, kit.Down, kit.Down, kit.Down, kit.A)
	p.until("one reroll less", func() bool { offer, open := p.room.view.Sim.Offer(1); return open && offer.Rerolls == before.Rerolls-1 })
	after, _ := p.room.view.Sim.Offer(0)
	assert.Equal(t, before.Choices, after.Choices)
}

// doomed loses a run within seconds.
var doomed = []string{
	"--set", "pilot.invulnerable=false", "--set", "enemy.chaser.damage=1000", "--set", "enemy.chaser.health=5000",
	"--set", "spawn.enemy_distance=150", "--set", "wave.first_per_minute=1200",
}

func TestAFirstDefeatPaysAndPlayAgainWaitsForTheOthers(t *testing.T) {
	p := fly(t, t.TempDir(), doomed...)
	p.await("results")
	p.key(fyne.KeyReturn) // a late dash
	p.see("You earned 25 gold. You now have 25 gold")
	p.see("New feat, First Flight")
	p.pass(resultsGrace)
	p.inspect("defeat")
	first := p.room.view.Run.ID
	p.key(fyne.KeyReturn)
	p.until("another run", func() bool { return p.room.view.Run.ID != first && p.stage.Page().ID == "run" })
	assert.True(t, p.ship().Feats.Has(game.FirstFlight), "its reward applies at once")

	p.await("results")
	assert.NotContains(t, p.text(), "New feat")
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.until("the guest", func() bool { return p.room.view.Roster.Seats[1].Ready && guest.view().Phase == netplay.InLobby })
	require.NoError(t, guest.Wish(false, game.Setup{}))
	p.pass(resultsGrace)
	p.choose("Play again")
	p.see("starts when all are")
	require.NoError(t, guest.Wish(true, game.Setup{}))
	p.await("run")
}

func TestWinningASaveTwiceSaysThatItsGoldWasPaid(t *testing.T) {
	dir := t.TempDir()
	p := fly(t, dir, append([]string{"--set", "boss.health=1", "--set", "run.portal_second=1000", "--set", "spawn.enemy_distance=150"}, calm...)...)
	path, err := p.room.node.Save("")
	require.NoError(t, err)
	win := func() {
		p.room.request(game.Patch("run.boss_second", 1))
		p.await("results")
		p.see("V I C T O R Y")
	}
	win()
	p.see("You earned")
	p.pass(resultsGrace)
	assert.Positive(t, p.scene.look.celebration)
	p.inspect("victory")
	p.room.leave()
	p.until("the room to close", func() bool { return p.room == nil })
	gold := p.wallet.Gold

	run, err := saves.Read(path)
	require.NoError(t, err)
	p.host(station.HostOptions{Resume: run})
	p.choose("go")
	p.until("the countdown to end", func() bool { return p.stage.Page().ID == "run" && p.room.view.Last.Ticks() })
	win()
	p.see("was paid before")
	assert.Equal(t, gold, p.wallet.Gold)
}

func TestFeatsShopAndVolumes(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir)
	p.choose("Feats")
	p.see("0 of 12 feats")
	p.inspect("feats")
	p.key(fyne.KeyEscape)
	p.choose("Shop")
	for _, item := range p.wallet.Shop()[:1] {
		p.see(item.Kind.Heading())
		p.see(item.Amount)
	}
	p.key(fyne.KeyEscape)

	p.choose("Settings")
	p.choose("Reduce motion")
	p.key(fyne.KeyUp, fyne.KeyLeft, fyne.KeyLeft, fyne.KeyUp, fyne.KeyRight)
	p.frame(time.Now())
	assert.True(t, p.scene.look.calm)
	stored, err := settings.ComfortFile(dir).Load()
	require.NoError(t, err)
	assert.Equal(t, settings.Comfort{Effects: 100, Music: 30, Calm: true}, stored)
}
