//go:build unix

package browser

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
)

var sizes = []device{
	{"upright", 390, 844, 1, true}, {"sideways", 844, 390, 1, true}, {"tablet", 1024, 768, 1, true},
	{"tv", 1920, 1080, 1, true},
}

// faults lists what is cut off, too small to read or to touch, or nameless to a screen reader.
const faults = `[...document.querySelectorAll("#page :is(button, input, .text, .banner span)")].flatMap((e) => {
	const box = e.getBoundingClientRect(), control = e.matches("button, input");
	return Object.entries({
		outside: box.left < 0 || box.right > innerWidth + 1,
		overflows: e.scrollWidth > e.clientWidth + 1,
		tiny: !control && parseFloat(getComputedStyle(e).fontSize) < 11.5,
		low: control && document.documentElement.matches(".touch") && box.height < 43.5,
		nameless: control && !e.innerText.trim() && !e.ariaLabel,
	}).filter(([, faulty]) => faulty).map(([fault]) => fault + ": " + (e.dataset.id ?? e.innerText));
})`

// inspect checks the screen at every size. With SCREENSHOTS naming a folder, it also keeps pictures there.
func (p *page) inspect(name string) {
	p.t.Helper()
	own, pictures := p.device, os.Getenv("SCREENSHOTS") != ""
	for _, size := range sizes {
		if !pictures {
			size.density = 0.25
		}
		p.become(size)
		p.frames()
		assert.Empty(p.t, p.eval("%s", faults), "%s, %s", name, size.name)
		if pictures {
			p.screenshot(size.name + "-" + name)
		}
	}
	p.become(own)
	p.frames()
}

// visit presses a control as a screen reader does, and inspects the screen that it leads to.
func (p *page) visit(id, screen string) {
	p.t.Helper()
	p.activate(id)
	p.at(screen)
	p.inspect(screen)
}

func (p *page) activate(ids ...string) {
	p.t.Helper()
	for _, id := range ids {
		p.until(`(button => button && !button.click())(document.querySelector('button[data-id^="%s"]'))`, id)
	}
}

func TestTheMenusFitEveryScreen(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	p := newPage(t, phone)
	p.open(newRelay(t))
	p.at("home")
	p.inspect("home")
	p.visit("Shop", "shop")
	p.activate("Back")
	p.visit("Controls", "controls")
	p.activate("Got it")
	p.visit("Settings", "settings")
	assert.Equal(t, "switch true", p.eval(`(e => e.role + " " + e.ariaChecked)(document.querySelector('[data-id=Sound]'))`))
	p.visit("Internet play", "relay")
	p.activate("Back")
	p.visit("Keys", "keys")
	p.visit("Up", "bind")
	p.activate("Cancel", "Back", "Back")
	p.visit("Host a game", "name")
	p.activate("submit")
	p.see("Copy link")
	p.inspect("hosting")
	p.visit("Hull", "hull")
	p.activate("Back")
	p.visit("Arena", "arena")
	p.activate("Back")
	p.visit("Room options", "room")
}

func TestABrowserHostsSavesAndWatchesItsReplay(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	relay, p := newRelay(t), newPage(t, phone)
	p.open(relay)
	p.activate("Host a game", "submit")
	o, j := options(t, "太郎", relay), station.JoinOptions{}
	require.NoError(t, j.Aim(&o, p.Await("room").Text("link")))
	node, err := station.Join(o, j)
	friend := keep(t, node, err)
	p.see("太郎")
	p.activate("go", "Start")
	p.at("run")
	friend.await("a second of flight", func() bool { return friend.view.Sim.Status().Tick > 60 })
	p.visit("Menu", "pause")
	p.visit("Drone Bay", "drone-bay")
	p.activate("Close")
	p.visit("Change the run", "tuning")
	p.visit("Advanced", "advanced")
	p.visit("Dash", "patch")
	p.activate("Back", "Back", "Back", "Save the run")
	p.see("Saved.")
	p.visit("End the run", "end-run")
	p.visit("End the run", "results")
	friend.await("the end", func() bool { return friend.view.Result != nil })
	assert.Equal(t, fmt.Sprint(friend.view.Result.Tick), p.Await("ended").Text("tick"))
	p.activate("go", "Leave", "Close the room")

	p.visit("Replays", "replays")
	p.activate("/data/replays/")
	p.at("replay")
	p.activate("play")
	p.inspect("replay")
	p.until(`document.getElementById("labels").innerText.includes("太郎")`)

	p.reload()
	p.visit("Saved runs", "saves")
	p.activate("/data/saves/")
	p.see("Resume")
}

func TestAGuestsScreensFit(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRoom(t, "", station.HostOptions{}), newPage(t, phone)
	p.arrive(r.link, "Zoë with a very long name")
	p.at("lobby")
	require.NoError(t, r.Say("日本語 한국어 مرحبا हिन्दी"))
	p.see("한국어")
	p.inspect("lobby")
	p.visit("history", "chat")
	p.activate("Back")
	r.start()
	p.at("run")
	require.NoError(t, r.Say("Over here"))
	p.inspect("run")
	r.levelUp()
	p.at("level-up")
	p.inspect("level-up")
	require.NoError(t, r.Kick(guest))
	p.until(`!(%s)`, onScreen("level-up"))
	p.inspect("kicked")
}
