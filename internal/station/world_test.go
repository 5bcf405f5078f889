package station

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/testkit/relaytest"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/session/replay"
	"darkcosmos/transport"
)

var (
	lan   = transport.Link{Delay: time.Millisecond}
	wifi  = transport.Link{Delay: 5 * time.Millisecond, Jitter: 3 * time.Millisecond, Loss: 0.05}
	wan   = transport.Link{Delay: 74 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.02}
	awful = transport.Link{Delay: 74 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.10}
	nasty = transport.Link{Delay: 40 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.10, Reorder: 0.10}
)

// world is a network of devices in virtual time.
type world struct {
	t       testing.TB
	net     *transport.Network
	random  *rand.Rand
	link    transport.Link
	content *content.Content
	devices []*device
	// pollEvery makes devices read between their beats, as real ones do. It costs time.
	pollEvery time.Duration
	// pictures makes devices predict after each beat, which costs time too.
	pictures  bool
	afterBeat func(*device)
	notes     []string

	byAddress map[string]*device
	relay     *relaytest.Relay
	// These say what new devices have.
	useRelay, firewalls  bool
	discovery, relayDown bool
}

// device is one running copy of the app.
type device struct {
	*Core
	world *world
	attachment
	policy              netplay.HostLoss
	name                string
	identity            transport.Identity
	hasRelay, opensRoom bool
	interval            time.Duration
	next                time.Duration
	frozen              bool
	dead                bool
	adopt, screen       bool
	// asleep stops the clock of a frozen device, and slept is how far that is behind.
	asleep  bool
	slept   time.Duration
	thrift  int
	input   func() session.Input
	held    [session.Seats]session.Input // by place
	events  []Event
	times   []time.Duration
	replays []*bytes.Buffer
}

func loadContent(t testing.TB, sets ...string) *content.Content {
	c, err := content.Load("", append([]string{"pilot.invulnerable=true"}, sets...))
	require.NoError(t, err)
	return c
}

func newWorld(t testing.TB, seed uint64, link transport.Link, sets ...string) *world {
	w := &world{
		t: t, net: transport.NewNetwork(seed, link), random: rand.New(rand.NewPCG(seed, 1)), link: link,
		byAddress: map[string]*device{}, content: loadContent(t, sets...),
	}
	w.net.Link, w.relay = w.path, relaytest.New(func() time.Duration { return w.net.Now }, w.pathToRelay)
	return w
}

func (w *world) add(name string, adjust ...func(*device)) *device {
	var seed [32]byte
	for i := range seed {
		seed[i] = byte(w.random.Uint32())
	}
	d := &device{world: w, name: fmt.Sprintf("%s-%d", name, len(w.devices)), identity: seed, interval: session.Interval,
		next: w.net.Now + time.Duration(w.random.Int64N(int64(session.Interval)))}
	w.byAddress[d.name] = d
	d.firewall, d.dialled, d.hasRelay = w.firewalls, map[string]bool{}, w.useRelay
	d.Core = &Core{Pilot: session.Pilot{Name: name}, Content: w.content, Autopilot: true, Random: rand.NewChaCha8(seed)}
	d.Emit = func(e Event) { d.events, d.times = append(d.events, e), append(d.times, w.net.Now) }
	d.Record = func(h replay.Header) Recording {
		d.replays = append(d.replays, &bytes.Buffer{})
		return replay.NewWriter(d.replays[len(d.replays)-1], h)
	}
	for _, f := range adjust {
		f(d)
	}
	d.Fingerprint = d.identity.Fingerprint()
	d.attach(d.opensRoom)
	if d.hasRelay {
		d.Relay = w.relay.Client(d.name, d.identity)
	}
	w.devices = append(w.devices, d)
	return d
}

// sameDevice gives a new copy of the app the key of an earlier one.
func sameDevice(before *device) func(*device) {
	return func(d *device) { d.identity = before.identity }
}

