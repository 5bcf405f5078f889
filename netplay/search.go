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
	// retryAfter is the pause between two tries at one host.
	retryAfter = 100 * time.Millisecond
	// relayRetryEvery is longer, since a relay's owner pays for each try. It counts from the dial, so that a slow
	// path, which can least afford it, adds no pause to its round trips.
	relayRetryEvery = 400 * time.Millisecond
	// lanFirst keeps a guest that has both ways to a new host off the slower one.
	lanFirst = time.Second
	// handOverTimeout is enough for every successor's turn.
	handOverTimeout = 15 * time.Second
	// maxAttempts bounds what announcements and referrals can make a guest dial.
	maxAttempts = 4 * session.Seats
)

// search is what a guest knows while it tries its former host, every other pilot and the relay at once.
type search struct {
	since time.Duration
	why   *lobby.Refusal // the link was lost
	// lost is the host or the relay, or NothingLost while that is not known.
	lost Loss
	candidacy
}

func (g *guest) becomeSearching(why *lobby.Refusal, lost Loss) {
	g.state, g.search = searching, search{since: g.now, why: why, lost: lost}
	roster := g.lobby.Roster()
	// A host that has stepped down is now a guest of the other, and says where that is.
	g.tryLAN(g.hostByLAN)
	g.followReferral(g.referral)
	g.referral = referral{}
	g.tryRelay(roster.Relay.Address)
	if g.relayed {
		g.tryRelay(g.host.Address)
	}
	for _, m := range roster.Seats {
		if !g.lobby.Owns(m) && g.run.active() {
			g.tryPilot(m)
		}
	}
	g.standForHost()
}

func (g *guest) tryPilot(m lobby.Member) {
	address := g.lanAddress(m)
	g.tryLAN(Target{Address: address, Fingerprint: m.Device})
	// A successor opens its firewall to the pilots by dialling them. It cannot dial a spectator or a page.
	own := g.lobby.Seat()
	unknown := own == session.NoSeat || g.lobby.Roster().Seats[own].Address == ""
	at, err := netip.ParseAddrPort(address)
	if err == nil && g.device.UsualPort != 0 && unknown {
		g.tryLAN(Target{Address: netip.AddrPortFrom(at.Addr(), g.device.UsualPort).String(), Fingerprint: m.Device})
	}
}

// lanAddress is where this device can dial another pilot, or empty. To one that came by the relay
// the roster's addresses mean nothing: they are another network's.
func (g *guest) lanAddress(m lobby.Member) string {
	switch {
	case g.relayed || m.Relayed:
		return ""
	case m.Host:
		return g.host.Address
	}
	return seenFrom(g.host.Address, m.Address)
}

// seenFrom turns an address as a third device saw it into one that this device can dial.
// One on that device's loopback is on its machine, and a zone names this device's interface.
func seenFrom(third, address string) string {
	t, thirdErr := netip.ParseAddrPort(third)
	a, err := netip.ParseAddrPort(address)
	switch {
	case thirdErr != nil || err != nil:
		return address
	case a.Addr().IsLoopback():
		return netip.AddrPortFrom(t.Addr(), a.Port()).String()
	case a.Addr().Zone() != "":
		return netip.AddrPortFrom(a.Addr().WithZone(t.Addr().Zone()), a.Port()).String()
	}
	return address
}

func (g *guest) tryLAN(t Target) {
	left := g.search.why.Reason == lobby.HandedOver && t.Address == g.host.Address && t.Fingerprint == g.host.Fingerprint
	if !left {
		g.try(&attempt{Target: t})
	}
}

// tryRelay asks whoever holds the room there. The relay has its secret too, so that may be a stranger.
func (g *guest) tryRelay(address string) {
	a := &attempt{Target: Target{Address: address}, relayed: true}
	if !g.relayed && g.search.why.Reason != lobby.Silent {
		a.at = g.now + lanFirst
	}
	if g.device.hasRelay() {
		g.try(a)
	}
}

