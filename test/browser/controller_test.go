//go:build unix

package browser

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

var (
	upright  = device{"upright", 360, 640, 1, true}
	sideways = device{"sideways", 667, 320, 1, true}
)

// controller is a phone at the controller page. Its views and buttons go by their IDs in that page.
type controller struct{ *page }

// useAsController opens a host's page on a first visit, chooses the controller there, and gives a name.
func (p *page) useAsController(link, name string) controller {
	p.t.Helper()
	c := controller{p}
	c.load(link)
	c.tapOn("as-controller")
	c.fill("name", name)
	return c
}

func (c controller) in(view string) {
	c.t.Helper()
	c.until(`document.body.dataset.view == %q`, view)
}

func (c controller) reads(text string) {
	c.t.Helper()
	c.until(`document.body.innerText.includes(%q)`, text)
}

// spot waits for an element to be shown, and returns its middle.
func (c controller) spot(id string) point {
	c.t.Helper()
	c.until(`(window.box = document.getElementById(%q).getBoundingClientRect()).width`, id)
	middle := c.eval(`[box.x + box.width / 2, box.y + box.height / 2]`).([]any)
	return point{middle[0].(float64), middle[1].(float64)}
}

func (c controller) tapOn(id string) {
	c.t.Helper()
	c.tap(c.spot(id))
}

// fill answers the question for a name or a password.
func (c controller) fill(form, text string) {
	c.t.Helper()
	c.in(form)
	c.call(nil, "Input.insertText", object{"text": text})
	c.tapOn(form + "-ok")
}

// lean puts finger 0 on the stick, and pushes it that far.
func (c controller) lean(x, y float64) {
	from := c.spot("stick")
	c.touch(0, from)
	c.touch(0, point{from.x + x, from.y + y})
}

// setLocked tells the page what a phone does when it locks, or is unlocked.
func (c controller) setLocked(locked bool) {
	c.eval(`Object.defineProperty(document, "hidden", {value: %v, configurable: true});
		document.dispatchEvent(new Event("visibilitychange"))`, locked)
}

// fits checks a view both ways up: all is on the screen, uncut and uncovered, and each control is fit for a thumb.
func (c controller) fits(name string) {
	c.t.Helper()
	for _, d := range []device{upright, sideways} {
		c.become(d)
		c.until(`innerWidth == %d`, d.width)
		assert.Empty(c.t, c.eval(`[...document.querySelectorAll("button, input, a, p, h1, bdi")].filter((e) => {
			const box = e.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
			const outside = box.x < 0 || box.y < 0 || box.right > innerWidth || box.bottom > innerHeight;
			const small = (e.matches("p, h1, bdi") ? box.width : Math.min(box.width, box.height)) < 44;
			const covered = !e.contains(document.elementFromPoint(x, y));
			return box.width && (outside || small || covered || e.scrollHeight > e.clientHeight + 1);
		}).map((e) => e.id || e.tagName)`), "%s, %s", name, d.name)
		c.screenshot("controller-" + name + "-" + d.name)
	}
}

const noteVibration = `window.buzzes = []; navigator.vibrate = (pattern) => buzzes.push(String(pattern))`

func TestAPhoneIsAControllerFromTheLobbyThroughARun(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	o := options(t, "Den", "")
	var err error
	o.Content, err = content.Load("", []string{"hull.scout.health=1000"}) // so the host outlives the phone
	require.NoError(t, err)
	_, err = profile.Open(o.DataDir).Bank("earlier", 100_000)
	require.NoError(t, err)
	node, err := station.Host(o, station.HostOptions{})
	r, c := keep(t, node, err), controller{newPage(t, upright)}
	r.await("a link", func() bool { return r.view.Page.Link != "" })
	c.before(noteVibration)

	c.load(r.view.Page.Link)
	c.spot("own-screen")
	c.fits("offer")
	assert.NotContains(t, c.eval(`performance.getEntriesByType("resource").map((e) => e.name).join()`), "wasm")
	c.tapOn("as-controller")
	c.in("name")
	c.fits("name")
	c.fill("name", "<b>Ada</b>")
	c.in("lobby")
	c.reads("<b>Ada</b>")
	loaded := c.eval(`performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)`)
	assert.Greater(t, loaded, 5_000.0)
	assert.Less(t, loaded, 50_000.0)
	assert.Equal(t, "rgb(255, 184, 56)", c.eval(`getComputedStyle(document.getElementById("name")).color`))

	_, err = profile.Open(o.DataDir).Buy("bulwark")
	require.NoError(t, err)
	c.until(`document.getElementById("hulls-1").disabled && !document.getElementById("hulls-2").disabled`)
	c.tapOn("hulls-2")
	c.tapOn("ready")
	c.reads("2 of 2 ready")
	c.fits("lobby")
	c.worksTheMenus(r)

	r.start()
	c.in("flight")
	assert.Equal(t, game.Hull(2), r.ship().Hull)
	c.fits("flight")
	c.flies(r)
	c.picksAndPauses(r)
	c.comesBack(r)
	c.goesDown(r)

	require.NoError(t, r.Stop())
	c.in("lobby")
	r.start()
	c.reads("150 / 150")
	c.lean(0, 60)
	r.awaitFlight(south)
	c.lift(0)

	c.tapOn("menu")
	c.tapOn("leave")
	c.tapOn("leave-yes")
	c.reads("You have left")
	r.await("a free seat in a run that goes on", func() bool {
		return !r.ship().Present && r.view.Last.Pause == 0 && !r.view.Controllers[1]
	})
}

