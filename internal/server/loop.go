package server

import (
	"slices"
	"time"

	"darkcosmos/internal/server/store"
	"darkcosmos/internal/server/web"
	"darkcosmos/internal/station"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/session"
)

const (
	// pollEvery bounds how often all rooms are polled between beats.
	pollEvery = session.Interval / 2
	// readAhead leaves the time to decrypt what has come before the beat takes it.
	readAhead = 3 * time.Millisecond
	// These count beats. Watchers get 30 snapshots a second.
	listEvery, watchedEvery, unwatchedEvery = 6, 2, session.TickRate / 4
	tidyEvery                               = time.Hour
)

// untilRead is how long a busy socket rests. It is read once a tick, just before the beat.
func untilRead(now time.Duration) time.Duration {
	return session.Interval - (now+readAhead)%session.Interval
}

func (s *server) poll(now time.Duration) {
	s.router.Poll(now)
	s.rooms.Poll(now)
}

func (s *server) beat(now time.Duration, missed int) *pacing.Beat {
	s.rooms.Beat(now, missed)
	s.router.Poll(now)
	s.expireSignIns(now)
	if s.beats%listEvery == 0 {
		s.announce()
	}
	count := s.rooms.Count()
	if now >= s.heartbeatAt {
		s.heartbeatAt = now + store.HeartbeatEvery
		s.writer.Heartbeat(store.Server{Name: s.options.Name, Address: s.address(), Players: count.Players, Rooms: count.Rooms})
	}
	if now >= s.tidyAt {
		s.tidyAt = now + tidyEvery
		s.writer.Tidy()
	}
	writes := s.writer.State()
	if s.settings.HTTP != "" && (s.beats%unwatchedEvery == 0 && !s.board.Watched() || s.beats%watchedEvery == 0 && s.board.Watched()) {
		s.board.Publish(web.Frame{
			Name: s.options.Name, Address: s.address(), Link: s.link, SignIn: s.gate != nil,
			Players: count.Players, KeptSeats: count.Kept, MaxPlayers: s.settings.MaxClients,
			BestCrews: s.best.At(time.Now()), Announcement: s.announcement.At(time.Now()),
			Rooms: s.rooms.Snapshots(), Writes: writes, RoomFailures: s.rooms.Failures,
		})
	}
	s.beats++
	s.board.ObserveBeat(s.loop.Now() - now)
	// An idle server keeps its log, and a TV box's flash memory, quiet.
	if count.Players == 0 {
		return nil
	}
	return &pacing.Beat{Writes: writes.Depth}
}

func (s *server) logPacing(report pacing.Report) {
	s.log.Info("pacing", "report", report.String())
	// The line is in the log above as well, so a full disk loses nothing.
	s.writes.Add(func() { _ = station.Log(s.options.DataDir, "pacing.log", report.String()) })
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
	s.site.SetRooms(listing)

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
		page := s.site.Page(s.address())
		s.link = page.Link
		s.rooms.SetAddress(s.address(), s.link)
		s.lines.Add(func() { s.output.Listening(addresses, s.socket.Port(), page) })
	}
}
