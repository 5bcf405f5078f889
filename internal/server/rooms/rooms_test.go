package rooms

import (
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/session/replay"
	"darkcosmos/transport"
)

// world is a server and its clients in virtual time. A hello's token is the account's number.
type world struct {
	*Set
	t       *testing.T
	net     *transport.Network
	router  netplay.Router
	players []*player

	gold    map[[2]uint64]int32 // by pilot and run
	saved   map[uint64][]byte
	records map[uint64]profile.Records
	saves   int
	results []store.Result
}

type player struct {
	*station.Core
	dead    bool
	ticket  lobby.Ticket
	notices []string
}

func (w *world) Bank(pilot, run uint64, total int32) {
	w.gold[[2]uint64{pilot, run}] = max(w.gold[[2]uint64{pilot, run}], total)
}
func (w *world) Honour(pilot, _ uint64, achieved profile.Records) {
	w.records[pilot] = w.records[pilot].Merge(achieved)
}
func (w *world) SaveRoom(room uint64, encode func() []byte) {
	w.saved[room], w.saves = encode(), w.saves+1
}
func (w *world) DropRoom(room uint64)  { delete(w.saved, room) }
func (w *world) Chat(store.Line)       {}
func (w *world) Result(r store.Result) { w.results = append(w.results, r) }

func newWorld(t *testing.T, sets ...string) *world {
	c, err := content.Load("", append(sets, "pilot.invulnerable=true", "enemy.gold_percent=100"))
	require.NoError(t, err)
	w := &world{t: t, net: transport.NewNetwork(1, transport.Link{Delay: time.Millisecond}), gold: map[[2]uint64]int32{}, saved: map[uint64][]byte{}}
	w.records = map[uint64]profile.Records{}
	w.boot(Config{
		Name: "main", Pilots: 1, MaxClients: 100, Seed: new(uint64(5)), Content: c, Fingerprint: lobby.Fingerprint{1}, Log: slog.New(slog.DiscardHandler), Ledger: w,
		Emit: func(string, station.Event) {}, Earned: func(uint64) {}, Finished: func(store.Result) {},
		Clock: func() time.Duration { return w.net.Now }, Gap: func(time.Duration) {},
	})
	return w
}

// boot starts the server with what is saved, as after a crash.
func (w *world) boot(config Config) {
	w.Set = New(config)
	w.now = w.net.Now
	for _, data := range w.saved {
		saved, err := DecodeSaved(data)
		require.NoError(w.t, err)
		w.Restore([]Saved{saved})
	}
	w.router = netplay.Router{Listener: w.net.Endpoint("server", config.Fingerprint), Arrive: func(a *netplay.Arrival) {
		account := lobby.Account{Pilot: a.Hello.Pilot}
		_, _ = fmt.Sscan(a.Hello.Token, &account.ID)
		a.Greet(account)
		w.Place(w.net.Now, a, account.ID)
	}}
}

func (w *world) arrive(options netplay.GuestOptions) *player {
	return w.arriveFrom(byte(len(w.players)), fmt.Sprint("pilot ", len(w.players)), options)
}

func (w *world) arriveFrom(device byte, name string, options netplay.GuestOptions, others ...session.Pilot) *player {
	p := &player{Core: &station.Core{
		Pilot: session.Pilot{Name: name}, Others: others, Fingerprint: lobby.Fingerprint{2, device},
		Content: w.Content, Autopilot: true, Random: rand.Reader,
	}}
	p.Emit = func(event station.Event) {
		switch e := event.(type) {
		case netplay.Seated:
			p.ticket = e.Ticket
		case netplay.Notice:
			p.notices = append(p.notices, e.Text)
		}
	}
	endpoint := w.net.Endpoint(fmt.Sprint("client ", len(w.players)), p.Fingerprint)
	p.Join(w.net.Now, endpoint, netplay.Target{Address: "server"}, options, false)
	w.players = append(w.players, p)
	return p
}

func (w *world) joinFrom(device byte, name string, options netplay.GuestOptions, others ...session.Pilot) *player {
	p := w.arriveFrom(device, name, options, others...)
	w.run(300 * time.Millisecond)
	return p
}

func (w *world) join(options netplay.GuestOptions) *player {
	p := w.arrive(options)
	w.run(300 * time.Millisecond)
	return p
}

func (w *world) run(span time.Duration) {
	for end := w.net.Now + span; w.net.Now < end; {
		w.net.Now += session.Interval
		w.router.Poll(w.net.Now)
		w.Beat(w.net.Now, 0)
		for _, p := range w.players {
			if !p.dead {
				p.Beat(w.net.Now, 0, [session.Seats]session.Input{})
			}
		}
	}
}

func (p *player) view() *station.View {
	var v station.View
	p.Fill(&v)
	return &v
}

func (w *world) listed() (rooms []string) {
	for _, r := range w.Listing() {
		rooms = append(rooms, fmt.Sprintf("%s: %d %v", r.Name, r.Pilots, r.Phase))
	}
	return rooms
}

var ready = netplay.GuestOptions{Ready: true}

func signedIn(account int) netplay.GuestOptions {
	return netplay.GuestOptions{Ready: true, Token: fmt.Sprint(account)}
}

