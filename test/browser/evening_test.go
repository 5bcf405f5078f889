//go:build unix

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
)

func TestTwoShareABrowsersKeyboardAndPlayAgain(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	const second = guest + 1
	r, p := newRoom(t, "", station.HostOptions{}), newPage(t, laptop)
	p.arrive(r.link, "Ada")
	p.at("lobby")
	p.press("ShiftRight")
	r.await("a second pilot", func() bool { return r.view.Roster.Seats[second].Taken })
	p.choose("seat 2", "pilot")
	p.choose("Assist", "pilot")
	p.screenshot("two-pilot")
	p.press("Escape")
	p.at("lobby")
	p.press("ShiftRight")
	r.await("its ready mark", func() bool { return r.view.Roster.Seats[second].Ready })
	p.screenshot("two-lobby")

	r.start()
	p.see("W A S D move")
	r.await("an assist for the second alone", func() bool { return r.view.Sim.Pilot(second).Assist && !r.ship().Assist })
	p.down("KeyA")
	p.down("ArrowRight")
	r.awaitFlight(west)
	r.await("the second's flight", func() bool { in := r.view.Last.Inputs[second]; return in.Moving && in.Move == east })
	p.up("KeyA")
	p.up("ArrowRight")
	p.screenshot("two-run")

	r.levelUp()
	p.at("level-ups")
	first, _ := r.view.Sim.Offer(guest)
	other, _ := r.view.Sim.Offer(second)
	ada, apollo := r.ship().Upgrades, r.view.Sim.Pilot(second).Upgrades
	ada[first.Choices[2].Upgrade]++
	apollo[other.Choices[1].Upgrade]++
	p.pause()
	p.press("ArrowDown", "KeyS", "KeyS")
	p.screenshot("two-level-up")
	p.press("Enter", "Space")
	r.await("each one's card", func() bool { return r.ship().Upgrades == ada && r.view.Sim.Pilot(second).Upgrades == apollo })

	require.NoError(t, r.Stop())
	p.at("results")
	p.screenshot("two-results")
	p.choose("Play again", "lobby")
	r.await("both ready", func() bool { return r.view.Roster.Seats[guest].Ready && r.view.Roster.Seats[second].Ready })
}

func TestABrowserPicksTheDifficultyAndKeepsItsComfort(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	p := newPage(t, laptop)
	p.open(newRelay(t))
	p.choose("Feats", "feats")
	p.see("0 of ")
	p.press("Escape")
	p.choose("Settings", "settings")
	p.choose("Reduce motion", "settings")
	p.press("ArrowUp")
	require.Equal(t, "Music", p.focus())
	p.press("ArrowLeft", "ArrowLeft")
	p.screenshot("comfort")
	p.until(`localStorage["darkcosmos.1:/data/comfort.toml"]?.includes("music_volume = 30")`)

	p.reload()
	p.choose("Settings", "settings")
	assert.Equal(t, "true", p.eval(`%s.ariaChecked`, control("Reduce motion")))
	p.press("Escape")
	p.at("home")
	p.choose("Host", "name")
	p.press("Enter")
	p.choose("Difficulty", "difficulty")
	p.screenshot("difficulty")
	p.choose("Easy", "lobby")
	p.choose("go", "controls")
	p.press("Enter")
	p.at("run")
	p.press("Escape")
	p.choose("End the run", "end-run")
	p.choose("End the run", "results")
	p.see("Easy")
}
