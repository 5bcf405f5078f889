package netplay

import (
	"slices"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const (
	// missedAfter is the silence after which a device may well be with another host.
	missedAfter = 2 * time.Second
	// maxExpired bounds the pilots that a host still looks for after their seats have gone.
	maxExpired = 8
)

// sharedRun returns the run that another host could have too: the one under way, or about to be resumed.
func (r *Room) sharedRun() (session.Run, bool) {
	switch {
	case r.state == running:
		return r.run.Run(), true
	case r.options.Resume != nil && r.state != closed:
		return r.options.Resume.Run, true
	}
	return session.Run{}, false
}

// missing returns the last known places of the run's pilots who are not here. A place may have no address.
func (r *Room) missing() (places []Target) {
	if _, shared := r.sharedRun(); !shared {
		return nil
	}
	roster, health := r.lobby.Roster(), r.lobby.Health()
	lost := slices.Clone(r.expired)
	for seat, m := range roster.Seats {
		if m.Away || health[seat].Quiet >= missedAfter {
			lost = append(lost, m)
		}
	}
	for _, m := range lost {
		if m.Relayed {
			m.Address = ""
		}
		places = append(places, Target{Address: m.Address, Fingerprint: m.Device})
	}
	return places
}

// noteFreed goes on looking for a pilot whose seat was freed while it was away.
func (r *Room) noteFreed(m lobby.Member) {
	if m.Away {
		r.expired = append(r.expired[max(0, len(r.expired)+1-maxExpired):], m)
	}
}

func (r *Room) noteAdmitted(device lobby.Fingerprint) {
	r.expired = slices.DeleteFunc(r.expired, func(m lobby.Member) bool { return m.Device == device })
}

// onCall hears from a host of the run that misses this device.
func (g *guest) onCall(conn transport.Conn, from side) {
	defer conn.Close()
	remote, _ := conn.Remote()
	if !g.vouchesFor(from.proof, remote.Fingerprint) {
		return
	}
	// Its own host may have given this link up, or be gone. Waiting for the timeout would only lose time.
	if g.linked() && g.lobby.Quiet(g.now) >= missedAfter {
		g.onLostLink(&lobby.Refusal{Reason: lobby.Silent, Text: "Host disconnected: nothing was heard from it."}, LostHost, true)
	}
	switch {
	case g.linked():
		g.refer(conn)
	case g.state == searching:
		g.try(&attempt{Target: Target{Address: remote.Address, Fingerprint: remote.Fingerprint}})
	}
}

// refer tells another device of the run where this one's host is.
func (g *guest) refer(conn transport.Conn) {
	r := referral{host: g.host, relay: g.lobby.Roster().Relay.Address}
	if g.relayed {
		r.host.Address = ""
	}
	r.sendTo(conn)
}
