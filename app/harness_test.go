//go:build ci

package app

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/driver/mobile"
	"fyne.io/fyne/v2/test"
	"github.com/stretchr/testify/require"

	platform "darkcosmos/app/internal/desktop"
	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

const patience = 20 * time.Second

var (
	loopback = discovery.Config{Interfaces: []string{"lo"}}
	quiet    = slog.New(slog.DiscardHandler)
	arrows   = []fyne.KeyName{fyne.KeyDown, fyne.KeyRight, fyne.KeyUp, fyne.KeyLeft}
)

func init() {
	// Loopback is lo0 on a Mac.
	all, _ := net.Interfaces()
	for _, i := range all {
		if i.Flags&net.FlagLoopback != 0 {
			loopback.Interfaces = []string{i.Name}
		}
	}
}

// player sits at a window on Fyne's test driver. Its sockets are real, and kept to loopback.
type player struct {
	*shell
	app    wakeful
	window fyne.Window
	widget inputWidget
	t      *testing.T
}

// inputWidget is the platform as Fyne's drivers see it.
type inputWidget interface {
	fyne.Widget
	fyne.Focusable
	fyne.Shortcutable
	fyne.Tappable
	desktop.Mouseable
	desktop.Hoverable
	mobile.Touchable
	mobile.Movable
}

func freePort(t testing.TB) int {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = socket.Close() }()
	return socket.LocalAddr().(*net.UDPAddr).Port
}

// start opens the app on a data folder, with a name so that none is asked for.
func start(t *testing.T, dataDir string, args ...string) *player {
	return startUnnamed(t, dataDir, append([]string{"--name", "Tester"}, args...)...)
}

func startUnnamed(t *testing.T, dataDir string, args ...string) *player {
	p := launched(t, dataDir, args...)
	p.t = t
	return p
}

func testLaunch(t testing.TB, dataDir string, args ...string) launch {
	l, err := parse(append([]string{"--interface", loopback.Interfaces[0], "--discovery", "none", "--port", fmt.Sprint(freePort(t)), "--data-dir", dataDir}, args...), io.Discard, io.Discard)
	require.NoError(t, err)
	l.options.Log = quiet
	return l
}

func launched(t testing.TB, dataDir string, args ...string) *player {
	l := testLaunch(t, dataDir, args...)
	app := test.NewApp()
	p := &player{app: wakeful{app, &wakefulDriver{Driver: app.Driver()}}}
	stage := platform.OpenIn(p.app)
	p.window, p.widget = last(app.Driver().AllWindows(), 1)[0], stage.Platform.(inputWidget)
	p.shell = newShell(stage, l, &report.Printer{Out: io.Discard, Log: quiet})
	t.Cleanup(p.shutDown)
	p.frame(time.Now())
	return p
}

func (p *player) focus() string { return p.stage.Placed().Focus }

// controls lists the page's IDs in reading order.
func (p *player) controls() (ids []string) {
	for _, t := range p.stage.Placed().Targets {
		ids = append(ids, t.ID)
	}
	return ids
}

// until runs frames until something holds.
func (p *player) until(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(4 * time.Millisecond) {
		if p.frame(time.Now()); holds() {
			return
		}
		require.True(p.t, time.Now().Before(deadline), "waited for %s on %q, which reads: %s", what, p.stage.Page().ID, p.text())
	}
}

func (p *player) await(page string) {
	p.t.Helper()
	p.until(page, func() bool { return p.stage.Page().ID == page })
}

func (p *player) see(text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(p.text(), text) })
}

// pass runs frames for a while.
func (p *player) pass(d time.Duration) {
	end := time.Now().Add(d)
	p.until("time to pass", func() bool { return p.now.After(end) })
}

func (p *player) objects() []fyne.CanvasObject { return test.WidgetRenderer(p.widget).Objects() }

// text is all that is in sight.
func (p *player) text() string {
	var lines []string
	for _, o := range p.objects() {
		if t, ok := o.(*canvas.Text); ok {
			lines = append(lines, t.Text)
		}
	}
	return strings.Join(lines, " ")
}

// down sends a key's events as the desktop driver does: each to what has the focus by then.
func (p *player) down(key fyne.KeyName) {
	c, event := p.window.Canvas(), &fyne.KeyEvent{Name: key}
	c.Focused().(desktop.Keyable).KeyDown(event)
	c.Focused().TypedKey(event)
	if len(key) == 1 {
		c.Focused().TypedRune(rune(strings.ToLower(string(key))[0]))
	}
}

