//go:build unix

package browser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
)

// fliesAgain checks that the page has the ship that it had, and no second one.
func (p *page) fliesAgain(r *room) {
	p.t.Helper()
	p.at("run")
	p.down("KeyS")
	r.awaitFlight(south)
	p.up("KeyS")
	r.awaitRest()
	pilots, _ := r.view.Roster.Count()
	assert.Equal(p.t, 2, pilots)
}

func TestAPhoneComesBackToItsShip(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRun(t, phone)
	// A locked phone runs no script for longer than the host waits, and may lose its canvas.
	p.eval(`void (window.canvasLoss = document.getElementById("world").getContext("webgl").getExtension("WEBGL_lose_context"))`)
	p.eval(`canvasLoss.loseContext()`)
	p.call(nil, "Debugger.enable", nil)
	p.call(nil, "Debugger.pause", nil)
	r.await("the ship to be parked", func() bool { return r.ship().Parked })
	p.call(nil, "Debugger.disable", nil)
	p.eval(`canvasLoss.restoreContext()`)
	r.await("the ship to fly", func() bool { return !r.ship().Parked })
	p.fliesAgain(r)
	assert.True(t, p.showsShip(), "the world is drawn again")

	// Another tab stops the frames, and the run goes on.
	var other struct{ TargetID string }
	p.call(&other, "Target.createTarget", object{"url": "about:blank"})
	p.call(nil, "Target.activateTarget", object{"targetId": other.TargetID})
	p.until("document.hidden")
	from := r.view.Sim.Status().Tick
	r.await("the run to go on", func() bool { return r.view.Sim.Status().Tick > from+90 })
	p.call(nil, "Page.bringToFront", nil)
	p.fliesAgain(r)

	p.reload()
	p.fliesAgain(r)
}

func TestAReloadLeadsToTheRoomThatWasJoinedLast(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	relay, p := newRelay(t), newPage(t, laptop)
	first, second := newRoom(t, relay, station.HostOptions{}), newRoom(t, relay, station.HostOptions{})
	second.start()

	// Enter after a refusal tries again, also from the home screen.
	require.NoError(t, first.SetClosed(true))
	p.arrive(first.link, "Ada")
	p.at("refused")
	p.press("Enter")
	p.Await("screen", "name=refused")
	p.Await("screen", "name=refused")
	require.NoError(t, first.SetClosed(false))
	p.press("Escape", "Enter")
	p.at("lobby")
	assert.Empty(t, p.Events("room"), "nothing was hosted")

	p.press("Escape")
	p.at("home")
	p.until(`location.hash == ""`)
	p.eval(`document.querySelector("input").select()`)
	p.write(strings.ToLower(second.view.Relay.Code))
	p.press("Enter")
	p.fliesAgain(second)
	p.reload()
	p.fliesAgain(second)
	assert.Len(t, p.Events("screen", "name=name"), 1, "the name is asked for once")
}
