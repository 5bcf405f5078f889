package discovery

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const step = 5 * time.Millisecond

// world runs a table in virtual time against hosts whose packets take one step and may be lost.
type world struct {
	*table
	now     time.Time
	random  *rand.Rand
	loss    float64
	hosts   []*simHost
	flying  []func()
	queries int
}

type simHost struct {
	offer
	addr               netip.AddrPort
	nextBeacon         time.Time
	silent, firewalled bool
}

func newWorld(seed uint64) *world {
	w := &world{now: time.Unix(1e9, 0), random: rand.New(rand.NewPCG(seed, 0))}
	w.table = newTable("", func(b []byte, to netip.AddrPort, _ bool) {
		w.queries++
		for _, h := range w.hosts {
			if h.addr == to && !h.silent && !h.firewalled && w.random.Float64() >= w.loss {
				w.deliver(h.answer(parse(b).(query)), to)
			}
		}
	})
	w.links = testLinks
	return w
}

func (w *world) deliver(b []byte, from netip.AddrPort) {
	if w.random.Float64() >= w.loss {
		w.flying = append(w.flying, func() { w.handle(w.now, parse(b), from) })
	}
}

func (w *world) add(addr string, rooms ...Room) *simHost {
	h := &simHost{offer: offer{rooms: rooms}, addr: netip.MustParseAddrPort(addr)}
	w.hosts = append(w.hosts, h)
	return h
}

func (h *simHost) beacon(goodbye bool) []byte {
	return beacon{goodbye, h.addr.Port(), h.revision, h.rooms[0].ID, h.rooms[0].Name}.bytes()
}

// run calls each after every step.
func (w *world) run(d time.Duration, each ...func()) {
	for range d / step {
		w.now = w.now.Add(step)
		arriving := w.flying
		w.flying = nil
		for _, arrive := range arriving {
			arrive()
		}
		for _, h := range w.hosts {
			if !h.silent && !w.now.Before(h.nextBeacon) {
				h.nextBeacon = w.now.Add(beaconInterval)
				w.deliver(h.beacon(false), h.addr)
			}
		}
		if w.now.UnixNano()%int64(retryInterval/3) == 0 {
			w.advance(w.now)
		}
		w.list()
		for _, f := range each {
			f()
		}
	}
}

func (w *world) labels() (labels []string) {
	for _, h := range w.rows {
		labels = append(labels, h.Label)
	}
	return labels
}

func rooms(n int, base uint64) (list []Room) {
	for i := range uint64(n) {
		list = append(list, Room{ID: base + i, Name: fmt.Sprint("room ", base+i)})
	}
	return list
}

func TestALiveHostDoesNotFlickerInTenMinutesOfLoss(t *testing.T) {
	for seed := range uint64(20) {
		w := newWorld(seed)
		w.loss = 0.2
		w.add("10.0.0.1:7777", den)
		w.run(5 * time.Second)
		w.run(10*time.Minute, func() {
			if len(w.rows) != 1 || !w.rows[0].Reachable {
				t.Fatalf("seed %d at %v: %v", seed, w.now, w.rows)
			}
		})
	}
}

func TestACrashRemovesTheRowAndIsNeverTakenForAFirewall(t *testing.T) {
	for offset := time.Duration(0); offset < time.Second; offset += 35 * time.Millisecond {
		w := newWorld(1)
		h := w.add("10.0.0.1:7777", den)
		w.run(offset + step)
		h.nextBeacon = w.now // beacons and polls in every phase to each other
		// Bonjour also names an address of the host that never answers.
		w.run(3*time.Second+offset/2, func() {
			w.hint(w.now, hint{via: viaBonjour, addr: netip.MustParseAddrPort("172.17.0.1:7777"), id: den.ID})
		})
		require.Len(t, w.rows, 1)
		h.silent = true
		w.run(2600*time.Millisecond, func() { require.True(t, len(w.rows) == 0 || w.rows[0].Reachable) })
		w.run(bonjourLife, func() { require.Empty(t, w.rows) })
		assert.Empty(t, w.endpoints)
	}
}

func TestAFirewallIsShownAndItsEndIsNoticed(t *testing.T) {
	w := newWorld(1)
	h := w.add("10.0.0.1:7790", den)
	h.firewalled = true
	w.run(1200 * time.Millisecond)
	require.Len(t, w.rows, 1)
	assert.False(t, w.rows[0].Reachable)
	assert.Equal(t, "Den", w.rows[0].Name)
	assert.Regexp(t, "UDP port 7790.*firewall", w.rows[0].Problem)

	one := func() { require.Len(t, w.rows, 1) }
	h.firewalled = false
	w.run(1100*time.Millisecond, one)
	assert.Equal(t, den, w.rows[0].Room)
	h.firewalled = true
	w.run(3*time.Second, one)
	assert.False(t, w.rows[0].Reachable)
	h.silent = true
	w.run(3 * time.Second)
	assert.Empty(t, w.rows, "a crash behind a firewall")
}

func TestAHostThatComesBackIsNotTakenForAFirewall(t *testing.T) {
	w := newWorld(1)
	h := w.add("10.0.0.1:7777", den)
	w.run(time.Second)
	h.silent = true
	w.run(4 * time.Second)
	h.silent, h.firewalled = false, true // its first answers wait for ARP
	w.run(500*time.Millisecond, func() { require.Empty(t, w.rows) })
	h.firewalled = false
	w.run(200 * time.Millisecond)
	require.Len(t, w.rows, 1)
	assert.True(t, w.rows[0].Reachable)
}

