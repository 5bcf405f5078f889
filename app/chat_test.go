//go:build ci

package app

import (
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// dormant holds back the one level-up of a run until bringLevelUp.
var dormant = append([]string{
	"--set", "level.first_experience=1", "--set", "level.more_experience=10000", "--set", "pilot.magnet_range=2000",
	"--set", "spawn.enemy_distance=150", "--set", "enemy.chaser.health=1",
}, calm...)

func (p *player) offered() bool {
	_, ok := p.room.view.Sim.Offer(p.room.view.Seat)
	return ok
}

func (p *player) bringLevelUp() {
	p.t.Helper()
	p.room.request(game.Patch("wave.first_per_minute", 600))
	p.until("a level-up", p.offered)
}

func (p *player) withGuest() peer {
	guest := joinPeer(p.t, "Bo", p.address(), netplay.GuestOptions{})
	p.until("a late pilot", func() bool { return guest.view().Phase == netplay.Flying })
	return guest
}

func TestEscapeCancelsADraftBeforeItLeavesAnything(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{})
	p := start(t, t.TempDir(), "--join", host.address)
	p.await("lobby")
	p.write("never mind")
	p.key(fyne.KeyEscape)
	require.Equal(t, []string{"lobby", "go", ""}, []string{p.stage.Page().ID, p.focus(), p.room.chatField.Text})

	p.choose("history")
	p.write("nor this")
	p.key(fyne.KeyEscape)
	require.Equal(t, []string{"chat", ""}, []string{p.stage.Page().ID, p.room.chatField.Text})
	p.key(fyne.KeyEscape)
	p.key(fyne.KeyEscape)
	p.await("home")

	p.write("10.0.")
	p.key(fyne.KeyEscape)
	assert.Equal(t, []string{"home", ""}, []string{p.stage.Page().ID, p.home.address.Text})

	p = fly(t, t.TempDir(), calm...)
	p.key(fyne.KeyT, fyne.KeyX, fyne.KeyEscape)
	assert.Equal(t, []string{"run", ""}, []string{p.stage.Page().ID, p.room.chatField.Text})
}

func TestDigitsTypedForChatPickNoUpgrade(t *testing.T) {
	for mode, args := range map[string][]string{"say": nil, "message": {"--tv"}} {
		t.Run(mode, func(t *testing.T) {
			p := fly(t, t.TempDir(), append(args, dormant...)...)
			p.key(fyne.KeyT)
			p.write("back in ")
			p.bringLevelUp()
			require.Equal(t, mode, p.stage.Page().ID)
			p.see("Level up!")
			p.pass(choiceGrace)
			p.key(fyne.Key1, fyne.Key2, fyne.KeyReturn, fyne.KeyReturn)
			p.see("Ada: back in 12")
			require.Equal(t, "level-up", p.stage.Page().ID)

			p.key(fyne.KeyT, fyne.Key3, fyne.KeyReturn)
			p.see("Ada: 3")
			p.pass(choiceGrace)
			require.True(t, p.offered(), "nor does a second Enter pick one")
			p.key(fyne.Key1)
			p.await("run")
		})
	}
}

func TestLinesShowOnEveryScreenOfAPausedRunAndADraftOutlivesThePause(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	guest := p.withGuest()
	p.key(fyne.KeyEscape)
	p.until("a pause", func() bool { return p.room.run.paused })
	require.NoError(t, guest.Say("dinner"))
	p.see("Bo: dinner")
	p.choose("Settings")
	require.NoError(t, guest.Say("now"))
	p.see("Bo: now")
	p.key(fyne.KeyEscape)

	p.choose("Chat")
	p.write("wait ")
	require.NoError(t, guest.Request(session.Command{Kind: session.KindResume}))
	p.await("say")
	p.key(fyne.Key5, fyne.KeyReturn)
	p.see("Ada: wait 5")
	assert.Equal(t, "run", p.stage.Page().ID)
}

func TestADraftFollowsItsPilotIntoTheRun(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{})
	p := start(t, t.TempDir(), "--join", host.address)
	p.await("lobby")
	p.write("not ")
	require.NoError(t, host.Start())
	p.await("say")
	p.write("yet")
	p.key(fyne.KeyReturn)
	p.see("Tester: not yet")
}