func (g *guest) try(a *attempt) {
	known := slices.ContainsFunc(g.attempts, func(other *attempt) bool {
		return other.Address == a.Address && (other.Fingerprint == a.Fingerprint || a.relayed)
	})
	if a.Address != "" && !known && len(g.attempts) < maxAttempts {
		a.Name = g.lobby.Roster().Name
		g.attempts = append(g.attempts, a)
	}
}

func (g *guest) followReferral(r referral) {
	g.tryLAN(r.host)
	g.tryRelay(r.relay)
}

// sighted tries a host that is announced with the room's ID. Anyone can announce that, so one that
// this device has never seen in the room must prove that it belongs there.
func (g *guest) sighted(t Target) {
	if g.knows(t.Fingerprint) {
		g.tryLAN(t)
	} else if len(g.attempts) < maxAttempts-session.Seats {
		g.try(&attempt{Target: t, stranger: true})
	}
}

// knows reports whether the roster vouches for a device.
func (g *guest) knows(device lobby.Fingerprint) bool {
	seats := g.lobby.Roster().Seats
	seated := slices.ContainsFunc(seats[:], func(m lobby.Member) bool { return m.Taken && m.Device == device })
	return seated || device == g.host.Fingerprint
}

// planRetry learns from a failed attempt, and says when it is made again.
func (g *guest) planRetry(a *attempt, err error) {
	dialled := a.at
	a.at = g.now + retryAfter
	if relayErr, relayed := errors.AsType[transport.RelayError](err); relayed {
		a.at = max(g.now, dialled+relayRetryEvery)
		g.onRelayAnswer(a, relayErr)
		return
	}
	rejection, refused := errors.AsType[*Rejection](err)
	if !refused {
		return
	}
	a.answeredAt, a.bade = dialled, a.bidding
	switch rejection.Reason {
	case lobby.NoRoom, lobby.Unavailable:
	case lobby.HostAlive, lobby.HostSoon, lobby.HostMissing:
		g.onPilotAnswer(a, rejection.Reason)
	case lobby.Banned:
		g.becomeGone(&Departure{Kicked, rejection.Message})
	default:
		g.becomeGone(&Departure{HostLost, rejection.Message})
	}
}

func (g *guest) onRelayAnswer(a *attempt, err transport.RelayError) {
	s := &g.search
	if err.Final() {
		g.attempts = slices.DeleteFunc(slices.Clone(g.attempts), func(other *attempt) bool { return other == a })
	}
	a.answeredAt = g.now
	if !g.relayed {
		return
	}
	s.why, s.lost = &lobby.Refusal{Reason: s.why.Reason, Text: err.Error()}, lossBehind(err)
	if roster := g.lobby.Roster(); err.HostGone() && len(roster.Successors()) > 1 {
		g.onConfirmed()
	}
}

func lossBehind(err transport.RelayError) Loss {
	if err.HostGone() {
		return LostHost
	}
	return LostRelay
}

// endSearchIfOver gives up once no seat would be kept any longer, or nobody is left to ask.
func (g *guest) endSearchIfOver() {
	s, limit := &g.search, lobby.SeatHold
	switch {
	case g.options.OnHostLoss != EndOnLoss:
	case s.why.Reason == lobby.Silent:
		limit = lobby.SilenceTimeout
	default:
		limit = handOverTimeout
	}
	if g.now-s.since >= limit || len(g.attempts) == 0 && s.takeOverAt == 0 && !g.canTakeOver() {
		g.giveUp(s.why)
	}
}

// giveUp leaves a room whose host is out of reach, and names the true cause.
func (g *guest) giveUp(why *lobby.Refusal) {
	if g.offline && why.Reason == lobby.Silent {
		g.becomeGone(&Departure{HostLost, "This device has lost its network. Check its Wi-Fi or cable, and join again."})
	} else {
		g.becomeGone(&Departure{HostLost, why.Text})
	}
}

// discount takes a span in which the guest could hear nobody, frozen or with no network, out of its search.
func (g *guest) discount(span time.Duration) {
	if !g.offline || g.options.OnHostLoss != EndOnLoss {
		g.search.since += span
	}
	g.search.askingSince = g.now
	if g.offline {
		g.search.notBefore = g.now + redialAfter + askFor
	}
}
