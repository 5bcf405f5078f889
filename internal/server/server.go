// Package server is the dedicated server. One goroutine drives every room; the database, the
// log, sign-ins and watchers are served by others, which hand it their results.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/queue"
	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/server/web"
	"darkcosmos/internal/station"
	"darkcosmos/internal/station/beat"
	"darkcosmos/internal/websock/site"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/session/replay"
	"darkcosmos/transport"
)

// closeTimeout is how long a server that is shutting down waits for its database.
const closeTimeout = 10 * time.Second

// Output is where a server reports. Nothing in it is called on the tick.
type Output struct {
	Log io.Writer
	// Listening hears the addresses to give to players, best first, and again when they change.
	Listening func(addresses []string, port int, page station.Page)
	// Event hears the events of every room.
	Event func(room string, e station.Event)
}

// SettingsError is a fault in the settings.
type SettingsError struct{ error }

// server's fields are set before the loop starts, unless they say otherwise.
type server struct {
	settings Settings
	options  station.Options
	output   Output
	// id names the server in the database: its certificate and its name.
	id, advertised string
	content        *content.Content
	fingerprint    lobby.Fingerprint
	// listedHash is that of the content without the default spawn, which clients take unasked.
	listedHash uint64

	// lines and writes keep whoever reads the output, and the disk, off the tick and off each other.
	lines, writes *queue.Queue
	log           *slog.Logger
	db            *store.Store
	writer        *store.Writer
	gate          *auth.Gate // nil where nobody signs in
	socket        *transport.QUIC
	site          *station.Site
	announcer     *discovery.Announcer
	board         *web.Board
	loop          *beat.Loop
	// The other goroutines post their results to the loop. They all end with ctx.
	ctx       context.Context
	helpers   sync.WaitGroup
	recorders sync.WaitGroup

	// Only the loop touches these.
	router    netplay.Router
	rooms     *rooms.Set
	signingIn map[*netplay.Arrival]time.Duration // with the time to give up
	users     map[uint64]string                  // of the pilots that have signed in, by account
	bans      store.Bans
	addresses []string
	// The page shows these. link leads to the browser app, if that is served.
	link         string
	best         web.BestCrews
	announcement *web.Announcement
	beats        int
	// heartbeatAt and tidyAt are when those are next due.
	heartbeatAt, tidyAt time.Duration
}

// Run serves until the context ends. Then it saves the runs and says goodbye.
func Run(ctx context.Context, settings Settings, options station.Options, output Output) error {
	s := &server{
		settings: settings, options: options, output: output, lines: queue.New(), writes: queue.New(), loop: beat.NewLoop(),
		signingIn: map[*netplay.Arrival]time.Duration{}, users: map[uint64]string{},
	}
	defer s.lines.CloseWithin(queue.ReaderPatience)
	defer s.writes.CloseWithin(closeTimeout)
	s.log = slog.New(slog.NewTextHandler(s.lines.Log(output.Log), nil))
	s.options.Discovery.Log = s.log
	keys, err := s.checkSettings()
	if err != nil {
		return SettingsError{err}
	}
	// Two of one name and folder would resume the same runs and take each other's commands.
	lock := flock.New(secrets.ServerLock(options.DataDir, options.Name))
	defer func() { _ = lock.Close() }()
	identity, err := s.claimIdentity(lock)
	if err != nil {
		return err
	}
	s.fingerprint = identity.Fingerprint()
	s.id = fmt.Sprintf("%x/%s", s.fingerprint[:8], options.Name)

	if s.db, err = settings.Open(options.DataDir, store.Create); err != nil {
		return SettingsError{err}
	}
	defer s.db.Close()
	if keys != nil {
		s.gate = auth.NewGate(keys, s.db, s.log)
		s.log.Info("sign-in is required", "secret_fingerprint", keys.Fingerprint(), "issuer", settings.issuer, "audience", settings.audience)
	} else {
		s.log.Info("anyone may play, since JWT_SECRET is not set")
	}
	return s.serve(ctx, identity)
}

