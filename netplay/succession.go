package netplay

import (
	"bytes"
	"slices"
	"time"

	"darkcosmos/lobby"
)

const (
	// askFor is how long a successor waits for pilots who do not answer, on top of a few round trips.
	askFor      = 600 * time.Millisecond
	slowestPing = 250 * time.Millisecond
	// Those who came by the relay can ask nobody. They leave lanTurn to the LAN's pilots, and
	// relayTurn to each other.
	lanTurn, relayTurn = 1500 * time.Millisecond, 200 * time.Millisecond
	// hearOutFor is how long it waits for one who is in the middle of answering.
	hearOutFor = 2 * time.Second
	// A pilot who lets another go first holds back for holdFor. The other acts only on answers
	// younger than answerLife, so both cannot host.
	holdFor, answerLife = 1500 * time.Millisecond, 1200 * time.Millisecond
	// moveFor is how long a side that has yielded tries the other, before it goes on by itself after all.
	moveFor = 3 * time.Second
	// longGap between two beats is a freeze.
	longGap = 250 * time.Millisecond
)

// candidacy is a searching guest's claim to be the next host.
type candidacy struct {
	// place is this device's among the successors, counted from 1, or 0 if it has none.
	place int
	// earliest is when the host has been silent for long enough.
	earliest time.Duration
	// takeOverAt is when it will host, or 0 if it does not mean to.
	takeOverAt time.Duration
	// notBefore puts that off while somebody has a better claim.
	notBefore   time.Duration
	askingSince time.Duration
	// chosen means that the player has asked to go on.
	chosen bool
}

// standForHost finds the guest's place at the start of a search, and plans what needs no answer.
func (g *guest) standForHost() {
	s, roster := &g.search, g.lobby.Roster()
	order := roster.Successors()
	s.place = slices.IndexFunc(order, func(seat uint8) bool { return g.lobby.Owns(roster.Seats[seat]) }) + 1
	s.askingSince = g.now
	// A host that has stepped down goes first, with a seat or without.
	if s.why.Reason == lobby.Merged && (g.hosted || s.place > 0) {
		s.place++
	}
	// The relay tells of a lost host at once, and pilots on the LAN learn of it only by its silence.
	behindLAN := g.relayed && len(order) > 0 && !roster.Seats[order[0]].Relayed
	switch {
	case s.why.Reason == lobby.Merged:
		s.earliest = g.now + moveFor
	case s.why.Reason == lobby.HandedOver && !behindLAN:
		s.earliest = g.now
	default:
		s.earliest = g.now + max(0, lobby.SilenceTimeout-g.lobby.Quiet(g.now))
		if behindLAN {
			s.earliest += lanTurn
		}
		if g.options.OnHostLoss != TakeOverOnLoss {
			return
		}
	}
	g.planTakeOver()
}

func (g *guest) planTakeOver() {
	s := &g.search
	if s.place == 0 || s.takeOverAt != 0 {
		return
	}
	s.takeOverAt = max(g.now, s.earliest)
	if g.relayed {
		s.takeOverAt += time.Duration(s.place-1) * relayTurn
	}
}

// onConfirmed hears that somebody else has lost the host too.
func (g *guest) onConfirmed() {
	if g.options.OnHostLoss == TakeOverIfConfirmed {
		g.planTakeOver()
	}
}

func (g *guest) onPilotAnswer(a *attempt, answer lobby.Reason) {
	s := &g.search
	if answer != lobby.HostAlive {
		g.onConfirmed()
	}
	// One who has not had the host's goodbye yet will ask this device when it has.
	uninformed := answer == lobby.HostAlive && s.why.Reason == lobby.HandedOver && a.follows == g.host.Fingerprint
	if answer != lobby.HostMissing && !uninformed {
		// Longer than the next try takes, so this lasts for as long as the answer stays the same.
		s.notBefore = max(s.notBefore, g.now+retryAfter+g.patience())
	}
}

// patience is how long a dial and a hello may take. A ping from a time of outage is not believed.
func (g *guest) patience() time.Duration { return askFor + 4*min(g.lobby.Ping(), slowestPing) }

// answer is what a guest says to another that takes it for the new host.
func (g *guest) answer(a *Arrival) *lobby.Refusal {
	asker := a.Hello
	if !g.vouchesFor(asker.Crew, asker.Device) {
		return noSuchRoom
	}
	if g.linked() {
		g.refer(a.conn)
		return &lobby.Refusal{Reason: lobby.HostAlive, Text: "that device is not the host."}
	}
	if !asker.Spectator {
		g.onConfirmed()
	}
	bid, own := g.bid(), g.device.Fingerprint
	goesFirst := asker.Bid != 0 && (bid == 0 || asker.Bid < bid || asker.Bid == bid && bytes.Compare(asker.Device[:], own[:]) < 0)
	if goesFirst {
		g.search.notBefore = max(g.search.notBefore, g.now+holdFor)
	} else if bid != 0 {
		return &lobby.Refusal{Reason: lobby.HostSoon, Text: "that device is not the host yet."}
	}
	return &lobby.Refusal{Reason: lobby.HostMissing, Text: "that device has lost the host too."}
}

