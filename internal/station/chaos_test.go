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
	require.Equal(t, runChaos(t, 3).transcript(), runChaos(t, 3).transcript())
}

type chaos struct {
	*world
	nudged map[*device]bool
}

func runChaos(t *testing.T, seed uint64) *world {
	links := []transport.Link{lan, wifi, wan, nasty}
	c := &chaos{world: newWorld(t, seed, links[seed%4], "level.first_experience=1"), nudged: map[*device]bool{}}
	c.crew(1+c.random.IntN(3), netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss})
	for range 12 {
		// Short gaps land one mishap inside another, and long ones let timeouts strike.
		c.run(time.Duration(c.random.Int64N(int64([]time.Duration{100 * time.Millisecond, time.Second, 7 * time.Second}[c.random.IntN(3)]))))
		c.mishap()
	}
	c.calm()
	c.check()
	return c.world
}

func (c *chaos) pick(wanted func(*device) bool) *device {
	choices := slices.DeleteFunc(slices.Clone(c.devices), func(d *device) bool { return !wanted(d) })
	if len(choices) == 0 {
		return nil
	}
	return choices[c.random.IntN(len(choices))]
}

func alive(d *device) bool   { return !d.dead && !d.gone() }
func hosting(d *device) bool { return alive(d) && d.room() != nil }

func (c *chaos) mishap() {
	d, other, host := c.pick(alive), c.pick(alive), c.pick(hosting)
	options := netplay.GuestOptions{OnHostLoss: []netplay.HostLoss{netplay.TakeOverOnLoss, netplay.TakeOverOnLoss, netplay.RetryOnLoss, netplay.EndOnLoss}[c.random.IntN(4)]}
	switch kind := c.random.IntN(14); {
	case d == nil:
	case kind <= 2 && host != nil:
		options.Spectate = kind == 2
		c.join("late", host, options)
	case kind == 3 && host != nil:
		if before := c.pick(func(d *device) bool { return len(all[netplay.Seated](d)) > 0 }); before != nil {
			options.Rejoin, options.Tickets = true, before.tickets()
			c.join("back", host, options)
		}
	case kind == 4 && !d.frozen:
		d.Leave(true)
	case kind == 5:
		d.kill()
	case kind == 6 && host != nil && !host.frozen:
		host.Leave(true)
	case kind == 7 && host != nil:
		host.kill()
	case kind == 8:
		d.isolate(true)
	case kind == 9:
		d.cut(other, true)
	case kind == 10:
		d.frozen = true
	case kind == 11:
		_ = d.Request([]session.Command{pause, resume}[c.random.IntN(2)])
	case kind == 12 && d.room() == nil && d.inRun():
		c.nudged[d] = true
		d.Sim.Nudge()
	default:
		c.heal()
	}
}

func (c *chaos) heal() {
	clear(c.cuts)
	for _, d := range c.devices {
		d.frozen = false
	}
}

// calm heals the network. Everyone must then end up in a run that moves, or out with a reason.
func (c *chaos) calm() {
	c.heal()
	c.run(lobby.SilenceTimeout + time.Second)
	for _, d := range c.devices {
		if alive(d) && d.room() == nil {
			_ = d.TakeOver() // as a person would who is offered it
		}
	}
	c.until(lobby.SeatHold+10*time.Second, "nobody is searching or loading", func() bool {
		return !slices.ContainsFunc(c.devices, func(d *device) bool {
			if !alive(d) || d.room() != nil {
				return false
			}
			s := d.Status()
			_, inPlay := d.Unconfirmed(nil)
			return s.Phase != netplay.Flying || s.Searching || s.Syncing || s.Seat != session.NoSeat && !inPlay
		})
	})
	for _, d := range c.devices {
		if hosting(d) {
			require.NoError(c.t, d.Request(resume))
		}
	}
	for _, d := range c.devices {
		if alive(d) {
			from := d.tick()
			c.until(20*time.Second, d.address+" moves on", func() bool { return d.tick() > from+30 || !alive(d) })
		}
	}
}

func (c *chaos) check() {
	for _, host := range c.devices {
		if !hosting(host) {
			continue
		}
		crew, v := []*device{host}, host.view()
		for _, d := range c.devices {
			if alive(d) && d.room() == nil && d.Status().Host.Address == host.address {
				crew = append(crew, d)
			}
		}
		for seat, m := range v.Roster.Seats {
			ship := v.Sim.Pilot(uint8(seat))
			if m.Away && ship.Present && !ship.Parked || !m.Away && (ship.Present != m.Taken || ship.Present && ship.Parked) {
				c.t.Fatalf("seat %d at %s does not fit its ship\n%s", seat, host.address, c.transcript())
			}
		}
		require.Equal(c.t, len(crew)-1, host.room().Connections(), c.transcript())
		c.finish(crew...)
	}
	for _, d := range c.devices {
		if alive(d) && d.inRun() {
			c.t.Fatalf("%s follows no host\n%s", d.address, c.transcript())
		}
		for _, e := range all[Desync](d) {
			if e.Peer == 0 && !c.nudged[d] {
				c.t.Fatalf("%s went out of sync by itself\n%s", d.address, c.transcript())
			}
		}
		if len(d.replays) > 0 {
			d.verify()
		}
	}
	for _, d := range c.devices {
		if !d.dead {
			d.Leave(false)
			c.until(11*time.Second, "it leaves", gone(d))
			require.Zero(c.t, d.endpoint.Open(), "connections left open by %s", d.address)
		}
	}
}
