//go:build unix

package relay

import (
	"bytes"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/testkit/lantest"
)

// The browser has the built-in content, and no way to be started with another.
const builtIn = "pilot.invulnerable=false"

func colours(t *testing.T, screenshot []byte) int {
	picture, err := png.Decode(bytes.NewReader(screenshot))
	require.NoError(t, err)
	seen := map[any]bool{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			seen[picture.At(x, y)] = true
		}
	}
	return len(seen)
}

// It runs alone, since drawing in software takes a core.
func TestABrowserFliesWithNativePilots(t *testing.T) {
	build(t, "web")
	m := machine{t, lantest.New(t, 0).Add()}
	relay := m.relay()
	host, code := m.host(relay.url(), "--pilots", "3", "--ticks", "600", "--seed", "7", "--set", builtIn)
	native := m.cli("join", "--code", code, "--relay", relay.url(), "--name", "Ada", "--set", builtIn)

	page := m.chromium(t)
	page.call(nil, "Emulation.setDeviceMetricsOverride", object{"width": 800, "height": 500, "deviceScaleFactor": 1, "mobile": false})
	page.call(nil, "Network.enable", nil)
	page.call(nil, "Network.emulateNetworkConditions", object{"offline": false, "latency": 0, "downloadThroughput": 8 << 20, "uploadThroughput": -1})
	page.call(nil, "Page.navigate", object{"url": host.Events("room")[0].Text("link")})
	require.Eventually(t, func() bool {
		return strings.HasSuffix(page.evaluate(`document.querySelector("[role=status]")?.textContent`), " MB")
	}, browserPatience, 20*time.Millisecond, "the page shows its progress")
	page.screenshot("loading")
	page.call(nil, "Network.disable", nil)

	page.awaitScreen("lobby")
	page.screenshot("lobby")
	page.enter()
	page.awaitScreen("controls")
	page.enter()
	page.awaitScreen("run")
	page.call(nil, "Input.dispatchKeyEvent", object{"type": "keyDown", "key": "d", "code": "KeyD", "windowsVirtualKeyCode": 68})
	page.AwaitWithin(browserPatience, "checkpoint", "tick=300")
	assert.Greater(t, colours(t, page.screenshot("run")), 300, "the game is drawn")

	ended := finishTogether(t, host, native)
	page.AwaitWithin(browserPatience, "ended", "reason=finished", "tick=600", "checksum="+ended.Text("checksum"))
	assert.Empty(t, page.Events("desync"))
	page.screenshot("results")
	assert.NotRegexp(t, "exception|level=(WARN|ERROR)|Fyne error", page.Stdout())

	// The page keeps its files, so a second visit skips the controls card. This time the code is typed.
	host, code = m.host(relay.url(), "--set", builtIn)
	page.call(nil, "Page.navigate", object{"url": "http://" + relay.address})
	page.awaitScreen("home")
	for _, r := range code {
		kind := "Key"
		if r <= '9' {
			kind = "Digit"
		}
		page.press(strings.ToLower(string(r)), kind+string(r), int(r))
	}
	page.screenshot("home")
	page.enter()
	page.awaitScreen("lobby")
	page.enter()
	page.awaitScreen("run")

	// A reload in the middle of a run takes the same ship back.
	page.call(nil, "Page.navigate", object{"url": host.Events("room")[0].Text("link")})
	page.AwaitWithin(browserPatience, "joined", "pilot=1")
	page.awaitScreen("run")
	assert.Len(t, host.Events("pilot_joined"), 1)

	// With its storage full, the page plays on and says what it cannot keep.
	assert.NotContains(t, page.Stdout(), "storage is full")
	page.evaluate(`for (let n = 1 << 23; n > 0; n >>= 1) try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(n) } catch {}; ""`)
	host, _ = m.host(relay.url(), "--set", builtIn)
	page.call(nil, "Page.navigate", object{"url": host.Events("room")[0].Text("link")})
	page.awaitScreen("lobby")
	page.AwaitText("is not saved yet: this browser's storage is full")
	page.screenshot("storage-full")

	relay.Kill()
	page.Await("link_lost", "cause=relay")
	page.screenshot("no-relay")
}

// leave runs a script that unloads the page. If asked is true, it must be asked about, and is agreed to.
func (c *chromium) leave(script string, asked bool) {
	c.t.Helper()
	c.evaluate("setTimeout(() => { " + script + " }); ''")
	if asked {
		c.Await("dialog")
		c.call(nil, "Page.handleJavaScriptDialog", object{"accept": true})
	}
}