func (p *player) up(key fyne.KeyName) {
	p.window.Canvas().Focused().(desktop.Keyable).KeyUp(&fyne.KeyEvent{Name: key})
}

func (p *player) key(keys ...fyne.KeyName) {
	for _, key := range keys {
		p.down(key)
		p.up(key)
	}
}

func (p *player) write(text string) {
	for _, r := range text {
		p.window.Canvas().Focused().TypedRune(r)
	}
}

// step presses an arrow until the focus moves, since it may first scroll.
func (p *player) step(arrow fyne.KeyName) {
	for i, from := 0, p.focus(); i < 12 && p.focus() == from; i++ {
		p.stage.Press(kit.Key(arrow))
	}
}

// routes explores the page, and returns the arrows that lead from the focus to each control.
func (p *player) routes(visit func()) map[string][]fyne.KeyName {
	origin := p.focus()
	routes := map[string][]fyne.KeyName{origin: nil}
	for queue := []string{origin}; len(queue) > 0; queue = queue[1:] {
		for _, arrow := range arrows {
			p.stage.Visit().SetFocus(queue[0])
			p.stage.Update()
			if t := p.stage.Placed(); t.Find(queue[0]) != nil && t.Find(queue[0]).Adjust != nil && (arrow == fyne.KeyLeft || arrow == fyne.KeyRight) {
				continue
			}
			p.step(arrow)
			if _, seen := routes[p.focus()]; !seen {
				routes[p.focus()] = append(slices.Clone(routes[queue[0]]), arrow)
				queue = append(queue, p.focus())
				visit()
			}
		}
	}
	p.stage.Visit().SetFocus(origin)
	p.stage.Update()
	return routes
}

// choose goes by arrows to the first control whose ID starts so, and presses Enter.
func (p *player) choose(prefix string) {
	p.t.Helper()
	var id string
	p.until("the control "+prefix, func() bool {
		ids := p.controls()
		i := slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(id, prefix) })
		if i >= 0 {
			id = ids[i]
		}
		return i >= 0
	})
	for _, arrow := range p.routes(func() {})[id] {
		p.step(arrow)
	}
	require.Equal(p.t, id, p.focus(), "arrows lead there")
	p.key(fyne.KeyReturn)
}

// fly hosts a run alone.
func fly(t *testing.T, dataDir string, args ...string) *player {
	p := start(t, dataDir, append([]string{"--host", "--name", "Ada", "--set", "pilot.invulnerable=true"}, args...)...)
	p.prefs.markControlsSeen()
	p.await("lobby")
	p.choose("go")
	p.await("run")
	return p
}

func (p *player) address() string { return fmt.Sprint("127.0.0.1:", p.port) }

// peer is another device, flown by the autopilot.
type peer struct {
	*station.Station
	address string
}

func peerOptions(t *testing.T, name string, c *content.Content) station.Options {
	return station.Options{Name: name, DataDir: t.TempDir(), Content: c, Discovery: loopback, Autopilot: true}
}

func keep(t *testing.T, node *station.Station, err error, address string) peer {
	require.NoError(t, err)
	t.Cleanup(func() {
		node.Leave(false)
		<-node.Done()
	})
	return peer{node, address}
}

func hostPeer(t *testing.T, name string, h station.HostOptions, sets ...string) peer {
	c, err := content.Load("", sets)
	require.NoError(t, err)
	h.Port = freePort(t)
	node, err := station.Host(peerOptions(t, name, c), h)
	return keep(t, node, err, fmt.Sprint("127.0.0.1:", h.Port))
}

func joinPeer(t *testing.T, name, address string, guest netplay.GuestOptions) peer {
	parsed, err := discovery.ParseAddress(address)
	require.NoError(t, err)
	guest.Ready = true
	node, err := station.Join(peerOptions(t, name, content.Default()), station.JoinOptions{Address: parsed, AdoptContent: true, GuestOptions: guest})
	return keep(t, node, err, address)
}

func (p peer) view() *station.View {
	var v station.View
	p.Read(&v)
	return &v
}

// listing returns a data folder whose home screen lists the hosts, with no broadcast.
func listing(t *testing.T, hosts ...peer) string {
	dir := t.TempDir()
	for _, h := range hosts {
		v := h.view()
		require.NoError(t, known.Remember(dir, known.Host{Name: v.Roster.Name, Address: h.address, Fingerprint: v.Roster.Seats[0].Device}))
	}
	return dir
}
