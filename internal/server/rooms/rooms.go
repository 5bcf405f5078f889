// Package rooms runs a dedicated server's rooms: it opens and closes them, finds each arrival
// its place, and reports what must be stored. Like the driver it is handed the time, never
// blocks and belongs to one goroutine.
package rooms

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

const (
	// Countdown is the time from everyone being ready to the start.
	Countdown = 3 * time.Second
	bankEvery = session.TickRate // ticks
)

// Ledger takes what must be stored, as a store.Writer does.
type Ledger interface {
	Bank(pilot, run uint64, total int32)
	Honour(pilot, run uint64, achieved profile.Records)
	SaveRoom(room uint64, encode func() []byte)
	DropRoom(room uint64)
	Chat(store.Line)
	Result(store.Result)
}

// Config is what a Set needs. None of its functions may block.
type Config struct {
	// Name is that of the first public room. Further ones are numbered.
	Name string
	// Pilots, Ticks and Seed are netplay.RoomOptions' StartWith, Ticks and Seed.
	Pilots int
	Ticks  uint32
	Seed   *uint64
	// Flags are those that a new room starts with.
	Flags game.Flags
	// MaxClients bounds connections and kept seats together.
	MaxClients  int
	Content     *content.Content
	Fingerprint lobby.Fingerprint

	Log    *slog.Logger
	Ledger Ledger
	Emit   func(room string, e station.Event)
	// Record may be nil.
	Record func(replay.Header) station.Recording
	// Ordered hears a signed-in pilot's order, and Earned that one's run is over.
	Ordered func(lobby.Ordered)
	Earned  func(account uint64)
	// Finished hears each result that the Ledger gets.
	Finished func(store.Result)
	// Clock is read once for each running room in a beat, and Gap hears the time since that room's last.
	Clock func() time.Duration
	Gap   func(time.Duration)
}

// Set is all rooms of one server.
type Set struct {
	Config
	rooms []*room // oldest first
	now   time.Duration
	held  []arrival
	// address and link are the server's own.
	address, link string
	// Failures counts the rooms that a fault has ended.
	Failures int
}

// New returns a set whose first beat opens a public room.
func New(config Config) *Set { return &Set{Config: config} }

// SetAddress says where the server is found, and gives the link to its page. Either may be empty.
func (s *Set) SetAddress(address, link string) {
	s.address, s.link = address, link
	s.each((*room).invite)
}

func (s *Set) open(options netplay.RoomOptions, c *content.Content) *room {
	r := &room{
		set: s, id: options.ID, name: options.Name, content: c, log: s.Log.With("room", options.Name),
		names: map[session.Peer]string{}, doubted: map[lobby.TicketKey]time.Duration{},
	}
	r.tracker = station.Tracker{
		Emit: r.onEvent, Record: s.Record, Payee: r.payee, Pay: s.Ledger.Bank, Honour: s.Ledger.Honour, BankEvery: bankEvery,
	}
	options.Dedicated, options.Countdown, options.StartWith = true, Countdown, s.Pilots
	options.Ticks, options.Seed, options.OnLobby = s.Ticks, s.Seed, r.onLobby
	options.GuestSetup, options.CheckFurther = guestSetup, func() *lobby.Refusal { return s.checkPlaces(s.Count().Taken(), 1) }
	// A leader who could change a run's content could mint the server's gold, and load it without bound.
	options.LeaderMay = func(kind session.Kind) bool { return kind == game.KindPickArena }
	device := netplay.Device{Rules: station.Rules(c), Fingerprint: s.Fingerprint, Random: rand.Reader, Emit: r.tracker.Hear}
	r.Room = netplay.NewRoom(device, options)
	if options.Resume == nil {
		r.Lobby().Choose(game.Survival, 0, uint32(s.Flags))
	}
	r.invite()
	s.rooms = append(s.rooms, r)
	return r
}

func (s *Set) find(id uint64) *room {
	if i := slices.IndexFunc(s.rooms, func(r *room) bool { return r.id == id && !r.gone }); i >= 0 {
		return s.rooms[i]
	}
	return nil
}

func (s *Set) numbered(number int) bool {
	return slices.ContainsFunc(s.rooms, func(r *room) bool { return !r.gone && station.RoomNumber(r.id) == number })
}

