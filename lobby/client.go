package lobby

import (
	"errors"
	"slices"
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Credentials are a client's secrets. None of them is ever sent.
type Credentials struct {
	// Password is stretched within Receive, which takes longer than a tick. Key is its PasswordKey, and spares that.
	Password string
	Key      []byte
	Tickets  []Ticket // the first MaxClaims are offered
	// InUse are those of the device's tickets that other running copies of the app hold.
	InUse []TicketKey
}

// Client is one connection to a room.
type Client struct {
	room
	hello       Hello
	credentials Credentials
	host        Fingerprint
	key         []byte // from the password
	pulse       pulse
	content     []byte
	account     *Account
	ships       []Ship
	ticket      Ticket

	fetching, admitted, ended, handedOver bool
}

// NewClient says hello over a connection to the host with that fingerprint.
func NewClient(now time.Duration, hello Hello, credentials Credentials, host Fingerprint) *Client {
	credentials.Tickets = credentials.Tickets[:min(len(credentials.Tickets), MaxClaims)]
	c := &Client{room: room{locals: hello.locals()}, hello: hello, credentials: credentials, host: host, pulse: pulse{heard: now}}
	c.key = credentials.Key
	c.hello.inUse = credentials.InUse[:min(len(credentials.InUse), MaxClaims)]
	for _, t := range credentials.Tickets {
		c.hello.claims = append(c.hello.claims, t.claim(host))
	}
	c.send(0, c.hello.message())
	return c
}

// Again returns a client for a new connection that asks for this admitted client's place in the
// same room, from its host or a successor.
func (c *Client) Again(now time.Duration, host Fingerprint) *Client {
	hello := c.hello
	hello.Room, hello.Rejoin, hello.proof, hello.claims = c.roster.ID, true, nil, nil
	hello.Open, hello.OpenKey, hello.Claim, hello.Offers = "", nil, "", false
	hello.Locals, hello.Spectator = c.locals, c.locals.Count() == 0
	hello.Crew = c.roster.Prove(hello.Device, host)
	if host != c.host {
		hello.Token = "" // it is good only for the server that it was meant for
	}
	next := NewClient(now, hello, c.credentials, host)
	next.key = c.roster.passwordKey
	return next
}

// Adopt says hello again after ContentFetched, with the hashes of the host's content.
func (c *Client) Adopt(content, arenas uint64) {
	c.hello.Build.Content, c.hello.Build.Arenas = content, arenas
	c.send(0, c.hello.message())
}

// Wish sets the first pilot's ready mark, and its setup for the next run.
func (c *Client) Wish(ready bool, setup []byte) {
	c.hello.Pilot.Setup = setup
	if place := c.locals.First(); place >= 0 {
		c.locals[place].Setup = setup
		c.Arrange(c.locals)
		c.SetReady(place, ready)
	}
}

// Arrange says who flies on this device from now on. Places follows once the host has answered, and
// Unseated reports each who gets no seat. With no pilots the device watches.
func (c *Client) Arrange(locals Locals) {
	c.locals = locals
	if locals[0].Here {
		c.hello.Pilot = locals[0].Pilot
	}
	c.send(0, locals.append(wire.Buffer{typeLocals}))
}

// SetReady sets the ready mark of the pilot at a place.
func (c *Client) SetReady(place int, ready bool) {
	c.send(0, wire.Buffer{typeWish, uint8(place)}.Bool(ready))
}

// Ticket returns what reclaims the device's seats, also those that it has taken since its welcome.
func (c *Client) Ticket() Ticket { return c.ticket }

// Leave says goodbye, which frees the seat at once.
func (c *Client) Leave() {
	c.ended = true
	c.send(0, (&Refusal{Reason: Left}).message(typeBye))
}

// Ping returns the round trip to the host.
func (c *Client) Ping() time.Duration { return c.pulse.rtt }

// Quiet returns the time since the host was last heard.
func (c *Client) Quiet(now time.Duration) time.Duration { return now - c.pulse.heard }

// Advance sends heartbeats and applies the timeout. Call it on every beat, after Receive.
func (c *Client) Advance(now time.Duration) {
	switch {
	case c.ended:
	case c.pulse.silent(now):
		c.end(refusef(Silent, "Host disconnected: nothing was heard from it for %d s.", SilenceTimeout/time.Second))
	case c.admitted:
		c.sendBy(session.Unreliable, 0, c.pulse.beat(now, nil))
	}
}

func (c *Client) end(why *Refusal) {
	c.ended, c.handedOver = true, why.Reason == HandedOver
	c.emit(Ended{Why: why})
}

// Receive takes every message from the host, since each is a sign of life.
// It returns true for one that the session should have.
func (c *Client) Receive(now time.Duration, msg []byte) (forSession bool) {
	if c.ended {
		return false
	}
	c.pulse.heard = now
	if session.Owns(msg) {
		return true
	}
	r := wire.NewReader(msg)
	var err error
	switch kind := r.U8(); {
	case kind == typeBye || kind == typeReject:
		err = c.takeRefusal(readRefusal(r), r)
	case kind == typeHeartbeat:
		c.pulse.read(now, r)
		c.health = readHealth(r)
		err = r.Done()
	case kind == typeAccount:
		err = c.takeAccount(r)
	case c.admitted:
		err = c.handle(kind, r)
	default:
		err = c.handshake(kind, r)
	}
	if err != nil {
		c.Leave()
		c.end(refusef(Dropped, "The host sent a message that cannot be used: %v.", err))
	}
	return false
}

func (c *Client) takeRefusal(why *Refusal, r *wire.Reader) error {
	switch {
	case r.Done() != nil:
	case why.Reason == WrongContent && !c.admitted && c.content == nil:
		c.fetching = true
		c.send(0, []byte{typeFetch})
	default:
		c.end(why)
	}
	return r.Err()
}

func (c *Client) handshake(kind uint8, r *wire.Reader) error {
	switch {
	case kind == typeChallenge && c.hello.proof == nil:
		var nonce [16]byte
		room := r.U64()
		if r.Fill(nonce[:]); r.Done() == nil {
			c.answer(room, nonce)
		}
	case kind == typeContent && c.fetching:
		total := r.Count(maxContent)
		c.content = append(c.content, r.Bytes(min(contentChunk, max(0, total-len(c.content))))...)
		if c.fetching = len(c.content) < total; r.Done() == nil && !c.fetching {
			c.emit(ContentFetched{Content: c.content})
		}
	case kind == typeShips:
		c.takeShips(r)
	case kind == typeWelcome:
		return c.takeWelcome(r)
	default:
		r.Failf("its type is %#x", kind)
	}
	return r.Err()
}

func (c *Client) takeShips(r *wire.Reader) {
	kind := r.Below(askedSeat + 1)
	c.ships = nil
	for range r.Count(session.Seats) {
		c.ships = append(c.ships, Ship{Seat: r.Below(session.Seats), Name: readName(r)})
	}
	if r.Done() == nil && kind != offeredShips && len(c.ships) > 0 {
		c.emit(Asking{Ship: c.ships[0], SeatOnly: kind == askedSeat})
	}
}

// Ships returns those that the host has offered before a refusal with ShipsWait.
func (c *Client) Ships() []Ship { return c.ships }

func (c *Client) answer(room uint64, nonce [16]byte) {
	if c.key == nil {
		c.key = PasswordKey(c.credentials.Password, room)
	}
	if c.key == nil {
		c.Leave()
		c.end(refusef(WrongPassword, "it needs a password. Ask the host for it."))
		return
	}
	c.hello.proof = passwordProof(c.key, nonce, c.host)
	c.send(0, c.hello.message())
}

func (c *Client) takeWelcome(r *wire.Reader) error {
	seat := r.U8()
	r.Fill(c.ticket[:])
	if err := c.takeRoster(r); err != nil {
		return err
	}
	seated := seat < session.Seats && c.roster.Seats[seat].Taken
	if !seated && seat != session.NoSeat || seated == c.hello.Spectator {
		return errors.New("it gives this device no proper place in the room")
	}
	welcomed := Welcomed{Seat: seat}
	if seated {
		c.party = c.roster.Seats[seat].Key
		// A pilot who returns keeps the ticket that it came with.
		if i := slices.IndexFunc(c.hello.claims, func(k claim) bool { return k.key == c.party }); i >= 0 {
			c.ticket = c.credentials.Tickets[i]
		}
		welcomed.Ticket = c.ticket
	} else {
		c.party = c.ticket.Key()
	}
	c.admitted, c.credentials.Tickets = true, []Ticket{c.ticket}
	c.emit(welcomed)
	return nil
}

func (c *Client) takeRoster(r *wire.Reader) error {
	roster, err := parseRoster(r.Raw(r.Len()), false)
	if err == nil {
		c.roster = roster
	}
	return err
}

func (c *Client) handle(kind uint8, r *wire.Reader) error {
	switch kind {
	case typeRoster:
		return c.takeRoster(r)
	case typeUnseated:
		if place, why := r.Below(session.Seats), readRefusal(r); r.Done() == nil && c.locals[place].Here {
			c.locals[place] = Local{}
			c.Arrange(c.locals) // a list that was on its way may still have that pilot
			c.emit(Unseated{Place: int(place), Why: why})
		}
	case typeDeclined:
		if why := plaintext.Clean(r.Text(maxSentence)); r.Done() == nil {
			c.emit(DirectiveDeclined{Why: why})
		}
	case typeStart:
		needsState := r.Bool()
		run, err := session.ParseRun(r.Raw(r.Len()))
		if err != nil {
			return err
		}
		c.emit(Started{Run: run, NeedsState: needsState})
	case typeChat:
		if line := readLine(r); r.Done() == nil {
			c.remember(line)
			c.emit(line)
		}
	default:
		r.Failf("its type is %#x", kind)
	}
	return r.Err()
}
