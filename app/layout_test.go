//go:build ci

package app

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

var shots = flag.String("shots", "", "write a picture of every screen into this `folder`")

var longestNames = [session.Seats]string{
	strings.Repeat("W", 64), strings.Repeat("客厅🎮家", 16), strings.Repeat("Zoë’s Mac 2.0 — ", 4)[:4*len("Zoë’s Mac 2.0 — ")-1] + "!", strings.Repeat("🚀", 64),
}

var windows = []struct {
	size fyne.Size
	tv   bool
}{
	{fyne.NewSize(390, 844), false}, {fyne.NewSize(390, 844), true}, {fyne.NewSize(844, 390), false}, {fyne.NewSize(3840, 2160), false},
	{fyne.NewSize(3840, 2160), true}, {fyne.NewSize(1280, 720), true}, {fyne.NewSize(1040, 640), false},
}

// inspect checks the screen in every window: all text stays inside the margins and apart, and
// arrows lead to every control and keep its focus ring in sight.
func (p *player) inspect(name string) {
	p.t.Helper()
	p.notices.passing = nil
	if p.room != nil && !p.room.showsChat(p.shown()) {
		p.room.freshChat = nil // like a toast, it floats over the page
	}
	p.stage.Update()
	if p.room != nil {
		p.room.guard = guard{}
	}
	for _, w := range windows {
		where := fmt.Sprintf("%s-%.0f-%s", name, w.size.Width, map[bool]string{true: "tv", false: "desk"}[w.tv])
		p.prefs.setTV(w.tv)
		p.window.Resize(w.size)
		p.stage.Update()
		p.checkText(where)
		if *shots != "" && w.size.Width < 2000 {
			p.showScene()
			savePicture(p.t, filepath.Join(*shots, where+".png"), p.window.Canvas().Capture())
		}
		if p.focus() == "" {
			continue
		}
		p.checkRing(where)
		routes := p.routes(func() {
			p.checkText(where)
			p.checkRing(where)
		})
		assert.Len(p.t, routes, len(p.controls()), "%s: arrows reach each of %q once", where, p.controls())
	}
}

func savePicture(t *testing.T, path string, picture image.Image) {
	file, err := os.Create(path)
	require.NoError(t, err)
	require.NoError(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture))
	require.NoError(t, file.Close())
}

func (p *player) checkText(where string) {
	width, margin := p.widget.Size().Width, float32(0)
	if p.prefs.tv {
		margin = width * kit.TVMargin
	}
	var boxes []image.Rectangle
	for _, o := range p.objects() {
		t, ok := o.(*canvas.Text)
		if !ok {
			continue
		}
		needs := t.MinSize().Width
		require.LessOrEqual(p.t, needs, t.Size().Width+1, "%s: %q fits its place", where, t.Text)
		left := t.Position().X + (t.Size().Width-needs)*float32(t.Alignment)/2
		require.True(p.t, left >= margin-1 && left+needs <= width-margin+1, "%s: %q is inside the margins", where, t.Text)
		middle := t.Position().Y + t.Size().Height/2
		box := image.Rect(int(left+1), int(middle-t.TextSize/2), int(left+needs), int(middle+t.TextSize/2))
		for _, other := range boxes {
			require.False(p.t, box.Overlaps(other), "%s: %q lies on other text", where, t.Text)
		}
		boxes = append(boxes, box)
	}
}

func (p *player) checkRing(where string) {
	rings := 0
	for _, o := range p.objects() {
		if r, ok := o.(*canvas.Rectangle); ok && r.StrokeColor == color.White {
			if r.Position().Y >= 0 && r.Position().Y+r.Size().Height <= p.widget.Size().Height {
				rings++
			}
		}
	}
	require.Equal(p.t, 1, rings, "%s: the focus on %q is in sight", where, p.focus())
}

// tour opens a screen by its button, inspects it, and leaves it by Escape.
func (p *player) tour(button, page string, inside ...func()) {
	p.t.Helper()
	from := p.stage.Page().ID
	p.choose(button)
	p.await(page)
	p.inspect(from + "." + page)
	for _, visit := range inside {
		visit()
	}
	p.key(fyne.KeyEscape)
	require.Equal(p.t, from, p.stage.Page().ID, "Escape goes back")
}