func TestACrowdFillsRoomsAndOneIsAlwaysOpen(t *testing.T) {
	w := newWorld(t)
	assert.Equal(t, []string{"main: 0 lobby"}, w.listed())
	for range 9 {
		w.arrive(ready)
	}
	w.run(time.Second)
	assert.Equal(t, []string{"main 3: 1 lobby", "main: 4 lobby", "main 2: 4 lobby"}, w.listed())
	w.run(Countdown)
	assert.Equal(t, []string{"main 4: 0 lobby", "main: 4 running", "main 2: 4 running", "main 3: 1 running"}, w.listed())
	for _, p := range w.players {
		p.Leave(false)
	}
	w.run(time.Second)
	assert.Equal(t, []string{"main: 0 lobby"}, w.listed())
	assert.Len(t, w.results, 3)
	assert.Empty(t, w.saved)
}

func TestANewcomerStopsTheCountdown(t *testing.T) {
	w := newWorld(t)
	w.Ticks = 30
	first := w.join(ready)
	w.run(2 * time.Second)
	assert.EqualValues(t, 1, first.view().Roster.Countdown)
	second := w.join(netplay.GuestOptions{})
	w.run(10 * time.Second)
	assert.Equal(t, []any{uint8(0), netplay.InLobby}, []any{first.view().Roster.Countdown, first.view().Phase})
	for run := range 2 {
		require.NoError(t, first.Wish(true, nil))
		require.NoError(t, second.Wish(true, nil))
		w.run(Countdown + time.Second)
		assert.Len(t, w.results, run+1)
	}
}

type faulty struct{ *replay.Writer }

func (faulty) Row(row session.Row) {
	if row.Number == 100 {
		panic("a fault in one room")
	}
}

func TestAFailureEndsOnlyItsRoom(t *testing.T) {
	w := newWorld(t)
	w.Record = func(h replay.Header) station.Recording {
		if h.Room == "doomed" {
			return faulty{replay.NewWriter(io.Discard, h)}
		}
		return replay.NewWriter(io.Discard, h)
	}
	doomed, other := w.join(netplay.GuestOptions{Ready: true, Unattended: true, Room: 9, Open: "doomed"}), w.join(ready)
	w.run(10 * time.Second)
	assert.ErrorContains(t, doomed.view().Err, "A fault on the server ended this room")
	assert.Greater(t, other.view().Sim.Status().Tick, uint32(400))
	assert.Zero(t, other.view().Stats.Stalls)
	assert.Equal(t, 1, w.Failures)
	assert.NotContains(t, w.saved, uint64(9))
}

func TestGoldIsBankedOnceAcrossCrashesAndSeats(t *testing.T) {
	w := newWorld(t, "wave.first_per_minute=300", "level.first_experience=100000")
	ann, bob := w.join(signedIn(1)), w.join(signedIn(2))
	w.run(Countdown + 25*time.Second)
	assert.Equal(t, 2, w.saves, "at the start, and after 15 s")
	id, run := ann.view().Roster.ID, ann.view().Run.ID
	before := w.gold[[2]uint64{2, run}]
	require.Positive(t, before)

	ann.dead, bob.dead = true, true
	w.boot(w.Config)
	w.run(10 * time.Minute)
	stranger := w.join(netplay.GuestOptions{Room: id, Token: "3"})
	assert.ErrorContains(t, stranger.view().Err, "closed")
	bob = w.join(signedIn(2))
	assert.Equal(t, []any{uint8(1), run}, []any{bob.view().Seat, bob.view().Run.ID})
	assert.Less(t, bob.view().Sim.Pilot(1).Gold, before)

	ann = w.join(signedIn(1))
	bob.Leave(false)
	w.run(time.Second)
	assert.Equal(t, before, w.gold[[2]uint64{2, run}])
	bob = w.join(netplay.GuestOptions{Room: id, Token: "2"})
	w.run(30 * time.Second)
	total := ann.view().Sim.Pilot(0).Gold
	w.Close()
	require.Greater(t, total, before)
	assert.Len(t, w.gold, 2)
	assert.InDelta(t, total, w.gold[[2]uint64{2, run}], 3)
	assert.NoError(t, bob.view().Err)

	w.boot(w.Config)
	w.players = nil
	w.run(savedLife + time.Second)
	assert.Empty(t, w.saved, "a run that nobody comes back to goes")
}

func TestKeptSeatsCountTowardsTheLimit(t *testing.T) {
	w := newWorld(t)
	w.MaxClients = 1
	ann := w.join(signedIn(1))
	w.run(Countdown + time.Second)
	ann.dead = true
	w.run(lobby.SilenceTimeout + time.Second)
	assert.ErrorContains(t, w.join(signedIn(2)).view().Err, "limit of 1 players")
	assert.Equal(t, netplay.Flying, w.join(signedIn(1)).view().Phase)
}

func TestNobodyWaitsAtThePortal(t *testing.T) {
	w := newWorld(t, "run.portal_second=1", "run.portal_open_seconds=0")
	ann := w.join(ready)
	w.run(Countdown + 2*time.Second)
	_, arena := ann.view().Sim.Arena()
	assert.EqualValues(t, 1, arena)
}