func (s *server) claimIdentity(lock *flock.Flock) (identity transport.Identity, err error) {
	dir, locked := s.options.DataDir, false
	err = os.MkdirAll(dir, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err == nil && !locked {
		return identity, fmt.Errorf("A server named %s already runs from %s. Give this one another --name or --data-dir.",
			s.options.Name, dir)
	}
	if err == nil {
		identity, err = secrets.LoadIdentity(dir)
	}
	if _, damaged := errors.AsType[*datafile.DamagedError](err); damaged {
		return identity, fmt.Errorf("The server's identity is damaged: %w. Restore that file from a backup. "+
			"If there is none, delete it: the server then resumes no saved run, and its pilots must sign in again.", err)
	}
	if err != nil {
		return identity, fmt.Errorf("The server's identity cannot be kept: %s", datafile.Advise(err))
	}
	return identity, nil
}

func (s *server) checkSettings() (*auth.Keys, error) {
	set := &s.settings
	keys, keysErr := set.Keys()
	var spawnErr, folderErr error
	s.content, spawnErr = set.Apply(s.options.Content)
	_, hostErr := advertised(set.Host, 1)
	if set.RecordInputs != "" {
		if err := os.MkdirAll(set.RecordInputs, 0o700); err != nil {
			folderErr = fmt.Errorf("%s cannot be used: %w.", named("record-inputs"), err)
		}
	}
	return keys, cmp.Or(
		checkRange(named("port"), set.Port, 0, math.MaxUint16), checkRange(named("max-clients"), set.MaxClients, 1, maxClients),
		checkRange("--pilots", set.Pilots, 1, min(session.Seats, set.MaxClients)), keysErr, spawnErr, hostErr, folderErr, web.CheckAddress(set.HTTP))
}

func (s *server) serve(ctx context.Context, identity transport.Identity) error {
	first, err := s.loadAtStart(ctx)
	if err != nil {
		return err
	}
	conn, err := station.ListenGame(s.options.Discovery.Interfaces, s.settings.Port)
	if err != nil {
		return err
	}
	rest := func() time.Duration { return untilRead(s.loop.Now()) }
	if s.socket, err = transport.NewServerQUIC(conn, identity, s.loop.Wake, rest); err != nil {
		return err
	}
	defer s.socket.Close()
	s.advertised, _ = advertised(s.settings.Host, s.socket.Port()) // checked with the settings
	if addr, err := netip.ParseAddrPort(s.advertised); err == nil && int(addr.Port()) == s.socket.Port() {
		s.options.Discovery.Advertise = addr.Addr()
	}
	s.board = web.NewBoard()
	if s.settings.HTTP != "" {
		stop, err := s.board.Serve(s.settings.HTTP, s.options.Discovery.Interfaces, s.log)
		if err != nil {
			return err
		}
		defer stop()
	}
	s.site = s.openSite(identity)
	defer s.site.Close()
	if s.announcer, err = discovery.Announce(s.options.Discovery, s.socket, s.socket.Port(), nil); err != nil {
		return err
	}

	var stop context.CancelFunc
	s.ctx, stop = context.WithCancel(ctx)
	s.writer = store.NewWriter(s.db, s.id, s.log)
	s.router = netplay.Router{Listener: s, Arrive: s.arrive}
	s.rooms = rooms.New(s.roomsConfig())
	s.adopt(first)
	s.listedHash = station.ContentHash(s.options.Content)
	s.log.Info("serving", "name", s.options.Name, "port", s.socket.Port(), "database", s.db.String(), "certificate", fmt.Sprintf("%x", s.fingerprint[:8]))
	s.helpers.Go(func() { s.watchDatabase(first.loaded) })
	s.loop.Run(beat.Work{Beat: s.beat, Poll: s.poll, Rest: pollEvery, Pacing: s.logPacing, Done: func() bool { return ctx.Err() != nil }})
	stop()
	return s.shutDown()
}

func (s *server) openSite(identity transport.Identity) *station.Site {
	name, _, _ := net.SplitHostPort(s.advertised) // there may be none
	config := site.Config{Identity: identity, Name: name, Clients: s.settings.MaxClients, Wake: s.loop.Wake}
	opened := station.OpenSite(&s.options, config, s.socket.Port())
	if problem := opened.Page("").Problem; problem != "" {
		s.log.Warn(problem)
	}
	return opened
}

// Accept implements transport.Listener, for the app and for browsers.
func (s *server) Accept() transport.Conn {
	if conn := s.socket.Accept(); conn != nil {
		return conn
	}
	return s.site.Accept()
}

func (s *server) roomsConfig() rooms.Config {
	config := rooms.Config{
		Name: s.options.Name, Pilots: s.settings.Pilots, Ticks: s.settings.Ticks, Seed: s.settings.Seed, MaxClients: s.settings.MaxClients,
		Flags:   s.settings.Flags,
		Content: s.content, Fingerprint: s.fingerprint, Log: s.log, Ledger: s.writer, Clock: s.loop.Now, Gap: s.board.ObserveGap,
		Ordered: s.order, Earned: s.reread, Finished: func(r store.Result) { s.best.Add(r) },
		Emit: func(room string, e station.Event) { s.lines.Add(func() { s.output.Event(room, e) }) },
	}
	if s.settings.RecordInputs != "" {
		config.Record = s.record
	}
	return config
}

func (s *server) record(h replay.Header) station.Recording {
	h.Recorded = time.Now()
	name := fmt.Sprintf("%s-%016x-%d.dcreplay", h.Recorded.Format("2006-01-02-150405"), h.Run.ID, h.Run.Number)
	recorder := recordings.Record(filepath.Join(s.settings.RecordInputs, name), h, func(err error) { s.log.Warn(err.Error(), "room", h.Room) })
	s.recorders.Go(recorder.Wait)
	return recorder
}

func (s *server) shutDown() error {
	s.log.Info("shutting down")
	s.router.Close()
	for arrival := range s.signingIn {
		arrival.Refuse(&lobby.Refusal{Reason: lobby.Unavailable, Text: "the server is shutting down."})
	}
	s.rooms.Close()
	s.announcer.Close()
	s.writer.Heartbeat(store.Server{Name: s.options.Name, Address: s.address(), Stopped: true})
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	err := s.writer.Close(ctx)
	s.helpers.Wait()
	s.recorders.Wait()
	return err
}
