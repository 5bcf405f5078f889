//go:build unix

package browser

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

var (
	bigScreen     = device{"big", 1920, 1080, 0.5, false}
	smallScreens  = []device{{"laptop", 1280, 640, 0.5, false}, {"projector", 1024, 768, 0.5, false}}
	partyPhones   = []device{{"upright", 360, 740, 0.5, true}, {"sideways", 740, 360, 0.5, true}}
	partyNames    = []string{"Ada", "Grace", "Zoë", "Maximilian", "Kim"}
	partySettings = []string{
		"--set", "pilot.invulnerable=true", "--set", "enemy.gold_percent=100", "--set", "wave.first_per_minute=600",
		"--set", "spawn.enemy_distance=300", "--set", "pilot.magnet_range=2000", "--set", "level.first_experience=100000",
	}
)

func (p *page) reads(text string) {
	p.t.Helper()
	p.until(`document.body.innerText.includes(%q)`, text)
}

// misfits lists the texts that are off the screen, cut by their card, or smaller than that many pixels. Those
// with an ellipsis may be cut at their end, and a scrolling page goes on below.
const misfits = `[...document.querySelectorAll("h1, h2, h3, p, strong, li:not(.chat *), .chat:not(:empty), .title > *, img")].filter(node => {
	const box = node.getBoundingClientRect(), card = (node.closest(".room, main > section") ?? node).getBoundingClientRect();
	const scrolls = %t, past = (edge, limit) => edge > limit + 1;
	return node.checkVisibility() && (box.height < 5 || parseFloat(getComputedStyle(node).fontSize) < %d ||
		past(box.right, Math.min(card.right, document.documentElement.clientWidth)) || past(box.bottom, card.bottom) ||
		!scrolls && past(box.bottom, innerHeight) || node.id == "address" && node.scrollWidth > node.clientWidth);
}).map(node => node.outerHTML.slice(0, 90))`

// fitsEverywhere ends on the big screen.
func (p *page) fitsEverywhere(scene string) {
	p.t.Helper()
	for _, d := range slices.Concat(partyPhones, smallScreens, []device{bigScreen}) {
		smallest := 10
		if d.touch {
			smallest = 14
		} else if d == bigScreen {
			smallest = 20
		}
		p.become(d)
		if os.Getenv("SCREENSHOTS") != "" {
			p.sharply("party-" + scene + "-" + d.name)
		}
		assert.Empty(p.t, p.eval(misfits, d.touch, smallest), "%s on %s", scene, d.name)
	}
}

// sharply is a screenshot with all its pixels.
func (p *page) sharply(name string) []byte {
	d := p.device
	defer p.become(d)
	d.density = 1
	p.become(d)
	p.frames()
	return p.screenshot(name)
}

func (p *page) scan() string {
	p.until(`document.getElementById("qr").naturalWidth`)
	scanner := exec.Command("zbarimg", "--quiet", "--raw", "--nodbus", "png:-")
	scanner.Stdin = bytes.NewReader(p.sharply("party-scan"))
	link, _ := scanner.Output()
	return strings.TrimSpace(string(link))
}

// firstShip finds a pixel in the first seat's colour in the live view.
const firstShip = `(c => new Uint32Array(c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer).indexOf(0xffffdc3c))(
	document.querySelector("#leading canvas"))`

// party is a server with a long name and address, and its page. It is for a test that runs Isolated.
type party struct {
	*page
	t         *testing.T
	dir, link string
}

const partyHost = "the-big-tower-under-the-stairs.friday-night.example.org"

// newParty has five crews with that much gold behind it.
func newParty(t *testing.T, gold int32) *party {
	p := &party{page: newPage(t, bigScreen), t: t, dir: t.TempDir()}
	serve := slices.Concat([]string{"serve", "--http", ":8080", "--name", "Friday Night LAN Party", "--host", partyHost}, partySettings)
	earlier := p.cli(serve...)
	earlier.Await("listening")
	require.Zero(t, earlier.Stop())
	db, err := store.Open(filepath.Join(p.dir, "server.db"), store.Existing)
	require.NoError(t, err)
	defer db.Close()
	servers, err := db.Servers(t.Context())
	require.NoError(t, err)
	results := store.NewWriter(db, servers[0].ID, slog.New(slog.DiscardHandler))
	for _, name := range partyNames {
		results.Result(store.Result{Run: name, Ended: time.Now(), Ticks: 36000, Gold: gold, Pilots: store.Scores{{Name: name}, {Name: "Lou"}}})
	}
	require.NoError(t, results.Close(t.Context()))
	p.link = p.cli(serve...).Await("listening").Text("link")
	return p
}

func (p *party) show() { p.call(nil, "Page.navigate", object{"url": "http://127.0.0.1:8080/"}) }

func (p *party) cli(args ...string) *lantest.Process {
	return lantest.Start(p.t, exec.Command(lantest.CLI(p.t), append(args, "--json", "--interface", "lo", "--data-dir", p.dir)...))
}

func (p *party) join(name string, more int, guest netplay.GuestOptions) *room {
	o, j := options(p.t, name, ""), station.JoinOptions{AdoptContent: true, GuestOptions: guest}
	o.Autopilot, o.MorePilots = true, more
	require.NoError(p.t, j.Aim(&o, "127.0.0.1"))
	node, err := station.Join(o, j)
	r := keep(p.t, node, err)
	r.await("a room", func() bool { return r.view.Roster.ID != 0 })
	return r
}

