package station

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

const (
	// retryAfter is the pause between two tries at one host.
	retryAfter = 100 * time.Millisecond
	// redialAfter starts a handshake afresh before its own backing off makes it slow to notice
	// that the network is back.
	redialAfter = 1500 * time.Millisecond
	// hostGrace is the first successor's last try at the host, and turnEvery is how much longer
	// each later successor waits for the one before it.
	hostGrace, turnEvery = 300 * time.Millisecond, 600 * time.Millisecond
	// handOverTimeout is enough for every successor's turn.
	handOverTimeout = 10 * time.Second

	formerHost = -1
)

// search looks for a host that will admit the guest: at first the one that the player named,
// and after a lost link the former host and all of its successors at once.
type search struct {
	since      time.Duration
	candidates []*candidate
	// why the link was lost; nil for the first join, which is tried only once.
	why *lobby.Refusal
	// rank is this device's place among the successors, or formerHost if it has none.
	rank int
	// takeOverAt is when it will host, or 0 if it does not mean to.
	takeOverAt time.Duration
	// notBefore puts that off while somebody has a better claim.
	notBefore time.Duration
}

type candidate struct {
	link
	rank int
	at   time.Duration // when it was dialled, or with no conn when it may be
}

func (g *Guest) startSearch(why *lobby.Refusal) {
	s := &search{since: g.now, why: why, rank: formerHost}
	g.search = s
	handedOver := why.Reason == lobby.HandedOver
	if !handedOver {
		s.candidates = append(s.candidates, &candidate{link: link{Target: g.host}, rank: formerHost})
	}
	if !g.flight.active() {
		return
	}
	roster := g.lobby.Roster()
	for rank, seat := range roster.Successors() {
		m := roster.Seats[seat]
		if seat == g.lobby.Seat() {
			s.rank = rank
			continue
		}
		target := Target{Address: seenFrom(g.host.Address, m.Address), Fingerprint: m.Device, Name: roster.Name}
		s.candidates = append(s.candidates, &candidate{link: link{Target: target}, rank: rank})
	}
	switch {
	case handedOver:
		g.planTakeOver(0)
	case g.options.OnHostLoss == TakeOverOnLoss:
		g.planTakeOver(hostGrace + 2*g.lobby.Ping())
	}
}

// seenFrom turns a successor's address as the host saw it into one that this device can dial.
// One on the host's loopback is on the host's machine, and a zone names this device's interface.
func seenFrom(host, successor string) string {
	h, hostErr := netip.ParseAddrPort(host)
	s, err := netip.ParseAddrPort(successor)
	switch {
	case hostErr != nil || err != nil:
		return successor
	case s.Addr().IsLoopback():
		return netip.AddrPortFrom(h.Addr(), s.Port()).String()
	case s.Addr().Zone() != "":
		return netip.AddrPortFrom(s.Addr().WithZone(h.Addr().Zone()), s.Port()).String()
	}
	return successor
}

// canTakeOver reports whether the guest has lost its host and could go on as one.
func (g *Guest) canTakeOver() bool {
	return g.search != nil && g.search.why != nil && g.search.rank != formerHost && g.flight.active() && g.session.Loaded()
}

func (g *Guest) planTakeOver(grace time.Duration) {
	if s := g.search; g.canTakeOver() && s.takeOverAt == 0 {
		s.takeOverAt = g.now + grace + time.Duration(s.rank)*(turnEvery+3*g.lobby.Ping())
	}
}

// turnHasCome reports whether the guest should now become the host.
func (g *Guest) turnHasCome() bool {
	s := g.search
	if s == nil || s.takeOverAt == 0 || g.now < max(s.takeOverAt, s.notBefore) {
		return false
	}
	// Whoever is ahead and in the middle of answering is heard out.
	return !slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.rank < s.rank && c.lobby != nil })
}

// takeOver turns the guest into the room's host.
func (g *Guest) takeOver() *Room {
	g.endSearch()
	host, config := g.session.TakeOver(), g.device.hostConfig()
	run := host.Run()
	r := &Room{
		device: g.device, build: config.Build, lobby: g.lobby.TakeOver(g.now, config, run),
		session: host, flight: g.flight, company: g.company, runs: run.Number, now: g.now,
	}
	r.flight.run = run
	roster := r.lobby.Roster()
	awaitPilots(host, &roster)
	r.pump()
	r.device.Emit(HostChanged{Tick: r.flight.sim.Status().Tick})
	r.company.update(r.device, &roster, r.lobby.Seat())
	return r
}

// answer is what a guest says to another that takes it for the new host.
func (g *Guest) answer() *lobby.Refusal {
	switch {
	case g.link != nil:
		return &lobby.Refusal{Reason: lobby.HostAlive, Text: "that device is not the host."}
	case g.search != nil && g.search.takeOverAt != 0:
		return &lobby.Refusal{Reason: lobby.HostSoon, Text: "that device is not the host yet."}
	}
	return errNoRoom
}