func TestHomeAndItsScreensFitEveryWindow(t *testing.T) {
	empty := startUnnamed(t, t.TempDir())
	empty.inspect("first-start")
	empty.tour("Host a game", "name")

	running := hostPeer(t, longestNames[1], station.HostOptions{Password: "secret", StartWith: 1}, "pilot.invulnerable=true", "enemy.speed_percent=120")
	dir := listing(t, running, hostPeer(t, longestNames[0], station.HostOptions{}))
	require.NoError(t, known.Remember(dir, known.Host{Name: longestNames[3], Address: fmt.Sprint("127.0.0.1:", freePort(t))}))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "settings.toml"), []byte("format = 1\ntv = maybe"), 0o600))
	_, err := profile.Open(dir).Bank("run", 180)
	require.NoError(t, err)
	p := start(t, dir, "--name", longestNames[2])
	p.until("both hosts", func() bool { return len(p.hosts.rows) == 2 })
	p.inspect("problem")
	p.choose("Dismiss")
	p.hosts.browser.Close() // the rows stay as they are
	p.hosts.browser = nil
	p.hosts.rows = append(p.hosts.rows, hostRow{Host: discovery.Host{
		Label: "Den TV", Addr: netip.MustParseAddrPort("127.0.0.1:9"), Problem: "It is announced, but UDP port 7777 does not answer. Allow it in that device's firewall.",
	}})
	p.inspect("home")

	p.tour("Shop", "shop")
	p.tour("Controls", "controls")
	p.tour("Can't see the game?", "doctor")
	p.tour("Settings", "settings", func() {
		p.tour("Name", "name", func() {
			p.choose("Keyboard")
			p.inspect("letters")
		})
		p.tour("Internet play", "relay")
		p.tour("Gamepads", "gamepads")
		p.tour("Keys", "keys", func() { p.tour("Dash", "bind") })
	})
	p.tour("address", "address")

	p.joiner.joinTyped(running.address, netplay.GuestOptions{})
	p.stage.Update()
	p.inspect("connecting")
	for range 2 {
		p.until("a refusal", func() bool { return p.room == nil })
		if p.inspect(p.stage.Page().ID); p.stage.Page().ID == "password" {
			p.write("secret")
		}
		p.key(fyne.KeyReturn)
		p.frame(time.Now())
	}
	p.await("run")
}

func TestLobbyAndItsScreensFitEveryWindow(t *testing.T) {
	p := start(t, t.TempDir(), "--host", "--name", longestNames[0])
	p.await("lobby")
	p.inspect("hosting")
	for _, name := range longestNames[1:] {
		guest := joinPeer(t, name, p.address(), netplay.GuestOptions{})
		p.until("a seat", func() bool { return guest.view().Phase == netplay.InLobby })
		require.NoError(t, guest.Say(strings.Repeat("So long a line. ", 31)))
		require.NoError(t, guest.Say("Hello"))
	}
	p.until("the chat", func() bool { return len(p.room.view.Chat) == 6 })
	p.tour("Hull", "hull")
	p.tour("Arena", "arena")
	p.tour("history", "chat")
	p.tour("Room options", "room", func() { p.tour("kick", "kick") })
	p.tour("Leave", "leave")

	view := &p.room.view
	view.Addresses = []discovery.OwnAddress{
		{Addr: netip.MustParseAddrPort("192.168.178.123:7777"), Interface: "eth0"},
		{Addr: netip.MustParseAddrPort("172.17.0.1:7777"), Interface: "docker0"},
		{Addr: netip.MustParseAddrPort("[fd12:3456:789a:bcde:1234:5678:9abc:def0]:7777"), Interface: "wlp0s20f3"},
	}
	p.inspect("lobby")
	view.Page = station.Page{URL: "http://192.168.178.123:7777/", Link: "http://192.168.178.123:7777/#" + strings.Repeat("f", 32)}
	view.Relay = station.RoomCode{Code: "K7QXM", Link: "https://relay.example/#K7QXM"}
	p.inspect("room-code")
	view.Addresses, view.Page, view.Relay = nil, station.Page{}, station.RoomCode{}
	p.inspect("no-network")
	view.Hosting, view.Seat, view.Host.Address = false, 2, "192.168.178.123:7777"
	p.inspect("guest")
	view.Roster.Name = "Den TV"
	p.inspect("guest-of-den")
	view.Seat = session.NoSeat
	p.inspect("spectator-lobby")
}