func (g *guest) vouchesFor(proof []byte, from lobby.Fingerprint) bool {
	if g.state == joining || g.state == gone {
		return false
	}
	roster := g.lobby.Roster()
	return roster.Vouches(proof, from, g.device.Fingerprint)
}

// canTakeOver reports whether the guest has lost its host and could go on as one.
func (g *guest) canTakeOver() bool {
	return g.state == searching && g.search.place > 0 && !g.offline && g.run.active() && g.session.InSync()
}

// offersTakeOver reports whether the guest could host, and will not unless its player says so.
func (g *guest) offersTakeOver() bool {
	s := &g.search
	return g.canTakeOver() && !s.chosen && (s.takeOverAt == 0 || s.lost == LostRelay)
}

// bid is the guest's place if it means to host, and otherwise 0. Among those who came by the relay, that decides.
func (g *guest) bid() uint8 {
	if !g.canTakeOver() || g.search.takeOverAt == 0 || g.relayed {
		return 0
	}
	return uint8(g.search.place)
}

// turnHasCome reports whether the guest should now become the host. It has asked every other pilot
// by then, which also opens its own firewall to them.
func (g *guest) turnHasCome() bool {
	s := &g.search
	if !g.canTakeOver() || s.takeOverAt == 0 || g.now < max(s.takeOverAt, s.notBefore) {
		return false
	}
	if g.relayed && !s.chosen {
		return g.device.hasRelay() && g.device.ClaimRelay()
	}
	asked, patience := g.now-s.askingSince, g.patience()
	return !slices.ContainsFunc(g.attempts, func(a *attempt) bool {
		fresh := a.answeredAt >= s.askingSince && g.now-a.answeredAt < answerLife
		switch {
		case fresh && (a.bade || g.relayed):
			return false
		case a.lobby != nil:
			return g.now-a.at < hearOutFor
		case a.relayed:
			return !fresh && s.why.Reason == lobby.Silent && asked < patience
		}
		// One who has answered before this device bid is asked again.
		return fresh || asked < patience
	})
}

// becomeHost returns the room in which the guest goes on. The guest is of no use afterwards.
func (g *guest) becomeHost() *Room {
	g.endAttempts()
	host, before := g.session.TakeOver(), g.lobby.Roster()
	r := &Room{
		device: g.device, lobby: g.lobby.TakeOver(g.now, g.device.hostConfig(), host.Run()), seats: g.seats, now: g.now,
		seated:  g.seated,
		options: RoomOptions{OnHostLoss: g.options.OnHostLoss, Tickets: []lobby.Ticket{g.ticket}},
	}
	for seat, m := range before.Seats {
		r.lobby.Recall(uint8(seat), g.lanAddress(m))
	}
	// A host that was only a screen has no seat to be missed by.
	hadSeat := slices.ContainsFunc(before.Seats[:], func(m lobby.Member) bool { return m.Host })
	if !hadSeat && !g.hosted && g.search.why.Reason != lobby.HandedOver {
		r.noteFreed(lobby.Member{Away: true, Device: g.host.Fingerprint, Address: g.lanAddress(lobby.Member{Host: true})})
	}
	r.becomeRunning(host, g.run)
	r.followSeats()
	awaitPilots(host, r.lobby.Roster())
	r.dispatch()
	r.device.Emit(HostChanged{Tick: r.run.tick()})
	r.seats.update(r.device, r.lobby)
	return r
}

// becomeGuest returns the guest as which a host goes over to another host of its run, and sends
// all in the room there too. The room is of no use afterwards.
func (r *Room) becomeGuest(p *Player, other referral) *guest {
	d := r.device
	if r.state == running {
		d.Emit(Interrupted{Yielding: true})
	}
	for _, m := range r.members {
		other.sendTo(m.conn)
	}
	g := &guest{
		device: d, endpoint: p.endpoint, now: r.now, offline: p.offline, seats: r.seats, referral: other, yielded: true,
		options: GuestOptions{Ready: true, OnHostLoss: r.options.OnHostLoss}, seated: r.seated, hosted: true,
		lobby:   r.lobby.StepDown(r.now, d.hello(), lobby.Credentials{Tickets: r.options.Tickets}),
		relayed: other.host.Address == "",
	}
	if len(r.options.Tickets) > 0 {
		g.ticket = r.options.Tickets[0]
	}
	r.flush()
	if r.state == running {
		g.session, g.run = r.session.StepDown(), r.run
		g.run.timeline = g.session
	}
	r.state = closed
	g.becomeSearching(&lobby.Refusal{Reason: lobby.Merged, Text: "The run goes on under another host, which could not be reached."}, NothingLost)
	return g
}