// sofa has a device bring that many pilots. A host with none is only a screen.
func sofa(pilots int) func(*device) {
	return func(d *device) { d.Others, d.screen = numberedPilots(d.Pilot, pilots-1), pilots == 0 }
}

func remote(d *device) { d.remote = true }

func (w *world) host(options netplay.RoomOptions, adjust ...func(*device)) *device {
	d := w.add("host", append(adjust, func(d *device) { d.opensRoom = true })...)
	options.ID, options.Name, options.Seated = 7, "Den TV", !d.screen
	d.Host(d, options)
	return d
}

func (w *world) join(name string, host *device, options netplay.GuestOptions, adjust ...func(*device)) *device {
	d := w.add(name, adjust...)
	address := host.address
	if host.usual != nil {
		address = host.usualAddress
	}
	if d.remote {
		address = host.code()
	}
	options.Ready, d.policy = true, options.OnHostLoss
	d.Join(w.net.Now, d, netplay.Target{Address: address, Name: "Den TV"}, options, d.adopt)
	return d
}

// code is the address of the device's room at the relay.
func (d *device) code() string { return d.Status().Roster.Relay.Address }

// crew starts a run with a host and guests, who have seats in that order.
func (w *world) crew(guests int, room netplay.RoomOptions, options netplay.GuestOptions) []*device {
	room.StartWith = guests + 1
	all := []*device{w.host(room)}
	for i := range guests {
		d := w.join(string(rune('a'+i)), all[0], options)
		w.until(10*time.Second, "a guest is seated", has[netplay.Seated](d))
		all = append(all, d)
	}
	w.until(10*time.Second, "the run starts", has[netplay.Started](all...))
	return all
}

func (w *world) run(span time.Duration) {
	for end := w.net.Now + span; w.net.Now < end; {
		w.step()
	}
}

// until runs until the condition holds, and returns how long that took.
func (w *world) until(limit time.Duration, what string, condition func() bool) time.Duration {
	w.t.Helper()
	start := w.net.Now
	for !condition() {
		if w.net.Now-start > limit {
			w.t.Fatalf("not within %v: %s\n%s", limit, what, w.transcript())
		}
		w.step()
	}
	return w.net.Now - start
}

// step moves on to the next beat of any device, or the next poll.
func (w *world) step() {
	next := w.net.Now + session.Interval
	if w.pollEvery > 0 {
		next = w.net.Now + w.pollEvery
	}
	for _, d := range w.devices {
		if !d.dead {
			next = min(next, d.next)
		}
	}
	w.net.Now = next
	for _, d := range w.devices {
		switch {
		case d.dead:
		case d.next <= next:
			if d.next += d.interval; !d.frozen {
				in := d.held
				if d.input != nil {
					in[0] = d.input()
				}
				d.lookOut()
				d.Beat(next-d.slept, 0, in)
				d.next += d.Shift()
				if w.pictures {
					d.Predict(0, d.thrift)
				}
				if w.afterBeat != nil {
					w.afterBeat(d)
				}
			} else if d.asleep {
				d.slept += d.interval
			}
		case w.pollEvery > 0 && !d.frozen:
			d.Poll(next - d.slept)
		}
	}
}

// log adds to the transcript where every device stands.
func (w *world) log(what string) {
	note := fmt.Sprintf("%v %s relayDown=%v:", w.net.Now, what, w.relayDown)
	for _, d := range w.those(alive) {
		note += " " + d.name
		s := d.Status()
		for i, is := range []bool{s.Hosting, s.Searching, d.remote, d.frozen, d.asleep, d.isolated, d.offline, d.noInternet} {
			if is {
				note += "/" + []string{"host", "searching", "remote", "frozen", "asleep", "isolated", "offline", "no-internet"}[i]
			}
		}
		for _, other := range d.deaf {
			note += "/deaf-to-" + other.name
		}
	}
	w.notes = append(w.notes, note)
}

