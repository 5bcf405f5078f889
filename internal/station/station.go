// Package station is one device at play, for the window and the CLI. It puts Dark Cosmos on the
// driver, and adds the goroutine, the clock, the socket, discovery and the data folder.
package station

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/station/beat"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// Station runs a Core on a goroutine of its own. Its methods may be called from any other.
type Station struct {
	options Options
	disk    *disk
	socket  *endpoint
	loop    *beat.Loop
	// done is closed when all is written and freed.
	done chan struct{}
	// cancel ends a join that is still finding its host.
	cancel context.CancelFunc

	mu    sync.Mutex
	input session.Input
	view  View // only the loop writes it, so that can read it without the lock

	// Only the loop touches these.
	core      Core
	announcer *discovery.Announcer
	addresses []discovery.OwnAddress
	browser   *discovery.Browser
	// roomCode is that of the hosted room, and joinedCode that of the joined one, also over the LAN.
	roomCode   RoomCode
	joinedCode relay.Code
}

func (s *Station) run() {
	s.loop.Run(beat.Work{Beat: s.beat, Poll: s.core.Poll, Pacing: s.disk.logPacing, Done: s.gone})
	_, err := s.core.Done()
	s.shutDown(err)
}

func (s *Station) gone() bool {
	done, _ := s.core.Done()
	return done
}

func (s *Station) beat(now time.Duration, missed int) *pacing.Beat {
	s.mu.Lock()
	in := s.input
	s.input.Dash, s.input.Decoy = false, false
	s.mu.Unlock()

	s.core.Beat(now, missed, in)
	s.serveRelay(1 + missed)
	s.announce()
	s.lookForLostHost()
	s.publish()
	if s.view.Phase != netplay.Flying {
		return nil
	}
	return &pacing.Beat{Stalls: s.view.Stats.Stalls, Rows: s.view.Stats.Queued, Writes: s.disk.writes.Len()}
}

func (s *Station) publish() {
	if s.gone() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.core.Fill(&s.view)
	s.view.Addresses, s.view.Relay = s.addresses, s.roomCode
}

// announce keeps discovery in step with the room, from the moment that this device hosts one.
func (s *Station) announce() {
	room, err := s.core.Hosted()
	if err != nil {
		return
	}
	rooms, first := []discovery.Room{room.Listing()}, s.announcer == nil
	if first {
		// The interfaces were checked when the socket was opened.
		s.announcer, err = discovery.Announce(s.options.Discovery, s.socket, s.socket.Port(), rooms)
		if err != nil {
			s.options.Log.Debug("cannot announce the room yet", "error", err)
			return
		}
	}
	s.announcer.SetRooms(rooms)
	if addresses := s.announcer.Addresses(); first || !slices.Equal(addresses, s.addresses) {
		s.addresses = addresses
		s.disk.emit(Listening{Addresses: addresses, Port: s.socket.Port()})
	}
}

// lookForLostHost browses while the host is lost, since it may be back under another address.
// The run stands still meanwhile, so opening sockets here delays no tick.
func (s *Station) lookForLostHost() {
	if !s.view.Searching {
		if s.browser != nil {
			s.disk.writes.Add(s.browser.Close)
			s.browser = nil
		}
		return
	}
	if s.browser == nil {
		var err error
		s.browser, err = discovery.Browse(s.options.Browsing())
		if err != nil {
			s.options.Log.Debug("cannot look for the host yet", "error", err)
			return
		}
		if s.joinedCode != "" {
			s.core.Retarget(s.joinedCode.Address())
		}
	}
	for _, h := range s.browser.Hosts() {
		if h.Reachable && h.Addr.IsValid() && h.ID == s.view.Roster.ID && h.Fingerprint == s.view.Host.Fingerprint {
			s.core.Retarget(h.Addr.String())
		}
	}
}

// shutDown frees all that the station holds.
func (s *Station) shutDown(err error) {
	s.cancel()
	if s.announcer != nil {
		s.announcer.Close()
	}
	if s.browser != nil {
		s.browser.Close()
	}
	s.disk.close()
	departure, departed := errors.AsType[*netplay.Departure](err)
	if departed && departure.Reason == netplay.Desynced && s.disk.report != "" {
		departure.Message += " The report is " + s.disk.report
	}
	// Gone comes last, so that whoever sees it finds the gold banked and the replay closed.
	s.mu.Lock()
	if s.core.Player != nil {
		s.core.Fill(&s.view)
	}
	s.view.Phase, s.view.Err = netplay.Gone, err
	s.mu.Unlock()
	s.socket.Close()
	close(s.done)
}

// Read copies the latest view into v, reusing its memory.
func (s *Station) Read(v *View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v.copyFrom(&s.view)
}

// Steer sets what the pilot holds from now on. A press counts once, at the next beat.
func (s *Station) Steer(in session.Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in.Dash, in.Decoy = in.Dash || s.input.Dash, in.Decoy || s.input.Decoy
	s.input = in
}

// Done is closed once the device is out of the room, every event is delivered and every file is written.
func (s *Station) Done() <-chan struct{} { return s.done }

// Wait waits for Done, and returns View.Err.
func (s *Station) Wait() error {
	<-s.done
	return s.view.Err
}
