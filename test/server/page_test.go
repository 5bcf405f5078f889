//go:build unix

package server

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

var screenshot = flag.String("screenshot", "", "write a picture of the big screen's page to this file")

// tab is a page in Chromium, driven through its DevTools protocol.
type tab struct {
	t       *testing.T
	conn    *websocket.Conn
	session string
	calls   int
}

func openTab(t *testing.T, url string) *tab {
	lantest.Need(t, "chromium")
	// Chromium's helpers may still write after it has ended, which would fail a test's own folder.
	dir, err := os.MkdirTemp("", "darkcosmos-chromium-") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-features=MediaRouter", "--user-data-dir=" + dir,
		"--remote-debugging-port=0", "--window-size=1280,860"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := lantest.Start(t, exec.Command("chromium", args...))
	t.Cleanup(func() { browser.Stop() })
	browser.AwaitText("DevTools listening on ws://")
	conn, _, err := websocket.Dial(t.Context(), regexp.MustCompile(`ws://\S+`).FindString(browser.Stderr()), nil) //nolint:bodyclose // the library closes it
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(16 << 20)
	b := &tab{t: t, conn: conn}
	target := b.call("Target.createTarget", map[string]any{"url": url})["targetId"]
	b.session = b.call("Target.attachToTarget", map[string]any{"targetId": target, "flatten": true})["sessionId"].(string)
	return b
}

func (b *tab) call(method string, params map[string]any) map[string]any {
	b.calls++
	require.NoError(b.t, wsjson.Write(b.t.Context(), b.conn, struct {
		ID      int            `json:"id"`
		Session string         `json:"sessionId,omitempty"`
		Method  string         `json:"method"`
		Params  map[string]any `json:"params"`
	}{b.calls, b.session, method, params}))
	for {
		var reply struct {
			ID     int
			Result map[string]any
		}
		if require.NoError(b.t, wsjson.Read(b.t.Context(), b.conn, &reply)); reply.ID == b.calls {
			return reply.Result
		}
	}
}

// eval returns nil while the page is still loading.
func (b *tab) eval(script string) any {
	result, _ := b.call("Runtime.evaluate", map[string]any{"expression": script, "returnByValue": true})["result"].(map[string]any)
	return result["value"]
}

func (b *tab) see(text string) {
	b.t.Helper()
	until(b.t, text, func() bool {
		shown, _ := b.eval("document.body.textContent").(string)
		return strings.Contains(shown, text)
	})
}

// firstShip finds the first pixel in the first seat's colour on the first map.
const firstShip = `(c => new Uint32Array(c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer).indexOf(0xffffdc3c))(document.querySelector("main canvas"))`

func TestPageInChromium(t *testing.T) {
	t.Parallel()
	const name, line = `<img src=x onerror="document.title='hacked'">`, `</li><script>document.title='hacked'</script> &amp; hello`
	s := newMachine(t).serve(append(rich, "--name", "<b>Den</b>")...)
	ann := s.sit(name, netplay.GuestOptions{Ready: true})
	require.NoError(t, ann.Say(line))
	require.NoError(t, s.sit("Bob", netplay.GuestOptions{Open: "<i>Bob's</i>", Password: "sesame"}).Say("a secret plan"))
	page := openTab(t, s.page)
	for _, text := range []string{name, line, "<b>Den</b>", "<i>Bob's</i>", "Private", "Join at " + s.address, "2 of 100 players", " ms", "wave 1"} {
		page.see(text)
	}
	assert.Equal(t, "Dark Cosmos", page.eval("document.title"))
	assert.Equal(t, 0.0, page.eval(`document.querySelectorAll("img, b, i, main script").length`))
	assert.NotContains(t, s.get("/snapshot"), "secret plan")
	places := map[any]bool{}
	until(t, "a ship that moves on the map", func() bool {
		if at, _ := page.eval(firstShip).(float64); at > 0 {
			places[at] = true
		}
		return len(places) > 2
	})
	if *screenshot != "" {
		picture, _ := base64.StdEncoding.DecodeString(page.call("Page.captureScreenshot", map[string]any{})["data"].(string))
		require.NoError(t, os.WriteFile(*screenshot, picture, 0o600))
	}
	require.Zero(t, s.Stop())
	page.see("does not answer")
}

func TestSnapshotsComeEverySecondTick(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve(rich...)
	s.join("Ann").Await("checkpoint")
	assert.JSONEq(t, `{"status":"ok","players":1,"kept_seats":0,"rooms":2}`, regexp.MustCompile(`,"writes_queued":\d+`).ReplaceAllString(s.get("/healthz"), ""))
	assert.Equal(t, 1.0, s.metrics()["darkcosmos_rooms_running"])
	response, err := http.Get(s.page + "/snapshots")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	var frame struct {
		Rooms []struct {
			Tick   int
			Pilots []map[string]any
		}
	}
	steps, last := map[int]int{}, 0
	lines := bufio.NewScanner(response.Body)
	for steps[2] < 30 && last < 900 && lines.Scan() {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			require.NoError(t, json.Unmarshal([]byte(data), &frame))
			steps[frame.Rooms[0].Tick-last]++
			last = frame.Rooms[0].Tick
		}
	}
	assert.Equal(t, 30, steps[2], steps)
	for _, field := range []string{"id", "name", "position", "heading", "velocity", "last_input_seq", "ping_ms"} {
		assert.Contains(t, frame.Rooms[0].Pilots[0], field)
	}
	assert.Positive(t, frame.Rooms[0].Pilots[0]["last_input_seq"])
}
