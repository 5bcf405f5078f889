package lobby

import (
	"io"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// HostConfig is what a Host needs from its device.
type HostConfig struct {
	Build Build
	// Content is offered to a client whose hashes differ. It is at most 1 MiB.
	Content []byte
	Device  Fingerprint
	// CheckSetup says what is wrong with a pilot's setup, if anything.
	CheckSetup func(setup []byte) error
	// Random makes tickets and challenges. It must not fail.
	Random io.Reader
	// Unattended is for a room with nobody to ask. No ship goes to another device there, and a
	// saved seat is kept only for SeatHold into the run.
	Unattended bool
	// GuestSetup returns the setup for a signed-in pilot's guest, given the one that it wishes for.
	// With nil a guest has that pilot's own.
	GuestSetup func(of Account, wished []byte) []byte
	// CheckFurther may refuse one more pilot on a device that is in the room. It may be nil.
	CheckFurther func() *Refusal
}

// Host owns one room.
type Host struct {
	room
	config    HostConfig
	guests    []*guest
	screen    bool // the host has opened the room without a pilot of its own
	awaySince [session.Seats]time.Duration
	run       session.Run // the one in progress, while the roster says Running
	chatLimit *rate.Limiter
	guessers  map[string]*rate.Limiter // by address
	// savedSeats have a ship in a saved run, until that goes on.
	savedSeats [session.Seats]bool
	// stale marks a roster that the guests have not been sent; rosterAt is when they last were.
	stale    bool
	rosterAt time.Duration
}

// guest is a connection as its host sees it.
type guest struct {
	id     session.Peer
	origin Origin
	pulse  pulse
	flood  *rate.Limiter

	// Until it is admitted:
	since   time.Duration
	hellos  int
	nonce   *[16]byte
	mayRead bool // it was refused for its content, and has not fetched the host's yet
	// hello is held back, since heldAt, for the host's answer to ask, or else to see whether the
	// link in the device's own seat is alive.
	hello  *Hello
	heldAt time.Duration
	ask    *Ask

	admitted bool
	// member is what all of its seats have in common, and has the name that it watches under.
	member    Member
	chatLimit *rate.Limiter
	// unattended is from its hello.
	unattended  bool
	directLimit *rate.Limiter
}

// Origin is where a connection comes from.
type Origin struct {
	// Machine is its network address without a port. Wrong passwords are counted by it.
	Machine string
	// Address is where others could reach it as a host, or empty if they could not.
	Address string
	// Account is set by a server that has signed the connection in.
	Account *Account
	// Proven says that the transport has seen the hello's device prove its key.
	Proven bool
	// Relayed marks a connection through the room's relay.
	Relayed bool
}

// NewHost opens an empty room.
func NewHost(config HostConfig, id uint64, name string) *Host {
	h := &Host{
		room:   room{roster: Roster{ID: id, Name: name, HostApp: config.Build.Describe()}},
		config: config, chatLimit: newChatLimit(), guessers: map[string]*rate.Limiter{},
	}
	h.roster.hosts = []Fingerprint{config.Device}
	if config.Random != nil {
		_, _ = io.ReadFull(config.Random, h.roster.secret[:])
	}
	return h
}

func (h *Host) newTicket() (t Ticket) {
	_, _ = io.ReadFull(h.config.Random, t[:])
	return t
}

// Connect takes a new connection. Its hello follows through Receive.
func (h *Host) Connect(now time.Duration, id session.Peer, origin Origin) {
	if waiting := slices.DeleteFunc(slices.Clone(h.guests), func(g *guest) bool { return g.admitted }); len(waiting) >= maxWaiting {
		h.reject(now, waiting[0], refusef(TooManyTries, "more than %d devices are joining at once. Try again.", maxWaiting))
	}
	h.guests = append(h.guests, &guest{
		id: id, origin: origin, since: now,
		flood: rate.NewLimiter(floodPerSecond, floodBurst), chatLimit: newChatLimit(),
		directLimit: rate.NewLimiter(directivesPerSecond, directiveBurst),
	})
}

func (h *Host) guest(id session.Peer) *guest {
	for _, g := range h.guests {
		if g.id == id {
			return g
		}
	}
	return nil
}

// Guests calls each for every admitted peer, with its first pilot's seat.
func (h *Host) Guests(each func(id session.Peer, seat uint8)) {
	for _, g := range h.guests {
		if g.admitted {
			each(g.id, h.seatsOf(g).First())
		}
	}
}

// Receive takes every message from a peer, since each is a sign of life.
// It returns true for one that the session should have.
func (h *Host) Receive(now time.Duration, from session.Peer, msg []byte) (forSession bool) {
	g := h.guest(from)
	if g == nil {
		return false
	}
	g.pulse.heard = now
	switch {
	case !g.flood.AllowN(clock(now), 1):
		h.release(now, g, refusef(Dropped, "This device sent more than %d messages a second.", floodPerSecond))
	case !g.admitted:
		h.handshake(now, g, msg)
	case session.Owns(msg):
		return true
	default:
		if err := h.handle(now, g, wire.NewReader(msg)); err != nil {
			h.release(now, g, refusef(Dropped, "The host could not read a message from this device: %v.", err))
		}
	}
	return false
}

func (h *Host) handle(now time.Duration, g *guest, r *wire.Reader) error {
	switch kind := r.U8(); kind {
	case typeHeartbeat:
		g.pulse.read(now, r)
	case typeWish:
		if place, ready := r.Below(session.Seats), r.Bool(); r.Done() == nil {
			h.setReady(h.seatsOf(g)[place], ready)
		}
	case typeLocals:
		if locals := readLocals(r); r.Done() == nil {
			return h.arrangeGuest(now, g, locals)
		}
	case typeChat:
		if line := readLine(r); r.Done() == nil {
			h.relayChat(now, g, line.Text)
		}
	case typeOrder:
		if order := r.Bytes(maxOrder); r.Done() == nil && g.account() != 0 && g.chatLimit.AllowN(clock(now), 1) {
			h.emit(Ordered{Account: g.account(), Order: order})
		}
	case typeDirective:
		h.takeDirective(now, g, r)
	case typeBye:
		h.release(now, g, &Refusal{Reason: Left})
		return nil
	default:
		r.Failf("its type is %#x", kind)
	}
	return r.Done()
}

// SetClosed closes the room to newcomers, or opens it.
func (h *Host) SetClosed(closed bool) { h.roster.Closed, h.stale = closed, true }

// SetName renames the room.
func (h *Host) SetName(name string) { h.roster.Name, h.stale = name, true }

// SetPassword makes newcomers prove the password behind a PasswordKey. nil asks for none.
func (h *Host) SetPassword(key []byte) { h.roster.passwordKey, h.stale = key, true }

// Choose sets up the next run.
func (h *Host) Choose(mode, arena uint8, flags uint32) {
	h.roster.Mode, h.roster.Arena, h.roster.Flags, h.stale = mode, arena, flags, true
}

// NextStart is the start of a run with the room's present pilots and choices.
func (h *Host) NextStart(seed uint64) session.Start {
	start := session.Start{Seed: seed, Mode: h.roster.Mode, Arena: h.roster.Arena, Flags: h.roster.Flags}
	for seat, m := range h.roster.Seats {
		if m.Taken {
			start.Pilots[seat] = &m.Pilot
		}
	}
	return start
}

// StartRun tells everyone of a run. needsState is true unless it begins at tick 0.
func (h *Host) StartRun(now time.Duration, run session.Run, needsState bool) {
	h.run, h.roster.Running, h.roster.Resuming, h.savedSeats = run, true, false, [session.Seats]bool{}
	for seat := range h.awaySince {
		h.awaySince[seat] = now
	}
	h.sendRoster(now)
	h.sendAll(startMessage(run, needsState))
}

func startMessage(run session.Run, needsState bool) []byte {
	return run.Append(wire.Buffer{typeStart}.Bool(needsState))
}

// EndRun takes the room back to its lobby. Everyone must say again that they are ready.
func (h *Host) EndRun() {
	h.roster.Running, h.stale = false, true
	for seat := range h.roster.Seats {
		m := &h.roster.Seats[seat]
		m.Ready = h.leads(m)
		if m.Saved {
			h.free(uint8(seat))
		}
	}
}

// Advance sends heartbeats and applies the timeouts. Call it on every beat, after Receive.
// behind is from the session, and is passed on to every client as Health.
func (h *Host) Advance(now time.Duration, behind [session.Seats]time.Duration) {
	h.health = [session.Seats]Health{}
	for _, g := range slices.Clone(h.guests) {
		switch {
		case h.guest(g.id) == nil: // an earlier one has replaced it
		case !g.admitted && now-g.since >= handshakeTimeout:
			h.reject(now, g, refusef(BadHello, "joining took more than %v.", handshakeTimeout))
		case g.ask != nil && now-g.since >= askTimeout:
			_ = h.Answer(now, g.id, false) // it is asking
		case g.ask == nil && g.hello != nil:
			h.decide(now, g, g.hello)
		case g.admitted && g.pulse.silent(now):
			h.Disconnect(now, g.id)
		default:
			for seat := range h.seatsOf(g).Set().All() {
				h.health[seat] = Health{Ping: g.pulse.rtt, Behind: behind[seat], Quiet: now - g.pulse.heard}
			}
		}
	}
	for seat, m := range h.roster.Seats {
		switch left := h.awaySince[seat] + SeatHold - now; {
		case !m.Away, m.Saved && (!h.config.Unattended || !h.roster.Running):
		case left > 0:
			h.health[seat].Kept = left
		default:
			h.free(uint8(seat))
		}
	}
	h.settleOwner()
	if h.stale && now-h.rosterAt >= rosterEvery {
		h.sendRoster(now)
	}
	for _, g := range h.guests {
		if g.admitted || g.ask != nil {
			h.sendBy(session.Unreliable, g.id, g.pulse.beat(now, h.health[:]))
		}
	}
}

func (h *Host) sendRoster(now time.Duration) {
	h.stale, h.rosterAt = false, now
	h.sendAll(h.roster.Append([]byte{typeRoster}))
}

func (h *Host) sendAll(msg []byte) {
	h.Guests(func(id session.Peer, _ uint8) { h.send(id, msg) })
}
