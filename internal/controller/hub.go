package controller

import (
	"io"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// Hub is all the controllers of one device. Its methods belong to one goroutine, and none waits.
type Hub struct {
	device Device
	random io.Reader

	phones []*phone
	// pilots holds, by the device's places, those that a phone flies or is expected back to.
	pilots   [session.Seats]*pilot
	kicked   []token
	guessers map[string]*rate.Limiter
	arrivals *rate.Limiter
}

// phone is one link, from its opening to its end.
type phone struct {
	link  Link
	ended bool
	// pilot is nil until the phone is admitted. Till then heard stays at its opening.
	pilot *pilot
	heard time.Duration
	nonce *[16]byte
	flood *rate.Limiter

	shown   []byte
	shownAt time.Duration
}

// pilot is a controller's hold on a place, which outlasts its links.
type pilot struct {
	place int
	token token
	// phone is nil while it is away.
	phone   *phone
	heard   time.Duration
	resting bool
	input   session.Input
	orders  *rate.Limiter

	name   string
	assist bool
	// setup is the last that the device was given for this pilot.
	setup game.Setup
	// hits counts what has hurt the ship, so that a screen that is skipped loses none.
	hits, hitTicks int32
	note           string
	noteUntil      time.Duration
}

// NewHub has no controllers yet.
func NewHub(device Device, random io.Reader) *Hub {
	return &Hub{
		device: device, random: random, guessers: map[string]*rate.Limiter{},
		arrivals: rate.NewLimiter(arrivalsPerSecond, arrivalsBurst),
	}
}

// Connect takes a new link.
func (h *Hub) Connect(now time.Duration, link Link) {
	h.phones = append(h.phones, &phone{link: link, heard: now, flood: rate.NewLimiter(floodPerSecond, floodBurst)})
}

// Places marks the device's places that are controllers.
func (h *Hub) Places() (places [session.Seats]bool) {
	for place, p := range h.pilots {
		places[place] = p != nil
	}
	return places
}

// Steer acts on all that the phones have sent, and sets the inputs of their places. It comes before the device's beat.
func (h *Hub) Steer(now time.Duration, inputs *[session.Seats]session.Input) {
	h.Sweep()
	for _, ph := range h.phones {
		h.read(now, ph)
	}
	h.phones = slices.DeleteFunc(h.phones, func(ph *phone) bool { return ph.ended })
	for _, p := range h.pilots {
		if p == nil {
			continue
		}
		h.attend(now, p)
		inputs[p.place] = p.input
		p.input.Dash, p.input.Decoy = false, false
	}
}

// Sweep lets go of the pilots that the device has removed, before their places can be given to others.
func (h *Hub) Sweep() {
	for place, p := range h.pilots {
		if p != nil && !h.device.State().Places[place].Here {
			h.forget(p, endRemoved)
		}
	}
}

func (h *Hub) read(now time.Duration, ph *phone) {
	for range maxUnread {
		if ph.ended || ph.pilot == nil && h.arrivals.TokensAt(clock(now)) < 1 {
			break
		}
		message, open := ph.link.Receive()
		if !open {
			h.hangUp(ph, nil)
		}
		if message == nil {
			break
		}
		h.take(now, ph, message)
	}
	if now-ph.heard >= lobby.SilenceTimeout {
		h.hangUp(ph, nil)
	}
}

func (h *Hub) take(now time.Duration, ph *phone, message []byte) {
	o, err := parseOrder(message)
	switch {
	case err != nil:
		h.hangUp(ph, endGarbled)
	case !ph.flood.AllowN(clock(now), 1):
		h.hangUp(ph, endFlooded)
	case ph.pilot == nil:
		h.greet(now, ph, o)
	default:
		ph.heard, ph.pilot.heard = now, now
		h.obey(now, ph.pilot, o)
	}
}

// attend follows a pilot's phone as it goes quiet and comes back, and the device's shop as it changes.
func (h *Hub) attend(now time.Duration, p *pilot) {
	quiet, state := now-p.heard, h.device.State()
	inLobby, shop := state.Phase == netplay.InLobby, p.fitted(state.Setup, p.setup.Hull)
	if quiet >= releaseAfter {
		p.input = session.Input{}
	}
	if inLobby && quiet >= lobby.SeatHold {
		h.remove(p, endRemoved)
		return
	}
	if shop != p.setup {
		_ = h.wish(p, state.member(p.place).Ready, p.name, shop.Hull) // the next beat tries again
	}
	resting := p.phone == nil || quiet >= restAfter
	if resting != p.resting && h.device.RestPilot(p.place, resting) == nil {
		p.resting = resting
	}
}

// hangUp ends a link, with a reason unless the page should just dial again. Its pilot keeps the seat.
func (h *Hub) hangUp(ph *phone, why *end) {
	if ph.ended {
		return
	}
	ph.ended = true
	if why != nil {
		ph.link.Send(reply{End: why}.encode())
	}
	ph.link.Close()
	if p := ph.pilot; p != nil {
		p.phone, p.input = nil, session.Input{}
	}
}

// forget is for a pilot that the device no longer has.
func (h *Hub) forget(p *pilot, why *end) {
	h.pilots[p.place] = nil
	if p.phone != nil {
		h.hangUp(p.phone, why)
	}
}

func (h *Hub) remove(p *pilot, why *end) {
	h.forget(p, why)
	_ = h.device.RemovePilot(p.place) // it fails only if the pilot is gone already
}

// Unseated says that the host has refused or kicked the pilot at a place. A phone that was kicked stays out.
func (h *Hub) Unseated(place int, why *lobby.Refusal) {
	p := h.pilots[place]
	switch {
	case p == nil:
	case why.Reason == lobby.Kicked:
		h.kicked = append(h.kicked[max(0, len(h.kicked)+1-maxKicked):], p.token)
		h.forget(p, endKicked)
	default:
		h.forget(p, refused(why.Text))
	}
}

// Close tells every phone that the device is out of the room, and why if it did not choose to be.
func (h *Hub) Close(cause error) {
	why := endGone
	if cause != nil {
		why = &end{why.Why, "The screen that you fly on is out of the room. " + sentence(cause.Error())}
	}
	for _, ph := range h.phones {
		h.hangUp(ph, why)
	}
	h.phones, h.pilots = nil, [session.Seats]*pilot{}
}
