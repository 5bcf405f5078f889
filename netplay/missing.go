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
		if m.Away && r.isHere(m) {
			continue
		}
		if m.Relayed {
			m.Address = ""
		}
		places = append(places, Target{Address: m.Address, Fingerprint: m.Device})
	}
	return places
}

// isHere reports whether the device of a ship that waits is in the room with other pilots.
func (r *Room) isHere(waiting lobby.Member) bool {
	seats := r.lobby.Roster().Seats
	sameDevice := func(m lobby.Member) bool { return m.Taken && !m.Away && m.Key == waiting.Key }
	return r.lobby.Owns(waiting) || slices.ContainsFunc(seats[:], sameDevice)
}

// noteFreed goes on looking for a pilot whose seat was freed while it was away.
func (r *Room) noteFreed(m lobby.Member) {
	if m.Away && !r.isHere(m) {
		r.expired = append(r.expired[max(0, len(r.expired)+1-maxExpired):], m)
	}
}

func (r *Room) noteAdmitted(device lobby.Fingerprint) {
	r.expired = slices.DeleteFunc(r.expired, func(m lobby.Member) bool { return m.Device == device })
}

// probe is a second connection to a host that has fallen silent. It says nothing.
type probe struct {
	conn transport.Conn // nil while the host is heard
	// until is when it is dialled afresh, or once it is established, when the link is given up.
	until       time.Duration
	established bool
}

// probeHost finds a link that is dead though its host is not, as after a sleep or a new address.
func (g *guest) probeHost() {
	p := &g.probe
	silent := g.linked() && !g.relayed && g.lobby.Quiet(g.now) >= missedAfter
	if p.conn != nil && (!silent || g.now >= p.until) {
		dead := silent && p.established
		g.endProbe()
		if dead {
			g.renewLink()
		}
		return
	}
	if p.conn == nil && silent {
		*p = probe{conn: g.endpoint.Dial(g.host.Address, g.host.Fingerprint), until: g.now + redialAfter}
	}
	if p.conn == nil || p.established {
		return
	}
	_, p.established = p.conn.Remote()
	if p.established {
		p.until = g.now + askFor // a link that is alive is heard again by then
	}
}

func (g *guest) endProbe() {
	if g.probe.conn != nil {
		g.probe.conn.Abort()
		g.probe = probe{}
	}
}

// renewLink gives a silent link up before its timeout, since a host of the run is within reach.
func (g *guest) renewLink() {
	g.onLostLink(&lobby.Refusal{Reason: lobby.Silent, Text: "Host disconnected: nothing was heard from it."}, NothingLost, true)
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
		g.renewLink()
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
