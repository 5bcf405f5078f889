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
	cuts    map[[2]string]bool
	content *content.Content
	devices []*device
	// pollEvery makes devices read between their beats, as real ones do. It costs time.
	pollEvery time.Duration
}

// device is one running copy of the app.
type device struct {
	*Core
	world    *world
	endpoint *transport.Memory
	address  string
	interval time.Duration
	next     time.Duration
	frozen   bool
	dead     bool
	adopt    bool
	accepted []transport.Conn
	input    func() session.Input
	events   []Event
	times    []time.Duration
	replays  []*bytes.Buffer
}

func loadContent(t testing.TB, sets ...string) *content.Content {
	c, err := content.Load("", append([]string{"pilot.invulnerable=true"}, sets...))
	require.NoError(t, err)
	return c
}

func newWorld(t testing.TB, seed uint64, link transport.Link, sets ...string) *world {
	w := &world{t: t, net: transport.NewNetwork(seed, link), random: rand.New(rand.NewPCG(seed, 1)), link: link, cuts: map[[2]string]bool{}, content: loadContent(t, sets...)}
	w.net.Link = func(from, to string) transport.Link {
		link := w.link
		link.Cut = link.Cut || len(w.cuts) > 0 && (w.cuts[[2]string{from, to}] || w.cuts[[2]string{from}] || w.cuts[[2]string{to}])
		return link
	}
	return w
}

func (w *world) add(name string) *device {
	var seed [32]byte
	for i := range seed {
		seed[i] = byte(w.random.Uint32())
	}
	d := &device{world: w, address: fmt.Sprintf("%s-%d", name, len(w.devices)), interval: session.Interval,
		next: w.net.Now + time.Duration(w.random.Int64N(int64(session.Interval)))}
	d.Core = &Core{Pilot: session.Pilot{Name: name}, Content: w.content, Fingerprint: seed, Autopilot: true, Random: rand.NewChaCha8(seed)}
	d.Emit = func(e Event) { d.events, d.times = append(d.events, e), append(d.times, w.net.Now) }
	d.Record = func(h replay.Header) Recording {
		d.replays = append(d.replays, &bytes.Buffer{})
		return replay.NewWriter(d.replays[len(d.replays)-1], h)
	}
	d.endpoint = w.net.Endpoint(d.address, seed)
	w.devices = append(w.devices, d)
	return d
}

func (w *world) host(options netplay.RoomOptions) *device {
	d := w.add("host")
	options.ID, options.Name, options.Seated = 7, "Den TV", true
	d.Host(d, options)
	return d
}

func (w *world) join(name string, host *device, options netplay.GuestOptions, adjust ...func(*device)) *device {
	d := w.add(name)
	for _, f := range adjust {
		f(d)
	}
	options.Ready = true
	d.Join(w.net.Now, d, netplay.Target{Address: host.address, Name: "Den TV"}, options, d.adopt)
	return d
}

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
				var in session.Input
				if d.input != nil {
					in = d.input()
				}
				d.Beat(next, 0, in)
			}
		case w.pollEvery > 0 && !d.frozen:
			d.Poll(next)
		}
	}
}

func (w *world) transcript() string {
	var b bytes.Buffer
	for _, d := range w.devices {
		_, err := d.Done()
		fmt.Fprintf(&b, "%s: dead=%v gone=%v hosting=%v error=%v\n", d.address, d.dead, d.gone(), d.room() != nil, err)
		for i, e := range d.events {
			switch e := e.(type) {
			case Checkpoint, Earned:
			case Desync:
				fmt.Fprintf(&b, "  %v Desync %d %v\n", d.times[i], e.Tick, e.Difference)
			case netplay.Seated:
				fmt.Fprintf(&b, "  %v Seated %d at %s\n", d.times[i], e.Seat, e.Address)
			default:
				fmt.Fprintf(&b, "  %v %T %v\n", d.times[i], e, e)
			}
		}
	}
	return b.String()
}

func (d *device) kill() {
	d.dead = true
	d.endpoint.Kill()
}

// isolate cuts or heals all of a device's links.
func (d *device) isolate(cut bool) { d.world.cuts[[2]string{d.address}] = cut }

// cut cuts or heals the link between two devices.
func (d *device) cut(other *device, cut bool) {
	d.world.cuts[[2]string{d.address, other.address}], d.world.cuts[[2]string{other.address, d.address}] = cut, cut
}

func (d *device) view() *View {
	var v View
	d.Fill(&v)
	return &v
}

func (d *device) Accept() transport.Conn {
	conn := d.endpoint.Accept()
	if conn != nil {
		d.accepted = append(d.accepted, conn)
	}
	return conn
}

func (d *device) Dial(address string, expect transport.Fingerprint) transport.Conn {
	return d.endpoint.Dial(address, expect)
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

func (d *device) pending() []session.Input {
	inputs, _ := d.Unconfirmed(nil)
	return inputs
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

// sameDevice gives a new copy of the app the key of an earlier one.
func sameDevice(before *device) func(*device) {
	return func(d *device) {
		d.Fingerprint = before.Fingerprint
		d.endpoint = d.world.net.Endpoint(d.address, d.Fingerprint)
	}
}
