package server

import (
	"path/filepath"
	"slices"
	"time"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/server/web"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/session"
)

const (
	// pollEvery bounds how often all rooms are polled between beats. A hundred clients would
	// otherwise wake the loop 6,000 times a second.
	pollEvery = 4 * time.Millisecond
	// These count beats. Watchers get 30 snapshots a second.
	listEvery, watchedEvery, unwatchedEvery = 3, 2, session.TickRate / 4
	tidyEvery                               = time.Hour
)

func (s *server) loop() {
	s.beat()
	wake, rested := s.wake, time.NewTimer(pollEvery)
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.clock.Due():
			s.beat()
		case call := <-s.calls:
			call()
		case <-wake:
			now := s.clock.Now()
			s.router.Poll(now)
			s.rooms.Poll(now)
			wake = nil
			rested.Reset(pollEvery)
		case <-rested.C:
			wake = s.wake
		}
	}
}

func (s *server) beat() {
	now, missed := s.clock.Beat()
	s.rooms.Beat(now, missed)
	s.router.Poll(now)
	s.expireSignIns(now)
	if s.beats%listEvery == 0 {
		s.announce()
	}
	clients, count := s.rooms.Count()
	if now >= s.heartbeatAt {
		s.heartbeatAt = now + store.HeartbeatEvery
		s.writer.Heartbeat(store.Server{Name: s.options.Name, Address: s.address(), Players: clients, Rooms: count})
	}
	if now >= s.tidyAt {
		s.tidyAt = now + tidyEvery
		s.writer.Tidy()
	}
	writes := s.writer.State()
	if s.settings.HTTP != "" && (s.beats%unwatchedEvery == 0 && !s.board.Watched() || s.beats%watchedEvery == 0 && s.board.Watched()) {
		s.board.Publish(web.Frame{
			Name: s.options.Name, Address: s.address(), Players: clients, MaxPlayers: s.settings.MaxClients, SignIn: s.gate != nil,
			Rooms: s.rooms.Snapshots(), Writes: writes, RoomFailures: s.rooms.Failures,
		})
	}
	s.beats++
	ended := s.clock.Now()
	s.board.ObserveBeat(ended - now)
	// An idle server keeps its log, and a TV box's flash memory, quiet.
	if clients == 0 {
		s.reportPacing(s.meter.Flush())
		s.meter = pacing.Meter{}
		return
	}
	s.reportPacing(s.meter.Observe(pacing.Beat{Began: now, Ended: ended, GCPause: pacing.GCPause(), Writes: writes.Depth}))
}

func (s *server) reportPacing(report pacing.Report, due bool) {
	if !due {
		return
	}
	s.log.Info("pacing", "report", report.String())
	s.chores.later(func() {
		// The line is in the log above as well, so a full disk loses nothing.
		_ = datafile.AppendLine(filepath.Join(s.options.DataDir, "logs", "pacing.log"), time.Now().Format(time.RFC3339)+" "+report.String())
	})
}

// address is the one to show large, or "" with no network.
func (s *server) address() string {
	if len(s.addresses) == 0 {
		return ""
	}
	return s.addresses[0]
}

// announce keeps discovery in step with the rooms, and reports the server's addresses.
func (s *server) announce() {
	listing := s.rooms.Listing()
	own := listing[0].ContentHash
	for i := range listing {
		if listing[i].Token = s.gate != nil; listing[i].ContentHash == own {
			listing[i].ContentHash = s.listedHash
		}
	}
	s.announcer.SetRooms(listing)

	addresses := []string{}
	if s.advertised != "" {
		addresses = append(addresses, s.advertised)
	}
	for _, own := range s.announcer.Addresses() {
		if address := own.Addr.String(); address != s.advertised {
			addresses = append(addresses, address)
		}
	}
	if s.addresses == nil || !slices.Equal(addresses, s.addresses) {
		s.addresses, s.heartbeatAt = addresses, 0
		s.log.Info("listening", "addresses", addresses)
		s.chores.later(func() { s.output.Listening(addresses, s.socket.Port()) })
	}
}