func TestTheBigScreenWithOneRun(t *testing.T) {
	if !isolated(t, "chromium", "zbarimg") {
		return
	}
	p := newParty(t, 1)
	p.show()
	p.reads("example.org:7777")
	assert.Equal(t, p.link, p.scan())
	require.Zero(t, p.cli("admin", "say", "Pizza is here").Wait())
	p.until(`document.getElementById("banner").innerText == "Pizza is here"`)
	p.fitsEverywhere("empty")

	const name, line = `<img src=x onerror="document.title='hacked'">`, `</li><script>document.title='hacked'</script> &amp; hello`
	ann := p.join(name, 2, netplay.GuestOptions{Ready: true})
	require.NoError(t, ann.Say(line))
	for _, text := range []string{name, line, "3 of 100 players", " ms", "wave 1"} {
		p.reads(text)
	}
	assert.Equal(t, "Dark Cosmos", p.eval("document.title"))
	p.until("(window.places ??= new Set()).add(%s).size > 3", firstShip)
	assert.Greater(t, p.eval(`(c => c.clientWidth * c.clientHeight / innerWidth / innerHeight)(document.querySelector("#leading canvas"))`), 0.4)
	p.fitsEverywhere("one")

	p.until(`parseInt(document.querySelector("#leading .phase").innerText) > 1`)
	ann.Leave(false)
	p.until(`document.querySelector("#best ol").innerText.includes(%q)`, name[:20])
}

func TestTheBigScreenWith25Rooms(t *testing.T) {
	if !isolated(t, "chromium", "zbarimg") {
		return
	}
	p := newParty(t, 12345)
	require.NoError(t, p.join("Bob", 0, netplay.GuestOptions{Open: "<i>Bob's</i>", Password: "sesame"}).Say("a secret plan"))
	for i := range 23 {
		p.join(partyNames[i%5], 3, netplay.GuestOptions{Ready: i%8 == 0})
		if i == 2 || i == 9 && os.Getenv("SCREENSHOTS") != "" {
			p.show()
			p.reads("In the lead")
			p.fitsEverywhere(fmt.Sprint(i + 3))
			p.call(nil, "Page.navigate", object{"url": "about:blank"})
		}
	}
	for range 40 {
		watcher, err := http.Get("http://127.0.0.1:8080/snapshots?brief")
		require.NoError(t, err)
		t.Cleanup(func() { _ = watcher.Body.Close() })
	}
	long := strings.Repeat("The final starts at midnight, on the big screen. ", 3) + "Bring a chair, and something to drink."
	require.Zero(t, p.cli("admin", "say", long).Wait())
	p.show()
	p.until(`document.querySelectorAll(".room").length == 24`)
	p.reads(long)
	assert.Equal(t, 25.0, p.eval(`new Set([...document.querySelectorAll(".title")].map(title => title.innerText)).size`))
	assert.Equal(t, false, p.eval(`[...document.querySelectorAll(".title > *")].some(
		part => part.innerText.startsWith("Room") && part.scrollWidth > part.clientWidth)`))
	assert.Equal(t, false, p.eval(`/secret plan|The final/.test(document.querySelector("main").textContent)`))
	assert.Equal(t, 0.0, p.eval(`document.querySelectorAll("img:not(#qr), i, main script").length`))
	p.fitsEverywhere("25")
}

func TestTheBigScreenSaysWhenItsServerIsLost(t *testing.T) {
	lan, p := onALAN(t, 2)
	p.become(smallScreens[0])
	box := lan.Node(1)
	serve := func() *lantest.Process {
		server := box.CLI(append(partySettings, "serve", "--http", ":8080", "--max-clients", "2", "--seed", "5")...)
		server.Await("listening")
		return server
	}
	server := serve()
	p.call(nil, "Page.navigate", object{"url": "http://10.77.0.1:8080/"})
	lostWithin5s := func(lose func()) {
		t.Helper()
		p.until(`!document.querySelector("main").hidden && document.getElementById("lost").hidden`)
		lose()
		lost := time.Now()
		p.reads("The server does not answer")
		assert.Less(t, time.Since(lost), 5*time.Second)
	}
	gone := box.CLI("join", "127.0.0.1", "--adopt", "--name", "Ann", "--open", "Attic")
	p.until(`parseInt(document.querySelector("#leading .phase").innerText) > 0`)
	require.Zero(t, gone.Stop())
	p.until(`document.querySelector("#best ol").innerText.includes("Ann")`)
	sofa := box.CLI("join", "127.0.0.1", "--adopt", "--name", "Bob", "--local-pilots", "2")
	p.reads("Full: 2 of 2 players")
	sofa.Kill()

	lostWithin5s(func() { server.Signal(syscall.SIGSTOP) })
	p.screenshot("party-frozen")
	server.Signal(syscall.SIGCONT)
	lostWithin5s(func() {
		box.Sh("nft add table inet cut; nft add chain inet cut out '{ type filter hook output priority 0; policy drop; }'")
	})
	box.Sh("nft delete table inet cut")
	p.reads("Full: 2 of 2 players, with 2 kept seats")
	lostWithin5s(func() { server.Kill() })
	serve()
	p.until(`document.getElementById("lost").hidden`)
	p.until(`document.querySelector("#best ol").innerText.includes("Ann")`)
}
