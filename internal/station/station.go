// Package station is one device at play, for the window and the CLI. It puts Dark Cosmos on the
// driver, and adds the goroutine, the clock, the socket, discovery and the data folder.
package station

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/internal/station/beat"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// Station runs a Core on a goroutine of its own. Its methods may be called from any other.
type Station struct {
	options Options
	disk    *disk
	sockets *sockets
	home    *direct.Dialer
	phones  *controllers
	menus   menus
	looking sync.WaitGroup
	loop    *beat.Loop
	// done is closed when all is written and freed.
	done chan struct{}
	// cancel ends a join that is still finding its host.
	cancel context.CancelFunc
	// thrift is the level of PredictLess.
	thrift atomic.Int32

	mu     sync.Mutex
	inputs [session.Seats]session.Input // by place
	view   View                         // only the loop writes it, so that can read it without the lock

	// Only the loop touches these.
	core     Core
	roomCode RoomCode
	located  string // where a guest found its host
}

func (s *Station) run() {
	ctx, stopLooking := context.WithCancel(context.Background())
	s.looking.Go(func() { s.lookOut(ctx) })
	s.loop.Run(beat.Work{Beat: s.beat, Poll: s.core.Poll, Pacing: s.disk.logPacing, Done: s.gone})
	stopLooking()
	_, err := s.core.Done()
	s.shutDown(s.explainSilence(err))
}

func (s *Station) emit(event Event) {
	s.phones.hear(event)
	s.disk.emit(event)
}

func (s *Station) gone() bool {
	done, _ := s.core.Done()
	return done
}

func (s *Station) beat(now time.Duration, missed int) *pacing.Beat {
	inputs := s.takeInputs()
	s.phones.steer(now, &inputs)
	s.core.Manual = s.phones.places()
	s.core.Beat(now, missed, inputs)
	s.loop.Shift(s.core.Shift())
	s.core.Predict(missed, int(s.thrift.Load()))
	s.phones.show(now)
	s.announce(now)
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
	s.view.BeatAt = s.loop.LastDue()
	s.view.Addresses, s.view.Page, s.view.Relay = s.sockets.addresses, s.sockets.page, s.roomCode
	s.view.RelayName, s.view.UnsavedGold = s.options.Relay.Name(), s.disk.unsavedGold()
	s.view.Controllers, s.view.ControllerMenus = s.phones.places(), s.menus.areLet()
}

// announce shows a room to others for as long as this device hosts it.
func (s *Station) announce(now time.Duration) {
	room, err := s.core.Hosted()
	if err != nil {
		s.sockets.withdraw(s.phones.places() != [session.Seats]bool{})
		s.roomCode = RoomCode{}
		return
	}
	if s.sockets.announce(now, room.Listing()) {
		s.disk.emit(Listening{Addresses: s.sockets.addresses, Port: s.sockets.port, Page: s.sockets.page})
	}
	s.showRelay(room)
}

// shutDown frees all that the station holds.
func (s *Station) shutDown(err error) {
	s.cancel()
	s.sockets.withdraw(false)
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
	s.phones.close(err)
	if s.core.Relay != nil {
		s.core.Relay.Close()
	}
	s.home.Close()
	s.sockets.Close()
	s.looking.Wait()
	close(s.done)
}

// Read copies the latest view into v, reusing its memory.
func (s *Station) Read(v *View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v.copyFrom(&s.view)
}

// Done is closed once the device is out of the room, every event is delivered and every file is written.
func (s *Station) Done() <-chan struct{} { return s.done }

// Wait waits for Done, and returns View.Err.
func (s *Station) Wait() error {
	<-s.done
	return s.view.Err
}