// openRoom returns the room that a typed address leads to: the fullest public lobby with enough free
// seats, so that friends who arrive one by one end up together. It makes one if there is none.
func (s *Set) openRoom(pilots int) *room {
	var best *room
	for _, r := range s.rooms {
		if r.welcomes(pilots) && (best == nil || r.claimed() > best.claimed()) {
			best = r
		}
	}
	if best == nil {
		best = s.open(netplay.RoomOptions{ID: station.FreeRoomID(s.numbered), Name: s.freeName(s.Name)}, s.Content)
		best.public = true
	}
	return best
}

// freeName numbers a name that a room has already.
func (s *Set) freeName(base string) string {
	name := base
	for n := 2; slices.ContainsFunc(s.rooms, func(r *room) bool { return !r.gone && r.name == name }); n++ {
		suffix := fmt.Sprint(" ", n)
		name = plaintext.Clip(base, plaintext.MaxName-len(suffix)) + suffix
	}
	return name
}

// each runs work on every room. A panic ends the room that it came from, and no other.
func (s *Set) each(work func(*room)) {
	for _, r := range s.rooms {
		s.guard(r, work)
	}
}

func (s *Set) guard(r *room, work func(*room)) {
	defer func() {
		if fault := recover(); fault != nil {
			r.log.Error("the room failed and is closed", "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))
			s.Failures++
			// Its saved run would only fail again after a restart.
			s.Ledger.DropRoom(r.id)
			s.guard(r, func(r *room) {
				r.abandon(&lobby.Refusal{Reason: lobby.RoomClosed, Text: "A fault on the server ended this room. Join again for a new run."})
			})
		}
	}()
	if !r.gone {
		work(r)
	}
}

// Poll takes in what has arrived, and sends what is waiting.
func (s *Set) Poll(now time.Duration) {
	s.now = now
	s.each(func(r *room) { r.Poll(now) })
}

// Beat is one beat of the server's clock. missed counts those that passed unserved before it.
func (s *Set) Beat(now time.Duration, missed int) {
	s.now = now
	s.each(func(r *room) {
		r.measureGap()
		r.Beat(now, missed)
		r.tend()
	})
	s.placeHeld()
	s.tidy()
}

// tidy closes the rooms that are empty, and sees that one is open.
func (s *Set) tidy() {
	spare := false
	s.each(func(r *room) {
		switch {
		case !r.empty():
		// A room that nobody has been in stays, so that the host list keeps still. One is enough,
		// and on an idle server it has the server's own name.
		case r.public && !r.used && !spare && (len(s.rooms) > 1 || r.name == s.Name):
			spare = true
		default:
			r.close()
		}
	})
	s.rooms = slices.DeleteFunc(s.rooms, func(r *room) bool { return r.gone })
	s.openRoom(1)
}

// Listing returns the rooms as discovery shows them, with the open one first.
func (s *Set) Listing() []discovery.Room {
	open := s.openRoom(1)
	listing := []discovery.Room{open.Listing()}
	s.each(func(r *room) {
		if r != open {
			status := r.Listing()
			if r.waiting != nil {
				status.Phase = discovery.Running // which is what its pilots look for to rejoin
			}
			listing = append(listing, status)
		}
	})
	return listing
}

// Say sends a line from each room to those in it, and returns the number of players reached.
func (s *Set) Say(text string) (reached int, err error) {
	s.each(func(r *room) {
		if r.Connections() == 0 {
			return
		}
		if failed := r.Lobby().Say(s.now, text); failed != nil {
			err = failed
		} else {
			reached += r.count().Players
		}
	})
	return reached, err
}

// SetAccount tells a signed-in pilot of a change, wherever it is.
func (s *Set) SetAccount(a lobby.Account) { s.each(func(r *room) { r.Lobby().SetAccount(a) }) }

// Close saves the runs and the owned rooms, and says goodbye to everyone.
func (s *Set) Close() {
	for _, a := range s.held {
		a.Refuse(&lobby.Refusal{Reason: lobby.Unavailable, Text: "the server is shutting down."})
	}
	s.each(func(r *room) {
		why := &lobby.Refusal{Reason: lobby.RoomClosed, Text: "The server is shutting down."}
		if kept := "room"; !r.empty() && r.save() {
			if r.running() {
				kept = "run"
			}
			why.Reason = lobby.Restarting
			why.Text = "The server is shutting down, and keeps this " + kept + ". Join again when it is back to go on."
		}
		r.abandon(why)
	})
}