func (c controller) worksTheMenus(r *room) {
	assert.Equal(c.t, true, c.eval(`document.getElementById("remote").hidden`))
	r.LetControllersWorkMenus(true)
	c.tapOn("remote")
	c.in("remote")
	c.fits("remote")
	want := []station.MenuKey{"Up", "Down", "Left", "Right", "Return", "Escape"}
	for _, key := range want {
		c.tapOn("key-" + string(key))
	}
	var got []station.MenuKey
	r.await("the keys", func() bool {
		got = append(got, r.ControllerKeys()...)
		return len(got) >= len(want)
	})
	assert.Equal(c.t, want, got)
	assert.True(c.t, r.view.ControllerMenus)
	assert.Equal(c.t, [4]bool{1: true}, r.view.Controllers)
}

// flies presses each button with the other thumb on the stick, which it leaves there.
func (c controller) flies(r *room) {
	c.lean(0, -60)
	r.awaitFlight(north)
	r.dashes(func() { c.tapOn("dash") })
	r.dropsDecoy(func() { c.tapOn("decoy") })
	r.sendsDrones(func() { c.tapOn("drones") })
	r.awaitFlight(north)
	assert.Zero(c.t, r.view.Last.Inputs[0], "the host's own ship")
	assert.Equal(c.t, []any{0.0, 0.0, 1.0}, c.eval(`[scrollX, scrollY, visualViewport.scale]`))
	c.screenshot("controller-flying")
	c.lift(0)
	r.awaitRest()
}

func (c controller) picksAndPauses(r *room) {
	r.levelUp()
	c.in("cards")
	first, _ := r.view.Sim.Offer(guest)
	c.pause()
	c.tapOn("reroll")
	var offer game.Offer
	r.await("other cards", func() bool {
		offer, _ = r.view.Sim.Offer(guest)
		return offer.Rerolls == first.Rerolls-1 && offer.Roll != 0
	})
	before := r.ship().Upgrades[offer.Choices[2].Upgrade]
	c.reads(offer.Choices[2].Description)
	c.fits("cards")
	c.pause()
	c.tapOn("cards-2")
	r.await("the third card", func() bool { return r.ship().Upgrades[offer.Choices[2].Upgrade] == before+1 })
	assert.Contains(c.t, c.eval(`buzzes`), "30,60,30")

	c.tapOn("menu")
	r.await("the pause", func() bool { return r.view.Last.Pause&session.PausedBy(guest) != 0 })
	c.in("menu")
	c.fits("paused")
	c.tapOn("resume")
	r.await("no pause", func() bool { return r.view.Last.Pause&session.PausedBy(guest) == 0 })
}

func (c controller) comesBack(r *room) {
	require.NoError(c.t, r.SetPassword("secret"))
	require.NoError(c.t, r.SetClosed(true))
	c.lean(60, 0)
	r.awaitFlight(east)
	c.setLocked(true)
	r.await("a parked ship", func() bool { return r.ship().Parked && !r.input().Moving })
	c.lift(0)
	c.setLocked(false)
	r.await("the ship in play", func() bool { return !r.ship().Parked })

	c.reload()
	c.lean(-60, 0)
	r.awaitFlight(west)
	c.lift(0)
}

func (c controller) goesDown(r *room) {
	r.patch("pilot.revive_ticks", 3600)
	r.patch("enemy.chaser.health", 1000)
	r.patch("enemy.chaser.damage", 40)
	r.patch("pilot.invulnerable", 0)
	r.patch("wave.first_per_minute", 600)
	r.await("the ship down", func() bool { return r.ship().Downed })
	r.patch("pilot.invulnerable", 1)
	c.reads("0 / 150")
	c.until(`/You are down|Being revived/.test(document.body.innerText)`)
	assert.Subset(c.t, c.eval(`buzzes`), []any{"40", "300"}, "a hit, and going down")
	c.fits("down")
}

func TestAControllerSaysWhyItHasNoSeat(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	// It is longer than a block of the hash, and its accent is composed in another way than the phone's.
	password := strings.Repeat("long ", 13) + "caf"
	r := newRoom(t, "", station.HostOptions{Password: password + "\u00e9"})
	require.NoError(t, r.SetClosed(true))
	p := newPage(t, sideways)
	p.before(`window.sent = []; const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (data) { sent.push(data); send.call(this, data) }`)
	c := p.useAsController(r.link, "Ada")
	c.reads("closed the room")
	require.NoError(t, r.SetClosed(false))

	var places []int
	for _, name := range []string{"Ben", "Cy", "Di"} {
		place, err := r.AddPilot(session.Pilot{Name: name})
		require.NoError(t, err)
		places = append(places, place)
	}
	c.tapOn("again")
	c.reads("5 pilots, and the room has 4 seats")
	c.fits("full")
	for _, place := range places {
		require.NoError(t, r.RemovePilot(place))
	}

	c.tapOn("again")
	c.fill("password", "guess")
	c.reads("password is wrong")
	c.fits("password")
	began := time.Now()
	c.fill("password", password+"e\u0301 ")
	c.in("lobby")
	t.Log("the password took", time.Since(began))
	assert.NotRegexp(t, "guess|long", c.eval(`sent.join()`))

	// This is what a second tab sends.
	c.eval(`new Promise((done) => {
		const tab = new WebSocket("ws://" + location.host + "/controller/socket");
		tab.onopen = () => tab.send(sent[0]);
		tab.onmessage = () => done(true);
	})`)
	c.reads("another tab")
	c.tapOn("again")
	c.in("lobby")

	require.NoError(t, r.Kick(guest))
	c.reads("removed this controller")
	c.reload()
	c.reads("removed this controller")

	require.NoError(t, r.SetPassword(""))
	c.eval(`localStorage.removeItem("darkcosmos.controller.token")`)
	c.tapOn("again")
	c.in("lobby")
	r.Leave(false)
	c.reads("host has left")
	c.tapOn("again")
	c.reads("does not answer")
	c.fits("gone")
}
