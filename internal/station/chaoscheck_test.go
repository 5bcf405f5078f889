package station

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func (c *chaos) watch(d *device) {
	if c.mustNotSplit && len(c.those(hosting)) > 1 {
		c.t.Fatalf("the host's quitting has split the run\n%s", c.transcript())
	}
	if !d.started {
		return
	}
	if c.shown[d] == nil {
		c.shown[d] = &goldShown{}
	}
	shown := c.shown[d]
	for seat := range d.places.Set().All() {
		if ship := d.Sim.Pilot(seat); ship.Present {
			shown.most = max(shown.most, ship.Gold)
		}
	}
	// A stalled link is given up after as long again.
	if shown.frames++; shown.frames%(2*bankEvery+session.TickRate) == 0 {
		shown.due, shown.next = shown.next, shown.most
	}
}

// calm heals the network. There must soon be one host, and everyone must end up in its run or out with a reason.
func (c *chaos) calm() {
	c.mustNotSplit = false
	c.heal()
	c.log("calm")
	c.run(c.faultsEnd - c.net.Now)
	c.run(healWithin)
	// Where no device goes on by itself, a person does who is offered it.
	if d := c.pick(func(d *device) bool { return alive(d) && d.Status().CanTakeOver }); d != nil && len(c.those(hosting)) == 0 {
		require.NotEqual(c.t, netplay.TakeOverOnLoss, d.policy, "%s should have\n%s", d.name, c.transcript())
		require.NoError(c.t, d.TakeOver())
		c.run(healWithin)
	}
	if len(c.those(hosting)) == 0 {
		for _, d := range c.those(alive) {
			if _, err := d.Save(); err == nil && d.view().Roster.Seats[d.places.First()].Address != "" {
				c.t.Fatalf("%s could host, and nobody does\n%s", d.name, c.transcript())
			}
		}
		c.until(lobby.SeatHold+10*time.Second, "all give up", func() bool { return len(c.those(alive)) == 0 })
		return
	}
	c.log("healed")
	if !c.united() {
		c.t.Fatalf("the run is not under one host %v after the last fault\n%s", healWithin, c.transcript())
	}
	host := c.pick(hosting)
	if host.Status().Roster.Resuming {
		require.NoError(c.t, host.room().Start())
	}
	c.until(30*time.Second, "nobody is joining or loading", func() bool {
		return !slices.ContainsFunc(c.those(alive), func(d *device) bool {
			s := d.Status()
			outOfPlay := slices.ContainsFunc(s.Locals[:], func(l netplay.Local) bool {
				inPlay := d.inRun() && d.Sim.Pilot(l.Seat).Present && !d.Sim.Pilot(l.Seat).Parked
				return l.Here && inPlay == l.Resting
			})
			return d != host && (s.Phase != netplay.Flying || s.Searching || s.Syncing || outOfPlay)
		})
	})
	require.NoError(c.t, host.Request(resume))
	for _, d := range c.those(alive) {
		from := d.tick()
		c.until(20*time.Second, d.name+" moves on", func() bool { return d.tick() > from+30 || !alive(d) })
	}
}

func (c *chaos) check() {
	if host := c.pick(hosting); host != nil {
		crew := slices.Concat([]*device{host}, c.those(func(d *device) bool { return alive(d) && d != host }))
		c.until(31*time.Second, "dead links time out", func() bool { return host.room().Connections() == len(crew)-1 })
		c.run(2 * session.Interval)
		c.checkShips(host)
		require.True(c.t, c.united(), c.transcript())
		c.finish(crew...)
	}
	for _, d := range c.devices {
		if alive(d) && d.inRun() {
			c.t.Fatalf("%s follows no host\n%s", d.name, c.transcript())
		}
		for _, e := range all[Desync](d) {
			if e.Peer == 0 && !c.nudged[d] {
				c.t.Fatalf("%s went out of sync by itself\n%s", d.name, c.transcript())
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
			require.Zero(c.t, d.open(), "connections left open by %s", d.name)
		}
		c.checkGold(d)
	}
}

// checkShips wants one ship for each pilot of every device, and no other in play.
func (c *chaos) checkShips(host *device) {
	type pilot struct {
		device lobby.Fingerprint
		name   string
	}
	v, seen, flown := host.view(), map[pilot]bool{}, session.SeatSet(0)
	for _, d := range c.those(alive) {
		for _, local := range d.Status().Locals {
			if !local.Here {
				continue
			}
			if local.Seat == session.NoSeat || flown.Has(local.Seat) || v.Roster.Seats[local.Seat].Resting != local.Resting {
				c.t.Fatalf("%s at %s has no seat of its own\n%s", local.Name, d.name, c.transcript())
			}
			flown |= session.SeatsOf(local.Seat)
		}
	}
	for seat, m := range v.Roster.Seats {
		ship := v.Sim.Pilot(uint8(seat))
		inPlay := ship.Present && !ship.Parked
		if inPlay != m.Flies() || ship.Present && !m.Taken || flown.Has(uint8(seat)) != (m.Taken && !m.Away) {
			c.t.Fatalf("seat %d at %s does not fit its ship\n%s", seat, host.name, c.transcript())
		}
		who := pilot{m.Device, m.Name}
		if !c.sofas {
			who.name = ""
		}
		if m.Taken && seen[who] {
			c.t.Fatalf("%s has two ships\n%s", m.Name, c.transcript())
		}
		seen[who] = m.Taken
	}
}

// checkGold banks as a profile does: the most of each run. All is one run, so two would be paid twice.
func (c *chaos) checkGold(d *device) {
	banked := map[uint64]int32{}
	for _, copy := range c.those(func(o *device) bool { return o.Fingerprint == d.Fingerprint }) {
		for _, e := range all[Earned](copy) {
			banked[e.Run] = max(banked[e.Run], e.Gold)
		}
	}
	require.LessOrEqual(c.t, len(banked), 1, "%s has banked the run twice", d.name)
	if shown := c.shown[d]; shown != nil {
		least := shown.most
		if d.dead {
			least = shown.due
		}
		require.GreaterOrEqual(c.t, banked[d.Opened.Run.ID], least, "%s has lost gold\n%s", d.name, c.transcript())
	}
}