func TestABrowsersRunOutlivesItsPage(t *testing.T) {
	build(t, "web")
	m := machine{t, lantest.New(t, 0).Add()}
	relay := m.relay()
	page := m.chromium(t)
	page.call(nil, "Emulation.setDeviceMetricsOverride", object{"width": 640, "height": 400, "deviceScaleFactor": 1, "mobile": false})
	page.call(nil, "Page.navigate", object{"url": "http://" + relay.address})
	for _, screen := range []string{"home", "lobby", "controls"} {
		page.awaitScreen(screen)
		page.enter()
	}
	seed := page.Await("started").Text("seed")
	page.Await("checkpoint")

	// Alone, a reload asks nothing, and Continue has the run as it was at that moment.
	page.leave("location.reload()", false)
	page.awaitScreen("home")
	page.screenshot("continue")
	page.enter()
	page.awaitScreen("lobby")
	page.enter()
	assert.NotEqual(t, "0", page.Await("started", "seed="+seed).Text("tick"))
	require.Eventually(t, func() bool { return len(page.Events("room")) == 2 }, browserPatience, 20*time.Millisecond)
	code := page.Events("room")[1].Text("code")

	// With a guest it asks first, and the run goes on under its code.
	join := []string{"join", "--code", code, "--relay", relay.url(), "--set", builtIn, "--on-host-loss"}
	guest := m.cli(append(join, "retry")...)
	guest.Await("checkpoint")
	page.leave("location.reload()", true)
	page.AwaitWithin(browserPatience, "room", "code="+code)
	guest.Await("reconnected|host_changed")
	guest.Await("checkpoint")
	page.screenshot("resumed")

	// A page that is left for good is succeeded.
	heir := m.cli(append(join, "take-over")...)
	heir.Await("checkpoint")
	page.enter() // a page asks only once it has been used
	page.leave(`location = "about:blank"`, true)
	heir.Await("room", "code="+code)
	guest.Await("host_changed")
	assert.Len(t, page.Events("dialog"), 2)
	assert.NotRegexp(t, "exception|level=ERROR", page.Stdout())
}

const phoneScale = 1.5

func TestAPhoneFliesByTouch(t *testing.T) {
	build(t, "web")
	m := machine{t, lantest.New(t, 0).Add()}
	record := filepath.Join(t.TempDir(), "run.dcreplay")
	host, _ := m.host(m.relay().url(), "--set", builtIn, "--record", record)

	page := m.chromium(t)
	page.call(nil, "Emulation.setDeviceMetricsOverride", object{"width": 390, "height": 700, "deviceScaleFactor": phoneScale, "mobile": true})
	page.call(nil, "Emulation.setUserAgentOverride", object{"userAgent": "Mozilla/5.0 (Linux; Android 14) Mobile"})
	page.call(nil, "Emulation.setTouchEmulationEnabled", object{"enabled": true, "maxTouchPoints": 5})
	page.call(nil, "Page.navigate", object{"url": host.Events("room")[0].Text("link")})
	page.awaitScreen("lobby")
	page.tapPrimary("phone-lobby")
	page.awaitScreen("controls")
	page.tapPrimary("phone-controls")
	page.awaitScreen("run")
	page.Await("checkpoint")
	steering := object{"id": 1, "x": 350, "y": 350}
	page.touch("touchStart", steering)
	page.Await("checkpoint")
	page.touch("touchStart", steering, object{"id": 2, "x": 100, "y": 200})
	page.screenshot("phone-run")
	page.Await("checkpoint")
	host.Await("checkpoint", fmt.Sprint("tick=", 60*(len(host.Events("checkpoint"))+3)))
	require.Zero(t, host.Stop())

	run, err := recordings.Open(record)
	require.NoError(t, err)
	sim, err := recordings.NewGame(run.Header)
	require.NoError(t, err)
	var moved, dashed bool
	for player := run.NewPlayer(sim); player.Step() == nil; {
		in := player.Row().Inputs[1]
		moved, dashed = moved || in.Moving, dashed || in.Dash
	}
	assert.True(t, moved, "one finger steers")
	assert.True(t, dashed, "a second dashes")
}

// tapPrimary taps the page's main button, which is the first long stretch of the accent colour.
func (c *chromium) tapPrimary(name string) {
	for deadline := time.Now().Add(browserPatience); time.Now().Before(deadline); {
		picture, err := png.Decode(bytes.NewReader(c.screenshot(name)))
		require.NoError(c.t, err)
		middle, stretch := picture.Bounds().Dx()/3, 0
		for y := range picture.Bounds().Dy() {
			if r, g, b, _ := picture.At(middle, y).RGBA(); r>>8 != 0x3c || g>>8 != 0xdc || b>>8 != 0xff {
				stretch = 0
			} else if stretch++; stretch == 30 {
				c.touch("touchStart", object{"x": float64(middle) / phoneScale, "y": float64(y) / phoneScale})
				c.touch("touchEnd")
				return
			}
		}
	}
	c.t.Fatal("the page has no main button")
}
