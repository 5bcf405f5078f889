package station

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

var (
	chaosFrom  = flag.Uint64("chaos.from", 1, "first seed of TestChaos")
	chaosSeeds = flag.Uint64("chaos.seeds", 100, "number of seeds of TestChaos")
)

// healWithin is how long after the last fault a run may still be split.
const healWithin = 5 * time.Second

// TestChaos mixes every mishap at random. A subtest's name is its seed, which repeats it.
func TestChaos(t *testing.T) {
	t.Parallel()
	for seed := *chaosFrom; seed < *chaosFrom+*chaosSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("repeat with: go test ./internal/station -run TestChaos -chaos.from %d -chaos.seeds 1", seed)
				}
			})
			runChaos(t, seed)
		})
	}
}

func TestChaosRepeats(t *testing.T) {
	for _, seed := range []uint64{3, 6} {
		require.Equal(t, runChaos(t, seed).transcript(), runChaos(t, seed).transcript())
	}
}

type chaos struct {
	*world
	nudged map[*device]bool
	// faultsEnd is when the faults so far will all be over, if heal is called. A crash or a new address
	// cannot be told from a short outage, and so lasts until the silence that it causes has timed out.
	faultsEnd time.Duration
	faulty    bool
	// slept means that a device was frozen meanwhile, and begins to time out only on waking.
	slept bool
	// mustNotSplit is true from a host's quitting in good weather until the next mishap.
	mustNotSplit bool
	shown        map[*device]*goldShown
	// sofas gives devices further pilots, who come, rest and go, and lets a host be only a screen.
	sofas bool
}

// goldShown is the most that a device's game has held, and what that was when it last had to bank.
type goldShown struct {
	most, due, next int32
	frames          int
}

func runChaos(t *testing.T, seed uint64) *world {
	links := []transport.Link{lan, wifi, wan, nasty}
	w := newWorld(t, seed, links[seed%4], "level.first_experience=1", "enemy.gold_percent=100", "spawn.enemy_distance=200")
	c := &chaos{world: w, nudged: map[*device]bool{}, shown: map[*device]*goldShown{}}
	w.useRelay, w.firewalls, w.discovery = seed/4%2 == 1, seed/8%2 == 1, seed/16%4 != 0
	w.afterBeat, c.sofas = c.watch, seed%3 == 0

	guests := 1 + c.random.IntN(3)
	brought := c.shareSeats(guests)
	host := c.host(netplay.RoomOptions{StartWith: sum(brought), OnHostLoss: netplay.TakeOverOnLoss}, sofa(brought[0]))
	c.run(time.Second)
	for i := range guests {
		d := c.arrive(string(rune('a'+i)), host, netplay.GuestOptions{OnHostLoss: c.policy(3)}, sofa(brought[1+i]))
		c.until(10*time.Second, "a guest is seated", has[netplay.Seated](d))
	}
	c.until(10*time.Second, "the run starts", has[netplay.Started](c.devices...))
	for range 12 {
		// Short gaps land one mishap inside another, and long ones let timeouts strike.
		longest := []time.Duration{100 * time.Millisecond, time.Second, 9 * time.Second}[c.random.IntN(3)]
		c.run(time.Duration(c.random.Int64N(int64(longest))))
		c.shuffleSofa()
		c.mishap()
	}
	c.calm()
	c.check()
	return w
}

