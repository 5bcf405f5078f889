//go:build unix

package browser

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
)

// The file is all of localStorage after the page of 1.0.0 took a name, sold a hull and armour, and saved a run.
func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	stored, err := os.ReadFile("testdata/storage-1.0.0.json")
	require.NoError(t, err)
	p := newPage(t, laptop)
	p.before(`if (!localStorage.length) Object.assign(localStorage, ` + string(stored) + `)`)
	p.open(newRelay(t))
	p.see("Flying as ada")
	p.activate("Settings")
	p.until(`document.querySelector('[data-id=Sound]').ariaChecked == "false"`)
	p.activate("Back", "Shop")
	p.see("810 gold")
	p.until(`/Striker[^]*?In use[^]*?Bulwark[^]*?level 1 of 5/.test(document.body.innerText)`)

	p.activate("Back", "Saved runs", "/data/saves/run-7f45e42a2fe052e1")
	p.see("Resume")
	p.activate("go")
	p.Await("started", "seed=1794812284", "pilots=1")
	// The release's page went on to this, with no input.
	p.Await("checkpoint", "tick=780", "checksum=447264f36f07bc7d")
	assert.Contains(t, p.stored("secrets.toml"), "identity = '0d5863b6485ef783")
	assert.Empty(t, p.Events("screen", "name=name|controls"))
}

const fillStorage = `for (let n = 1 << 23; n > 0; n >>= 1) try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(n) } catch {}`

func TestAPagePlaysOnAndSaysWhatItCannotKeep(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	relay, p := newRelay(t), newPage(t, laptop)
	p.arrive(newRoom(t, relay, station.HostOptions{}).link, "Ada")
	p.at("lobby")
	assert.NotContains(t, p.Stdout(), "storage is full")
	p.eval("%s", fillStorage)
	p.open(newRoom(t, relay, station.HostOptions{}).link)
	p.at("lobby")
	p.see("this browser's storage is full")
	p.screenshot("storage-full")

	p.before(`Object.defineProperty(window, "localStorage", { get() { throw new DOMException("denied", "SecurityError") } })`)
	p.arrive(newRoom(t, "", station.HostOptions{}).link, "Ada")
	p.at("lobby")
	p.until(`!document.getElementById("unkept").hidden`)
	p.screenshot("storage-off")
}