func TestGoodbye(t *testing.T) {
	w := newWorld(1)
	cable, wifi := w.add("10.0.0.1:7777", den), w.add("10.0.0.9:7777", den)
	w.run(time.Second)
	require.Len(t, w.rows, 1)

	w.deliver(cable.beacon(true), netip.MustParseAddrPort("10.0.0.66:7777"))
	w.run(time.Second, func() { require.Len(t, w.rows, 1, "a goodbye from another address") })

	w.deliver(cable.beacon(true), cable.addr)
	w.run(step)
	assert.Empty(t, w.rows)
	w.run(150 * time.Millisecond)
	assert.Len(t, w.rows, 1, "it was forged")

	w.deliver(cable.beacon(true), cable.addr)
	w.ask(w.now, w.endpoints[wifi.addr]) // its answer arrives after the goodbye
	cable.silent, wifi.silent = true, true
	w.run(10*time.Second, func() { require.Empty(t, w.rows) })
}

func TestARowMovesToAnAddressThatWorks(t *testing.T) {
	w := newWorld(1)
	w.add("[fe80::1%eth0]:7777", den)
	w.run(100 * time.Millisecond)
	cable := w.add("10.0.0.1:7777", den)
	w.run(100 * time.Millisecond)
	wifi := w.add("10.0.0.9:7777", den)
	w.run(time.Second)
	assert.Equal(t, "[10.0.0.1:7777 10.0.0.9:7777 [fe80::1%eth0]:7777]", fmt.Sprint(w.rows[0].Candidates()))
	cable.silent = true
	w.run(2*time.Second, func() { require.Len(t, w.rows, 1) })
	assert.Equal(t, wifi.addr, w.rows[0].Addr)
}

func TestABrowserThatSleptKeepsItsRows(t *testing.T) {
	w := newWorld(1)
	w.add("10.0.0.1:7777", den)
	w.run(time.Second)
	w.now = w.now.Add(time.Minute)
	w.advance(w.now)
	w.list()
	require.Len(t, w.rows, 1)
	w.run(time.Second, func() { require.Len(t, w.rows, 1) })
}

func TestRowsWithOneNameCanBeToldApart(t *testing.T) {
	w := newWorld(1)
	impostor := den
	impostor.Fingerprint[0] = 1
	w.add("10.0.0.1:7777", den)
	w.add("10.0.0.3:7777", impostor)
	w.add("10.0.0.4:7777", Room{ID: 1, Name: "den"})
	w.add("10.0.0.4:7779", Room{ID: 2, Name: "Den"}, Room{ID: 3, Name: "Den"}, Room{ID: 4, Name: "Attic"})
	w.run(time.Second)
	assert.Equal(t, []string{"Attic", "den (10.0.0.4:7777)", "Den (10.0.0.4:7779, room 0002)", "Den (10.0.0.4:7779, room 0003)",
		"Den (10.0.0.1)", "Den (10.0.0.3)"}, w.labels())
}

func TestManyRoomsOnOnePortUnderLossAndChange(t *testing.T) {
	w := newWorld(1)
	w.loss = 0.2
	h := w.add("10.0.0.1:7777", rooms(100, 1)...)
	w.run(5 * time.Second)
	require.Len(t, w.rows, 100)
	for range 20 {
		h.rooms, h.listing = h.rooms[1:], h.listing+1
		w.run(730*time.Millisecond, func() {
			require.True(t, slices.ContainsFunc(w.rows, func(h Host) bool { return h.ID == 50 }), "a room that stays")
		})
	}
	w.run(5 * time.Second)
	assert.Len(t, w.rows, 80)
}

func TestInventedHostsCrowdOutNoRealOne(t *testing.T) {
	for name, from := range map[string]func(*rand.Rand) netip.Addr{
		"one machine": func(*rand.Rand) netip.Addr { return netip.MustParseAddr("10.0.0.66") },
		"many addresses": func(r *rand.Rand) netip.Addr {
			return netip.AddrFrom4([4]byte{10, 0, byte(1 + r.IntN(250)), byte(r.IntN(250))})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(1)
			w.add("10.0.0.1:7777", den)
			for port := range 10 { // these even answer
				w.add(fmt.Sprint("10.0.0.67:", 1000+port), rooms(maxRooms, uint64(1000*(port+1)))...)
			}
			w.run(100 * time.Millisecond)
			listed := func(name string) bool {
				return slices.ContainsFunc(w.rows, func(h Host) bool { return h.Name == name && h.Reachable })
			}
			flood := func() {
				for range 15 {
					w.deliver(beacon{port: uint16(1 + w.random.IntN(60000)), id: w.random.Uint64()}.bytes(), netip.AddrPortFrom(from(w.random), 1))
				}
				require.True(t, listed("Den"))
				require.LessOrEqual(t, len(w.rows), maxHosts)
				require.LessOrEqual(t, max(len(w.endpoints), len(w.byKey), len(w.ports)), maxEndpoints)
			}
			w.run(2*time.Second, flood)
			w.add("10.0.0.5:7777", Room{ID: 5, Name: "Newcomer"})
			w.run(3*time.Second, flood)
			assert.True(t, listed("Newcomer"))
			assert.Less(t, w.queries, 7500, "queries for 15,000 forged beacons")
		})
	}
}

func TestAReflectorsMemoryOfACrashedHostIsNoFirewall(t *testing.T) {
	w := newWorld(1)
	h := w.add("192.168.5.2:7777", Room{ID: 1, Name: "Den"})
	h.nextBeacon = w.now.Add(time.Hour)
	reflect := func() {
		w.hint(w.now, hint{via: viaBonjour, addr: h.addr, id: 1, name: "Den"})
		w.run(500 * time.Millisecond)
		w.list()
	}
	reflect()
	require.Len(t, w.rows, 1)
	h.silent = true
	for range 12 {
		reflect()
	}
	assert.Empty(t, w.rows)
}
