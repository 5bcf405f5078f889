package netplay

import (
	"errors"
	"slices"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// maxMissed is how many late beats a room makes up for. After a longer freeze it just goes on.
const maxMissed = 8

// RoomOptions say how a room is hosted.
type RoomOptions struct {
	// ID is random and not 0. A resumed run keeps the one that it was saved with.
	ID   uint64
	Name string
	// Seated gives the device's own pilots seats. Otherwise it is only a screen, until Player.AddPilot.
	Seated bool
	// PasswordKey is from lobby.PasswordKey, or nil.
	PasswordKey []byte
	// Seed fixes the seed of every run, which is otherwise random.
	Seed *uint64
	// Ticks ends each run at that tick, unless it is 0.
	Ticks uint32
	// StartWith starts the first run once that many pilots are ready, unless it is 0.
	StartWith int
	// Dedicated is for a room with nobody at its host. No guest can take it over, and it starts
	// every run by itself: Countdown after all in it, and at least StartWith, are ready.
	Dedicated bool
	Countdown time.Duration
	// Owned gives a Dedicated room to its first guest, who runs it as a host would. It then starts by itself only
	// while nobody is at its leader's device. LeaderMay picks the host's commands that a leader may request too.
	Owned     bool
	LeaderMay func(session.Kind) bool
	// GuestSetup and CheckFurther are as in lobby.HostConfig.
	GuestSetup   func(of lobby.Account, wished []byte) []byte
	CheckFurther func() *lobby.Refusal
	// OnLobby hears the lobby's events, as Device.Emit does the driver's. It may be nil.
	OnLobby func(lobby.Event)
	// Resume makes the first run go on from a saved one.
	Resume *Saved
	// Tickets and OnHostLoss are as in GuestOptions. They apply if this host yields to another of its run.
	Tickets    []lobby.Ticket
	OnHostLoss HostLoss
}

type roomState uint8

const (
	// gathering is the lobby, before the first run and between runs.
	gathering roomState = iota
	countingDown
	running
	// delivering is the lobby too, while a client still lacks the end of the last run.
	delivering
	closed
)

// Room is the host's side of one room.
type Room struct {
	device  *Device
	options RoomOptions
	lobby   *lobby.Host
	state   roomState
	err     error // why it never opened
	now     time.Duration
	startAt time.Duration // while countingDown
	// session and run are the latest run's, and nil before the first.
	session *session.Host
	run     *localRun

	// freed marks the seats that have changed hands, whose ships a resumed run must drop.
	freed [session.Seats]bool
	// expired are the run's pilots whose seats ran out while they were away.
	expired []lobby.Member

	// seated is true once the device's ticket has been reported.
	seated   bool
	seats    seatWatch
	members  []*member
	lastPeer session.Peer
}

// NewRoom opens a room for a Router to fill.
func NewRoom(d Device, options RoomOptions) *Room { return newRoom(&d, options) }

func newRoom(d *Device, options RoomOptions) *Room {
	r := &Room{device: d, options: options}
	config := d.hostConfig()
	config.Unattended, config.GuestSetup, config.CheckFurther = options.Dedicated, options.GuestSetup, options.CheckFurther
	if saved := options.Resume; saved != nil {
		seat := session.NoSeat
		if options.Seated {
			seat = saved.Seat
		}
		roster := saved.Roster
		roster.Name, roster.Closed = options.Name, false
		r.lobby, r.seats = lobby.ResumeHost(config, roster, seat), roster.Seats
	} else {
		r.lobby = lobby.NewHost(config, options.ID, options.Name)
	}
	if options.PasswordKey != nil {
		r.lobby.SetPassword(options.PasswordKey)
	}
	if !options.Dedicated {
		r.sit()
	} else if options.Owned {
		r.lobby.Let()
	}
	return r
}

// sit takes the device's ticket, and seats for the pilots that it comes with.
func (r *Room) sit() {
	var locals lobby.Locals
	if saved := r.options.Resume; r.options.Seated && (saved == nil || saved.Seat != session.NoSeat) {
		locals = r.device.locals()
	}
	ticket, err := r.lobby.SitAll(locals)
	if err != nil {
		r.state, r.err = closed, err
		return
	}
	r.options.Tickets = slices.Concat([]lobby.Ticket{ticket}, r.options.Tickets)
	r.followSeats()
}

// Lobby gives access to the room's seats, chat and choices. What a call sends goes out with the next Poll.
func (r *Room) Lobby() *lobby.Host { return r.lobby }

// Listing is the room as discovery shows it.
func (r *Room) Listing() discovery.Room {
	roster, build := r.lobby.Roster(), r.device.Rules.Build()
	listing := discovery.Room{
		ID: roster.ID, Name: roster.Name, MaxPilots: session.Seats, Password: roster.HasPassword(), Closed: roster.Closed,
		Protocol: build.Protocol, Rules: build.Rules, Channel: build.Channel, ContentHash: ContentHash(build),
		Fingerprint: r.device.Fingerprint,
	}
	listing.Pilots, _ = roster.Count()
	if roster.Running {
		listing.Phase = discovery.Running
	}
	return listing
}

// Poll takes in what has arrived, and sends what is waiting.
func (r *Room) Poll(now time.Duration) {
	r.read(now)
	r.flush()
}

// Beat is one beat of the host's clock. missed counts those that passed unserved before it.
func (r *Room) Beat(now time.Duration, missed int) {
	for range 1 + min(missed, maxMissed) {
		r.read(now)
		r.startIfDue()
		var behind [session.Seats]time.Duration
		switch r.state {
		case running:
			r.session.BeatAll(r.device.steer(r.run.places.Set()))
			behind = r.session.Behind()
			r.dispatch()
			if r.session.Last().End != session.Running {
				r.becomeDelivering()
			}
		case delivering:
			r.session.Beat(session.Input{})
		}
		if r.state == delivering && r.session.Delivered() {
			r.state = gathering
		}
		r.lobby.Advance(now, behind)
		r.flush()
	}
}

// startIfDue starts the runs that nobody has to ask for.
func (r *Room) startIfDue() {
	roster := r.lobby.Roster()
	_, ready := roster.Count()
	due := r.options.StartWith > 0 && ready >= r.options.StartWith
	if r.options.Dedicated {
		unready := slices.ContainsFunc(roster.Seats[:], func(m lobby.Member) bool { return m.Flies() && !m.Ready })
		due = r.countDown(due && !unready && r.state != running && !r.lobby.Attended())
	}
	if !due {
		return
	}
	if err := r.Start(); err != nil {
		r.device.Emit(Notice{Text: err.Error()})
	}
}

// countDown keeps the countdown, and reports whether it is over.
func (r *Room) countDown(allReady bool) bool {
	switch {
	case allReady && r.state != countingDown:
		r.state, r.startAt = countingDown, r.now+r.options.Countdown
	case !allReady && r.state == countingDown:
		r.state = gathering
	}
	var left time.Duration
	if allReady {
		left = max(0, r.startAt-r.now)
	}
	needed := uint8(r.options.StartWith)
	if r.lobby.Attended() {
		needed = 0
	}
	r.lobby.SetCountdown(needed, uint8((left+time.Second-1)/time.Second))
	return allReady && left == 0
}

// Start begins a run with everyone in the room, ready or not.
func (r *Room) Start() error {
	if r.state == running {
		return errors.New("A run is already under way.")
	}
	r.state = gathering
	if !r.options.Dedicated {
		r.options.StartWith = 0
	}
	r.dispatch()
	run, saved := r.nextRun(), r.options.Resume
	game, err := r.device.Rules.NewGame(run)
	if err != nil {
		return err
	}
	host := session.NewHost(run, game, r.lobby.Seat())
	if saved != nil {
		if err := r.resume(host, saved); err != nil {
			return err
		}
	} else {
		for seat, m := range r.lobby.Roster().Seats {
			if m.Taken && !m.Flies() {
				host.Park(uint8(seat))
			}
		}
	}
	r.options.Resume, r.expired = nil, nil
	r.becomeRunning(host, openRun(r.device, host, game, r.lobby.Places(), r.lobby.Roster()))
	r.lobby.StartRun(r.now, run, saved != nil)
	r.lobby.Guests(func(id session.Peer, seat uint8) { host.Attach(id, seat, saved != nil) })
	r.followSeats()
	r.run.start(r.run.tick(), r.lobby.Roster())
	r.dispatch()
	return nil
}

func (r *Room) nextRun() session.Run {
	// A seed of 32 bits is one that people can type, and JSON readers keep exact.
	run := session.Run{ID: r.device.random64(), Number: 1, Limit: r.options.Ticks}
	run.Start = r.lobby.NextStart(r.device.random64() >> 32)
	if r.options.Seed != nil {
		run.Start.Seed = *r.options.Seed
	}
	if r.run != nil {
		run.Number = r.run.Run().Number + 1
	}
	if saved := r.options.Resume; saved != nil {
		run.ID, run.Number, run.Start = saved.Run.ID, saved.Run.Number+1, saved.Run.Start
		if r.options.Dedicated {
			run.Limit = saved.Run.Limit
		}
	}
	return run
}

// resume has a new session go on from a saved run, with the pilots who are in the room now.
func (r *Room) resume(host *session.Host, saved *Saved) error {
	if err := host.Restore(saved.Snapshot); err != nil {
		return err
	}
	_ = host.Request(session.Command{Kind: session.KindResume}) // always allowed
	for seat, freed := range r.freed {
		if freed || !saved.Roster.Seats[seat].Taken {
			host.Leave(uint8(seat))
		}
	}
	awaitPilots(host, r.lobby.Roster())
	return nil
}

// awaitPilots makes the ships of a restored run fit the roster. All but the host's own are parked
// until their pilots have the state.
func awaitPilots(host *session.Host, roster lobby.Roster) {
	for i, m := range roster.Seats {
		switch seat := uint8(i); {
		case m.Host && m.Flies():
			host.Enter(seat, m.Pilot)
		case m.Taken:
			host.Park(seat)
		default:
			host.Leave(seat)
		}
	}
}

func (r *Room) becomeRunning(host *session.Host, run *localRun) {
	r.state, r.session, r.run = running, host, run
	run.timeline = host
}

func (r *Room) becomeDelivering() {
	r.state = delivering
	r.run.finishAtLastRow(r.slowestPing())
	r.lobby.EndRun()
}

func (r *Room) slowestPing() (slowest time.Duration) {
	for _, h := range r.lobby.Health() {
		slowest = max(slowest, h.Ping)
	}
	return slowest
}

// Request takes one of the host's own wishes for the run.
func (r *Room) Request(c session.Command) error {
	if r.state != running {
		return errNoRun
	}
	return r.session.Request(c)
}

// Stop ends the run for everyone, and takes the room back to its lobby.
func (r *Room) Stop() {
	if r.state == running {
		r.session.Stop()
	}
}

// Save returns the run as it is now.
func (r *Room) Save() (*Saved, error) {
	if r.state != running {
		return nil, errNoRun
	}
	return r.run.save(r.lobby.Roster()), nil
}

// Close says goodbye to everyone. With handOver a run goes on at the successor, if there is one.
func (r *Room) Close(handOver bool) {
	r.lobby.Close(r.now, handOver)
	r.flush()
	if r.state == running {
		r.run.finish(Left, r.slowestPing())
	}
	r.state = closed
}