// scripted plays a run of four with those names until it comes to a moment.
func scripted(t *testing.T, names [session.Seats]string, moment func(*game.Sim) bool) *game.Sim {
	c, err := content.Load("", []string{"run.portal_second=100", "run.portal_open_seconds=1"})
	require.NoError(t, err)
	script, err := game.NewScript(c, 7, session.Seats, game.NormalRun)
	require.NoError(t, err)
	for seat, p := range script.Start.Pilots {
		if p != nil {
			p.Name = names[seat]
		}
	}
	sim, err := game.New(script.Sim.Content(), script.Start)
	require.NoError(t, err)
	for !moment(sim) {
		require.Equal(t, session.Running, sim.Status().End)
		sim.Apply(script.Next())
	}
	return sim
}

func TestRunAndItsScreensFitEveryWindow(t *testing.T) {
	dir := t.TempDir()
	p := fly(t, dir, "--name", longestNames[0])
	guest := joinPeer(t, longestNames[1], p.address(), netplay.GuestOptions{})
	p.until("a late pilot", func() bool { return guest.view().Phase == netplay.Flying })
	require.NoError(t, guest.Request(session.Command{Kind: session.KindPause}))
	p.await("pause")
	p.pass(choiceGrace)
	for range pausedLines {
		require.NoError(t, guest.Say(strings.Repeat("So long a line. ", 8)))
	}
	p.until("the chat", func() bool { return len(p.room.view.Chat) == pausedLines })
	p.inspect("pause")
	p.room.promptForChat()
	p.inspect("phrases")
	p.nav.back()
	p.choose("Save the run")
	p.see("Saved.")
	p.tour("Drone Bay", "drone-bay")
	p.tour("Change the run", "tuning", func() {
		p.tour("Advanced", "advanced", func() { p.tour("Pilot", "patch", func() { p.tour("pilot.magnet_range", "number") }) })
	})
	p.tour("Room options", "room")
	p.tour("Leave", "leave")
	p.nav.open(cheatsScreen{p.nav, p.room})
	p.inspect("cheats")
	p.nav.back()

	// The moments that are slow to come about are set up in the view, until the next frame.
	view := &p.room.view
	p.room.run.paused, p.room.run.hints, p.prefs.Overlay = false, true, true
	view.Last.Pause = 0
	view.Sim.CopyFrom(scripted(t, longestNames, func(s *game.Sim) bool { return s.Clock() > 4000 && len(s.Choosing()) == 0 }))
	p.room.hearChat(netplay.Chat{Seat: 1, From: longestNames[1], Text: "Over here!"})
	view.Hosting, view.Quiet = false, time.Second
	p.inspect("run")
	p.stage.Press(kit.Key(p.prefs.Keys.Chat))
	p.inspect("say")
	p.nav.back()
	view.Searching, view.CanTakeOver, view.Lost = true, true, netplay.LostHost
	p.inspect("reconnecting")
	view.Lost, view.RelayName = netplay.LostRelay, "relay.a-rather-long-name.workers.example"
	p.inspect("no-relay")
	view.Lost, view.CanTakeOver, view.Merging = netplay.NothingLost, false, true
	p.inspect("merging")
	view.Merging = false
	view.Searching, view.Hosting, view.Quiet, p.room.run.hints = false, true, 0, false
	view.Sim.CopyFrom(scripted(t, longestNames, func(s *game.Sim) bool {
		_, offered := s.Offer(0)
		return offered && s.Clock() > 2000
	}))
	view.Last.Pause = session.PausedByGame
	p.inspect("level-up")
	require.Equal(t, "level-up", p.stage.Page().ID)
	p.stage.Press(kit.Key(p.prefs.Keys.Chat))
	p.inspect("say-at-level-up")
	p.nav.back()
	view.Seat = session.NoSeat
	p.inspect("watching")
	view.Seat = 0
	view.Sim.CopyFrom(scripted(t, longestNames, func(s *game.Sim) bool { return s.Portal().Stage == game.PortalChoosing }))
	p.inspect("portal")
	view.Syncing, view.Progress, p.nav.base = true, 0.4, loading
	p.inspect("loading")
	view.Result = &station.Ended{Ended: netplay.Ended{End: session.GameOver}}
	p.results, p.nav.base = newResults(view, standing{}), atResults
	p.inspect("results")

	p.room.leave()
	p.await("home")
	require.NoError(t, os.WriteFile(filepath.Join(recordings.Dir(dir), longestNames[0]+filepath.Ext(recordings.AutomaticPath(dir, p.now))), []byte("junk"), 0o600))
	p.tour("Saved runs", "saves")
	p.choose("Replays")
	p.see("Cut short")
	p.inspect("replays")
	p.tour(filepath.Join(recordings.Dir(dir), "auto"), "replay")
}