func (g *Guest) seek() {
	s := g.search
	for _, c := range s.candidates {
		if err := g.try(c); g.search != s {
			return
		} else if err != nil {
			g.failed(c, err)
		}
		if g.search != s {
			return
		}
	}
	limit := lobby.SeatHold
	if g.options.OnHostLoss == EndOnLoss {
		if limit = handOverTimeout; s.why != nil && s.why.Reason == lobby.Silent {
			limit = lobby.SilenceTimeout
		}
	}
	if s.why != nil && (g.now-s.since >= limit || len(s.candidates) == 0 && s.takeOverAt == 0) {
		g.quit(&Departure{HostLost, s.why.Text})
	}
}

var errRedial = errors.New("the handshake is to start afresh")

// try moves one candidate's dialling and handshake on.
func (g *Guest) try(c *candidate) error {
	if c.conn == nil {
		if g.now < c.at {
			return nil
		}
		c.conn, c.at = g.endpoint.Dial(c.Address, c.Fingerprint), g.now
	}
	if c.lobby == nil {
		remote, established := c.conn.Remote()
		if !established {
			if g.search.why != nil && g.now-c.at >= redialAfter && !c.viaRelay() {
				return errRedial
			}
			_, err := c.conn.Poll()
			return err
		}
		c.Fingerprint = remote.Fingerprint
		c.lobby = g.greet(remote.Fingerprint)
	}
	defer c.conn.Flush()
	for range pollBatch {
		msg, err := c.conn.Poll()
		if err != nil {
			return err
		}
		if msg == nil {
			c.lobby.Advance(g.now)
		} else {
			c.lobby.Receive(g.now, msg)
		}
		if err := g.onHandshake(c); err != nil || msg == nil || g.search == nil {
			return err
		}
	}
	return nil
}

func (g *Guest) greet(host lobby.Fingerprint) *lobby.Client {
	if g.lobby != nil {
		return g.lobby.Again(g.now, host)
	}
	o := g.options
	return lobby.NewClient(g.now, lobby.Hello{
		Build: Build(g.device.Content), Room: o.Room, Spectator: o.Spectate, Pilot: g.device.Pilot,
		Device: g.device.Fingerprint, CanHost: !o.Spectate, Rejoin: o.Rejoin,
		Token: o.tokenFor(host), Open: o.Open, OpenKey: o.openKey,
	}, lobby.Credentials{Password: o.Password, Tickets: o.Tickets}, host)
}

func (g *Guest) onHandshake(c *candidate) error {
	for _, event := range c.output() {
		switch e := event.(type) {
		case lobby.Account:
			g.signedIn(&c.link, e)
		case lobby.ContentFetched:
			if err := g.adopt(&c.link, e.Content); err != nil {
				return err
			}
			c.output()
		case lobby.Ended:
			if e.Why.Reason == lobby.Silent {
				return errors.New("it stopped answering")
			}
			return c.rejection(e.Why.Reason, e.Why.Text)
		case lobby.Welcomed:
			won := c.link
			c.conn = nil
			g.endSearch()
			g.admitted(&won, e)
		}
	}
	return nil
}

// failed ends the join, or lets the candidate be tried again.
func (g *Guest) failed(c *candidate, err error) {
	s := g.search
	c.conn.Abort()
	c.conn, c.lobby, c.at = nil, nil, g.now+retryAfter
	rejection, refused := errors.AsType[*Rejection](err)
	relayErr, relayed := errors.AsType[*relay.Error](err)
	switch {
	case s.why == nil && (refused || relayed):
		g.quit(err)
	case relayed:
		s.relayFailed(c, relayErr)
	case s.why == nil:
		g.quit(fmt.Errorf("Can't join %s at %s: %w.", c.Name, c.Address, err))
	case !refused, rejection.Reason == lobby.NoRoom, rejection.Reason == lobby.Unavailable:
	case rejection.Reason == lobby.HostAlive, rejection.Reason == lobby.HostSoon && c.rank < s.rank:
		// Longer than the next try takes, so this lasts for as long as the answer stays the same.
		s.notBefore = g.now + retryAfter + hostGrace + 4*g.lobby.Ping()
	case rejection.Reason == lobby.HostSoon:
	case rejection.Reason == lobby.Banned:
		g.quit(&Departure{Kicked, rejection.Message})
	default:
		g.quit(&Departure{HostLost, rejection.Message})
	}
}

func (g *Guest) endSearch() {
	if g.search == nil {
		return
	}
	for _, c := range g.search.candidates {
		if c.conn != nil {
			c.conn.Abort()
		}
	}
	g.search = nil
}

// Retarget adds an address at which the lost host's room was seen, as after its address changed.
func (g *Guest) Retarget(address string) {
	s := g.search
	if s == nil || s.why == nil || len(s.candidates) > 2*session.Seats ||
		slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.Address == address }) {
		return
	}
	target := g.host
	target.Address = address
	s.candidates = append(s.candidates, &candidate{link: link{Target: target}, rank: formerHost})
}