// shareSeats says how many pilots the host and each guest bring.
func (c *chaos) shareSeats(guests int) []int {
	brought := slices.Repeat([]int{1}, 1+guests)
	if !c.sofas {
		return brought
	}
	brought[0] = c.random.IntN(2)
	for range c.random.IntN(1 + session.Seats - sum(brought)) {
		brought[c.random.IntN(len(brought))]++
	}
	return brought
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// shuffleSofa has somebody pick up a gamepad, drop it or leave. A device may refuse, as one that is joining does.
func (c *chaos) shuffleSofa() {
	if !c.sofas {
		return
	}
	d := c.pick(func(d *device) bool { return alive(d) && !d.frozen })
	place := c.random.IntN(session.Seats)
	switch kind := c.random.IntN(5); {
	case d == nil:
	case kind <= 1 && (c.findsNewcomers() || d.Status().Seat != session.NoSeat):
		_ = d.AddPilotAt(place, session.Pilot{Name: fmt.Sprint("pad ", place)})
	case kind == 2 && d.Status().Places().Set().Len() > 1:
		_ = d.RemovePilot(place)
	case kind >= 3:
		_ = d.RestPilot(place, !d.Status().Locals[place].Resting)
	}
}

func (c *chaos) policy(among int) netplay.HostLoss {
	return []netplay.HostLoss{
		netplay.TakeOverOnLoss, netplay.TakeOverOnLoss, netplay.TakeOverIfConfirmed, netplay.RetryOnLoss, netplay.EndOnLoss,
	}[c.random.IntN(among)]
}

// arrive joins by the LAN, or from another network by the relay.
func (c *chaos) arrive(name string, host *device, options netplay.GuestOptions, adjust ...func(*device)) *device {
	if c.useRelay && host.code() != "" && (host.remote || c.random.IntN(3) == 0) {
		adjust = append(adjust, remote)
	}
	return c.join(name, host, options, adjust...)
}

func (c *chaos) pick(wanted func(*device) bool) *device {
	choices := c.those(wanted)
	if len(choices) == 0 {
		return nil
	}
	return choices[c.random.IntN(len(choices))]
}

func (w *world) those(wanted func(*device) bool) []*device {
	return slices.DeleteFunc(slices.Clone(w.devices), func(d *device) bool { return !wanted(d) })
}

func alive(d *device) bool   { return !d.dead && !d.gone() }
func hosting(d *device) bool { return alive(d) && d.room() != nil }

// off is a device that has been a pilot, and on which no copy of the app runs.
func (c *chaos) off(d *device) bool {
	running := slices.ContainsFunc(c.devices, func(o *device) bool { return alive(o) && o.Fingerprint == d.Fingerprint })
	return !running && len(all[netplay.Seated](d)) > 0 && last[netplay.Seated](d).Seat != session.NoSeat
}

func (c *chaos) mishap() {
	d, other, host := c.pick(alive), c.pick(alive), c.pick(hosting)
	settled := !c.faulty && c.net.Now >= c.faultsEnd && c.united()
	c.mustNotSplit = false
	switch kind := c.random.IntN(26); {
	case d == nil:
	case kind <= 2 && host != nil:
		c.arrive("late", host, netplay.GuestOptions{OnHostLoss: c.policy(5), Spectate: kind == 2 || !c.findsNewcomers()})
	case kind <= 4 && host != nil && c.findsNewcomers():
		c.comeBack(host)
	case kind == 5:
		c.resume()
	case kind == 6 && !d.frozen:
		d.Leave(true)
		c.unnoticed(!settled)
	case kind <= 8 && host != nil && !host.frozen:
		c.quit(host, settled)
	case kind == 9, kind == 10 && host == nil:
		d.kill()
		c.unnoticed(true)
	case kind == 10:
		host.kill()
		c.unnoticed(true)
	case kind == 11 && c.discovery && !d.frozen:
		d.move()
		c.unnoticed(true)
	case kind == 25 && d.Status().CanTakeOver && !d.frozen:
		require.NoError(c.t, d.TakeOver())
		c.faultsEnd = max(c.faultsEnd, c.net.Now)
	case kind == 12:
		_ = d.Request([]session.Command{pause, resume}[c.random.IntN(2)])
	case kind == 13 && d.room() == nil && d.inRun():
		c.nudged[d] = true
		d.Sim.Nudge()
	case kind >= 14 && kind <= 21:
		c.faulty = true
		c.breakSomething(kind-14, d, other)
	default:
		c.heal()
	}
	c.log("mishap")
}

// findsNewcomers is false where nothing could lead a device to a host that came while it was away.
func (c *chaos) findsNewcomers() bool { return c.discovery || !c.firewalls }

func (c *chaos) breakSomething(kind int, d, other *device) {
	switch kind {
	case 0: // it may or may not know
		d.isolated, d.offline = true, c.random.IntN(2) == 0
	case 1:
		d.cut(other, true)
	case 2: // one way only
		d.deaf = append(d.deaf, other)
	case 3:
		d.frozen, c.slept = true, c.slept || c.net.Now < c.faultsEnd
	case 4: // a closed lid also stops the clock
		d.frozen, d.isolated, d.asleep, c.slept = true, true, true, c.slept || c.net.Now < c.faultsEnd
	case 5, 6: // into two parts, or three
		var parts [3][]*device
		for _, each := range c.those(alive) {
			part := c.random.IntN(kind - 3)
			for _, apart := range slices.Concat(parts[(part+1)%3], parts[(part+2)%3]) {
				each.cut(apart, true)
			}
			parts[part], each.noInternet = append(parts[part], each), part > 0
		}
	default:
		d.noInternet, c.relayDown = true, c.random.IntN(2) == 0
	}
}

// unnoticed notes a mishap that others may learn of only by a timeout.
func (c *chaos) unnoticed(maybe bool) {
	if maybe {
		c.faultsEnd, c.slept = c.net.Now+lobby.SilenceTimeout, c.slept || c.pick(func(d *device) bool { return alive(d) && d.frozen }) != nil
	}
}

// quit has a host leave, perhaps while a pilot on the LAN stalls.
func (c *chaos) quit(host *device, settled bool) {
	staller := c.pick(func(d *device) bool { return alive(d) && d != host && !d.remote && d.code() != d.Status().Host.Address })
	stalls := settled && staller != nil && c.random.IntN(2) == 0
	if stalls {
		staller.frozen = true
	}
	host.Leave(true)
	c.mustNotSplit = settled
	c.unnoticed(!settled)
	if stalls {
		c.run(time.Duration(c.random.Int64N(int64(2 * time.Second))))
		staller.frozen = false
	}
}

// comeBack starts the app again on a pilot's device, and joins in one of the ways that people do.
func (c *chaos) comeBack(host *device) {
	before := c.pick(c.off)
	if before == nil || host.remote && host.code() == "" {
		return
	}
	options := netplay.GuestOptions{OnHostLoss: c.policy(5)}
	if way := c.random.IntN(3); way > 0 {
		options.Rejoin, options.Tickets = way == 2, before.tickets()
	}
	c.arrive(before.Pilot.Name, host, options, sameDevice(before), sofa(1+len(before.Others)))
}

// resume has a device press Continue, whether or not the run goes on elsewhere.
func (c *chaos) resume() {
	before := c.pick(func(d *device) bool { return c.off(d) && len(all[Autosaved](d)) > 0 && !d.remote })
	if before == nil || !c.discovery {
		return
	}
	options := netplay.RoomOptions{Resume: Resumable(last[Autosaved](before).Run), Tickets: before.tickets(), StartWith: c.random.IntN(2)}
	options.OnHostLoss = netplay.TakeOverOnLoss
	c.host(options, sameDevice(before), func(d *device) { d.Pilot = before.Pilot })
	c.faultsEnd = max(c.faultsEnd, c.net.Now)
}

func (c *chaos) heal() {
	for _, d := range c.devices {
		d.frozen, d.asleep, d.isolated, d.offline, d.noInternet, d.deaf = false, false, false, false, false, nil
	}
	if c.faulty {
		c.faultsEnd = max(c.faultsEnd, c.net.Now)
	}
	c.unnoticed(c.slept)
	c.faulty, c.slept, c.relayDown = false, false, false
}

// united reports whether there is one host, and every other device in the run is with it.
func (w *world) united() bool {
	hosts := w.those(hosting)
	return len(hosts) == 1 && !slices.ContainsFunc(w.those(alive), func(d *device) bool {
		s := d.Status()
		return d != hosts[0] && s.Phase != netplay.Connecting &&
			(s.Searching || s.Host.Fingerprint != hosts[0].Fingerprint || s.Quiet >= time.Second)
	})
}
