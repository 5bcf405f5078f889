//go:build unix

package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
)

func TestFirefoxJoinsAndFlies(t *testing.T) {
	if isolated(t, "firefox-esr", "Xvfb", "setsid") {
		joinAndFly(t, newFirefox(t))
	}
}

func TestWebKitJoinsAndFlies(t *testing.T) {
	if isolated(t, "WebKitWebDriver", "Xvfb", "setsid") {
		joinAndFly(t, newWebKit(t))
	}
}

// enterKey is WebDriver's character for it.
const enterKey = "\ue006"

func joinAndFly(t *testing.T, b driven) {
	key := func(kind, value string) {
		b.perform(object{"type": "key", "id": "keys", "actions": []object{{"type": kind, "value": value}}})
	}
	write := func(text string) {
		for _, r := range text {
			key("keyDown", string(r))
			key("keyUp", string(r))
		}
	}
	at := func(screen string) { awaitScript(t, b.run, onScreen(screen)) }

	r := newRoom(t, "", station.HostOptions{})
	b.open(r.link)
	at("name")
	write("ada" + enterKey)
	at("lobby")
	write("hi there" + enterKey)
	r.awaitChat("hi there")
	assert.Equal(t, "ada", r.view.Roster.Seats[guest].Name)
	found, err := b.run(faults + `.join()`)
	require.NoError(t, err)
	assert.Empty(t, found)
	keepScreenshot(t, t.Name()+"-lobby", b.screenshot())

	r.start()
	at("run")
	key("keyDown", "d")
	r.awaitFlight(east)
	key("keyUp", "d")
	r.awaitRest()
	for deadline := time.Now().Add(lantest.Patience); !hasShip(decode(t, keepScreenshot(t, t.Name()+"-run", b.screenshot()))); {
		require.True(t, time.Now().Before(deadline), "the world is not drawn")
	}
	r.dashes(func() { write(" ") })

	// The page prints its events, the last with its checksum.
	_, err = b.run(`(window.lines = [], console.log = (line) => lines.push(line), true)`)
	require.NoError(t, err)
	require.NoError(t, r.Stop())
	r.await("the end", func() bool { return r.view.Result != nil })
	at("results")
	awaitScript(t, b.run, fmt.Sprintf(`lines.some((line) => /"ended".*"%016x"/.test(line))`, r.view.Result.Checksum))
}
