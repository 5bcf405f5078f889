//go:build unix

package browser

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/discovery"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/testkit/workerd"
	"darkcosmos/session"
)

const root = "../.."

var built = sync.OnceValue(func() error { return buildRelay(root) })

func buildRelay(tree string) error {
	if out, err := exec.Command("make", "-C", tree, "-f", "relay/relay.mk", "relay-build").CombinedOutput(); err != nil {
		return fmt.Errorf("make relay-build: %w\n%s", err, out)
	}
	return nil
}

// isolated builds the page, and is then lantest.Isolated.
func isolated(t *testing.T, programs ...string) bool {
	t.Helper()
	if os.Getenv("LANTEST_ISOLATED") == "" {
		lantest.Need(t, append(programs, "make", "node", "npm")...)
		require.NoError(t, built())
	}
	return lantest.Isolated(t)
}

// newRelay returns the address of a relay's page.
func newRelay(t testing.TB) string {
	relay := workerd.Relay{Root: root, Command: exec.Command, Address: "127.0.0.1:0"}
	relay.Serve(t, "workerd.capnp", "--experimental", "--directory-path", "state="+t.TempDir())
	return "http://" + relay.Address
}

// room is a native device in the test's own process, which shows what a browser has sent.
type room struct {
	*station.Station
	t    *testing.T
	view station.View
	link string
}

// guest is the seat of the first to join.
const guest = 1

func options(t *testing.T, name, relay string) station.Options {
	server, err := station.ParseRelay(relay, []string{"lo"})
	require.NoError(t, err)
	return station.Options{
		Name: name, DataDir: t.TempDir(), Content: content.Default(), Relay: server,
		Discovery: discovery.Config{Interfaces: []string{"lo"}},
	}
}

func keep(t *testing.T, node *station.Station, err error) *room {
	require.NoError(t, err)
	t.Cleanup(func() {
		node.Leave(false)
		<-node.Done()
	})
	return &room{Station: node, t: t}
}

// newRoom is joined through a relay, or without one by its own page.
func newRoom(t *testing.T, relay string, h station.HostOptions) *room {
	node, err := station.Host(options(t, "Den", relay), h)
	r := keep(t, node, err)
	r.await("a link", func() bool {
		r.link = r.view.Relay.Link
		if relay == "" {
			r.link = r.view.Page.Link
		}
		return r.link != ""
	})
	return r
}

// newRun is a room in flight, where nothing happens unasked, and a page that has joined it.
func newRun(t *testing.T, d device, scripts ...string) (*room, *page) {
	r, p := newRoom(t, "", station.HostOptions{}), newPage(t, d)
	r.start()
	for _, script := range scripts {
		p.before(script)
	}
	p.arrive(r.link, "Ada")
	p.at("run")
	r.await("the ship", func() bool { return r.ship().Present })
	return r, p
}

func (r *room) start() {
	require.NoError(r.t, r.Start())
	r.await("the run", func() bool { return r.view.Roster.Running && r.view.Sim.Status().Tick > 0 })
	r.patch("pilot.invulnerable", 1)
	r.patch("wave.first_per_minute", 0)
	r.patch("wave.more_per_minute", 0)
	r.patch("wave.rush", 0)
	r.patch("run.choice_seconds", 60)
	r.patch("level.first_experience", 10_000)
	r.patch("dash.recharge_ticks", 30)
	r.patch("decoy.recharge_ticks", 30)
	r.patch("decoy.ticks", 20)
}

func (r *room) patch(key string, value int32) {
	r.t.Helper()
	r.request(game.Patch(key, value))
}

// request waits its turn, since only a few may be under way.
func (r *room) request(c session.Command) {
	r.t.Helper()
	r.await("a request to be taken", func() bool { return r.Request(c) == nil })
}

func (r *room) await(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(lantest.Patience); ; time.Sleep(5 * time.Millisecond) {
		r.Read(&r.view)
		if holds() {
			return
		}
		require.True(r.t, time.Now().Before(deadline), "waited for %s, with the input %+v", what, r.input())
	}
}

func (r *room) ship() game.Pilot     { return r.view.Sim.Pilot(guest) }
func (r *room) input() session.Input { return r.view.Last.Inputs[guest] }

// The directions of session.Input.
const east, south, west, north = 0, 64, 128, 192

func (r *room) awaitFlight(way uint8) {
	r.t.Helper()
	r.await(fmt.Sprint("flight towards ", way), func() bool { return r.input().Moving && r.input().Move == way })
}

func (r *room) awaitRest() {
	r.t.Helper()
	r.await("rest", func() bool { return !r.input().Moving })
}

// dashes, dropsDecoy and sendsDrones check that a press does so.
func (r *room) dashes(press func()) {
	r.t.Helper()
	r.uses("dash", press, func(p game.Pilot) int32 { return p.DashPercent })
}

func (r *room) dropsDecoy(press func()) {
	r.t.Helper()
	r.uses("decoy", press, func(p game.Pilot) int32 { return p.DecoyPercent })
}

func (r *room) sendsDrones(press func()) {
	r.t.Helper()
	require.False(r.t, r.view.Sim.DroneBay(guest).Deployed)
	press()
	r.await("drones", func() bool { return r.view.Sim.DroneBay(guest).Deployed })
}

// uses looks on while the press is made, since a busy browser may answer only once the ability has recharged.
func (r *room) uses(ability string, press func(), charge func(game.Pilot) int32) {
	r.t.Helper()
	r.await("a charged "+ability, func() bool { return charge(r.ship()) == 100 })
	seen := make(chan bool, 1)
	go func() {
		defer close(seen)
		var view station.View
		for deadline := time.Now().Add(lantest.Patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			r.Read(&view)
			if charge(view.Sim.Pilot(guest)) < 100 {
				seen <- true
				return
			}
		}
	}()
	press()
	require.True(r.t, <-seen, "waited for a %s", ability)
}

// levelUp lets enemies come until the crew has a choice, which the host makes at once.
func (r *room) levelUp() {
	r.t.Helper()
	r.patch("spawn.enemy_distance", 200)
	r.patch("pilot.magnet_range", 1000)
	r.patch("level.first_experience", 1)
	r.patch("wave.first_per_minute", 300)
	var offer game.Offer
	r.await("a level-up", func() (open bool) {
		offer, open = r.view.Sim.Offer(0)
		return open
	})
	r.patch("wave.first_per_minute", 0)
	r.patch("level.first_experience", 10_000)
	r.request(game.Pick(0, offer.Roll, 0))
}

func (r *room) awaitChat(text string) {
	r.t.Helper()
	r.await("the line "+text, func() bool { return len(r.view.Chat) > 0 && r.view.Chat[len(r.view.Chat)-1].Text == text })
}