func (w *world) transcript() string {
	var b bytes.Buffer
	for _, note := range w.notes {
		fmt.Fprintln(&b, note)
	}
	for _, d := range w.devices {
		_, err := d.Done()
		fmt.Fprintf(&b, "%s at %s: dead=%v gone=%v hosting=%v error=%v\n", d.name, d.address, d.dead, d.gone(), d.room() != nil, err)
		for i, e := range d.events {
			switch e := e.(type) {
			case Checkpoint, Earned, Achieved, SittingBegan:
			case Desync:
				fmt.Fprintf(&b, "  %v Desync %d %v\n", d.times[i], e.Tick, e.Difference)
			case netplay.Reseated:
				fmt.Fprintf(&b, "  %v Reseated %v\n", d.times[i], e.Places)
			case netplay.Seated:
				fmt.Fprintf(&b, "  %v Seated %v at %s\n", d.times[i], e.Places, e.Address)
			default:
				fmt.Fprintf(&b, "  %v %T %v\n", d.times[i], e, e)
			}
		}
	}
	return b.String()
}

func (d *device) view() *View {
	var v View
	d.Fill(&v)
	return &v
}

// room is nil for a guest.
func (d *device) room() *netplay.Room {
	room, _ := d.Hosted()
	return room
}

func (d *device) inRun() bool { return d.Sim != nil && d.Result == nil }

func (d *device) gone() bool {
	done, _ := d.Done()
	return done
}

// ahead is the number of rows until the device's newest input acts.
func (d *device) ahead() int {
	var o session.Outlook
	d.Foresee(&o)
	return o.Ahead
}

func (d *device) tick() uint32 { return d.Sim.Status().Tick }

func (d *device) tickets() []lobby.Ticket { return []lobby.Ticket{last[netplay.Seated](d).Ticket} }

func (d *device) err() error {
	_, err := d.Done()
	return err
}

func all[E Event](d *device) (found []E) {
	for _, e := range d.events {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func last[E Event](d *device) E {
	d.world.t.Helper()
	found := all[E](d)
	if len(found) == 0 {
		d.world.t.Fatalf("%s has no %T\n%s", d.address, *new(E), d.world.transcript())
	}
	return found[len(found)-1]
}

// has holds once each device has had such an event.
func has[E Event](devices ...*device) func() bool {
	seen := make([]int, len(devices))
	return func() bool {
		for i, d := range devices {
			for ; ; seen[i]++ {
				if seen[i] == len(d.events) {
					return false
				}
				if _, ok := d.events[seen[i]].(E); ok {
					break
				}
			}
		}
		return true
	}
}

func gone(d *device) func() bool { return d.gone }

func flying(d *device) func() bool {
	return func() bool {
		v := d.view()
		return d.started && v.Phase == netplay.Flying && !v.Syncing && !v.Sim.Pilot(v.Seat).Parked
	}
}

// verify plays a device's latest recording, and returns the checksum that it ends on.
func (d *device) verify() uint64 {
	t := d.world.t
	t.Helper()
	r, err := replay.Read(bytes.NewReader(d.replays[len(d.replays)-1].Bytes()))
	require.NoError(t, err, d.address)
	sim, err := recordings.NewGame(r.Header)
	require.NoError(t, err, d.address)
	verified, err := r.Verify(sim, nil)
	require.NoError(t, err, d.address)
	return verified.Checksum
}

// finish has the first device, the host, end the run. All must end alike, and so must their replays.
func (w *world) finish(devices ...*device) {
	w.t.Helper()
	devices[0].room().Stop()
	w.agree(10*time.Second, devices...)
}

func (w *world) agree(limit time.Duration, devices ...*device) {
	w.t.Helper()
	w.until(limit, "the run ends everywhere", func() bool {
		return !slices.ContainsFunc(devices, func(d *device) bool { return d.Result == nil })
	})
	want := last[Ended](devices[0])
	for _, d := range devices {
		got := last[Ended](d)
		if got.Reason != want.Reason || got.Tick != want.Tick || got.Checksum != want.Checksum || d.verify() != want.Checksum {
			w.t.Fatalf("%s or its replay does not end as the host does\n%s", d.address, w.transcript())
		}
	}
}
