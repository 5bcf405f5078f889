package netplay

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const (
	// retryAfter is the pause between two tries at one host. A relay's owner pays for each try.
	retryAfter, relayRetryAfter = 100 * time.Millisecond, 400 * time.Millisecond
	// hostGrace is the first successor's last try at the host, and turnEvery is how much longer
	// each later successor waits for the one before it.
	hostGrace, turnEvery = 300 * time.Millisecond, 600 * time.Millisecond
	// handOverTimeout is enough for every successor's turn.
	handOverTimeout = 10 * time.Second

	formerHost = -1
)

// search is what a guest knows while it tries its former host and all successors at once.
type search struct {
	since time.Duration
	why   *lobby.Refusal // the link was lost
	// rank is this device's place among the successors, or formerHost if it has none.
	rank int
	// takeOverAt is when it will host, or 0 if it does not mean to.
	takeOverAt time.Duration
	// notBefore puts that off while somebody has a better claim.
	notBefore time.Duration
}

func (g *guest) becomeSearching(why *lobby.Refusal) {
	g.state, g.search = searching, search{since: g.now, why: why, rank: formerHost}
	handedOver := why.Reason == lobby.HandedOver
	if !handedOver {
		g.attempts = append(g.attempts, &attempt{Target: g.host, rank: formerHost})
	}
	if !g.run.active() {
		return
	}
	roster := g.lobby.Roster()
	for rank, seat := range roster.Successors() {
		m := roster.Seats[seat]
		if seat == g.lobby.Seat() {
			g.search.rank = rank
			continue
		}
		target := Target{Address: seenFrom(g.host.Address, m.Address), Fingerprint: m.Device, Name: roster.Name}
		g.attempts = append(g.attempts, &attempt{Target: target, rank: rank})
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

func (g *guest) retarget(address string) {
	known := slices.ContainsFunc(g.attempts, func(a *attempt) bool { return a.Address == address })
	if known || len(g.attempts) > 2*session.Seats {
		return
	}
	target := g.host
	target.Address = address
	g.attempts = append(g.attempts, &attempt{Target: target, rank: formerHost})
}

// planRetry learns from a failed attempt, and says when it is made again.
func (g *guest) planRetry(a *attempt, err error) {
	s := &g.search
	a.at = g.now + retryAfter
	rejection, refused := errors.AsType[*Rejection](err)
	relayErr, relayed := errors.AsType[transport.RelayError](err)
	switch {
	case relayed:
		a.at, s.why = g.now+relayRetryAfter, &lobby.Refusal{Reason: s.why.Reason, Text: relayErr.Error()}
		if relayErr.Final() {
			g.attempts = slices.DeleteFunc(slices.Clone(g.attempts), func(other *attempt) bool { return other == a })
		}
	case !refused, rejection.Reason == lobby.NoRoom, rejection.Reason == lobby.Unavailable:
	case rejection.Reason == lobby.HostAlive, rejection.Reason == lobby.HostSoon && a.rank < s.rank:
		// Longer than the next try takes, so this lasts for as long as the answer stays the same.
		s.notBefore = g.now + retryAfter + hostGrace + 4*g.lobby.Ping()
	case rejection.Reason == lobby.HostSoon:
	case rejection.Reason == lobby.Banned:
		g.becomeGone(&Departure{Kicked, rejection.Message})
	default:
		g.becomeGone(&Departure{HostLost, rejection.Message})
	}
}

func (g *guest) searchIsOver() bool {
	s, limit := g.search, lobby.SeatHold
	switch {
	case g.options.OnHostLoss != EndOnLoss:
	case s.why.Reason == lobby.Silent:
		limit = lobby.SilenceTimeout
	default:
		limit = handOverTimeout
	}
	return g.now-s.since >= limit || len(g.attempts) == 0 && s.takeOverAt == 0
}

// answer is what a guest says to another that takes it for the new host.
func (g *guest) answer() *lobby.Refusal {
	switch {
	case g.linked():
		return &lobby.Refusal{Reason: lobby.HostAlive, Text: "that device is not the host."}
	case g.state == searching && g.search.takeOverAt != 0:
		return &lobby.Refusal{Reason: lobby.HostSoon, Text: "that device is not the host yet."}
	}
	return noSuchRoom
}

// canTakeOver reports whether the guest has lost its host and could go on as one.
func (g *guest) canTakeOver() bool {
	return g.state == searching && g.search.rank != formerHost && g.run.active() && g.run.started
}

func (g *guest) planTakeOver(grace time.Duration) {
	if s := &g.search; g.canTakeOver() && s.takeOverAt == 0 {
		s.takeOverAt = g.now + grace + time.Duration(s.rank)*(turnEvery+3*g.lobby.Ping())
	}
}

// turnHasCome reports whether the guest should now become the host.
func (g *guest) turnHasCome() bool {
	s := g.search
	if g.state != searching || s.takeOverAt == 0 || g.now < max(s.takeOverAt, s.notBefore) {
		return false
	}
	// Whoever is ahead and in the middle of answering is heard out.
	return !slices.ContainsFunc(g.attempts, func(a *attempt) bool { return a.rank < s.rank && a.lobby != nil })
}

// becomeHost returns the room in which the guest goes on. The guest is of no use afterwards.
func (g *guest) becomeHost() *Room {
	g.endAttempts()
	host := g.session.TakeOver()
	r := &Room{device: g.device, lobby: g.lobby.TakeOver(g.now, g.device.hostConfig(), host.Run()), seats: g.seats, now: g.now}
	r.becomeRunning(host, g.run)
	awaitPilots(host, r.lobby.Roster())
	r.dispatch()
	r.device.Emit(HostChanged{Tick: r.run.tick()})
	r.seats.update(r.device, r.lobby.Roster(), r.lobby.Seat())
	return r
}
