package station

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/session"
)

// Station runs a Player on a goroutine of its own. Its methods may be called from any other.
type Station struct {
	options Options
	keeper  *keeper
	socket  *endpoint
	clock   *Clock
	wake    Waker
	calls   chan func()
	// stopped is closed when the loop has ended, and done when all is written and freed.
	stopped, done chan struct{}
	// cancel ends a join that is still finding its host.
	cancel context.CancelFunc

	mu    sync.Mutex
	input session.Input
	view  View

	// Only the loop touches these.
	player    *Player
	announcer *discovery.Announcer
	addresses []discovery.OwnAddress
	browser   *discovery.Browser
	meter     pacing.Meter
	// roomCode is that of the hosted room, and joinedCode that of the joined one, also over the LAN.
	roomCode   RoomCode
	joinedCode relay.Code
}

func (n *Station) loop() {
	for done := false; !done; done, _ = n.player.Done() {
		select {
		case <-n.clock.Due():
			n.beat()
		case <-n.wake:
			n.player.Poll(n.clock.Now())
		case call := <-n.calls:
			call()
			n.player.Poll(n.clock.Now())
		}
	}
	n.reportPacing(n.meter.Flush())
}

func (n *Station) beat() {
	now, missed := n.clock.Beat()
	n.mu.Lock()
	in := n.input
	n.input.Dash, n.input.Decoy = false, false
	n.mu.Unlock()

	n.player.Beat(now, missed, in)
	n.serveRelay(1 + missed)
	n.announce()
	n.lookForLostHost()
	n.publish()

	// Only the loop writes the view, so it can read it without the lock.
	if n.view.Phase != Flying {
		n.reportPacing(n.meter.Flush())
		n.meter = pacing.Meter{}
		return
	}
	n.reportPacing(n.meter.Observe(pacing.Beat{
		Began: now, Ended: n.clock.Now(), Stalls: n.view.Stats.Stalls, GCPause: pacing.GCPause(),
		Rows: n.view.Stats.Queued, Writes: n.keeper.depth(),
	}))
}

func (n *Station) reportPacing(report pacing.Report, due bool) {
	if due {
		n.keeper.logPacing(report)
	}
}

func (n *Station) publish() {
	if done, _ := n.player.Done(); done {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.player.Fill(&n.view)
	n.view.Addresses, n.view.Relay = n.addresses, n.roomCode
}

// announce keeps discovery in step with the room, from the moment that this device hosts one.
func (n *Station) announce() {
	room := n.player.room
	if room == nil {
		return
	}
	rooms, first := []discovery.Room{room.Status()}, n.announcer == nil
	if first {
		var err error
		// The interfaces were checked when the socket was opened.
		if n.announcer, err = discovery.Announce(n.options.Discovery, n.socket, n.socket.Port(), rooms); err != nil {
			n.options.Log.Debug("cannot announce the room yet", "error", err)
			return
		}
	}
	n.announcer.SetRooms(rooms)
	if addresses := n.announcer.Addresses(); first || !slices.Equal(addresses, n.addresses) {
		n.addresses = addresses
		n.keeper.emit(Listening{Addresses: addresses, Port: n.socket.Port()})
	}
}

// lookForLostHost browses while the host is lost, since it may be back under another address.
// The run stands still meanwhile, so opening sockets here delays no tick.
func (n *Station) lookForLostHost() {
	if !n.view.Searching || n.player.guest == nil {
		if browser := n.browser; browser != nil {
			n.browser = nil
			n.keeper.later(browser.Close)
		}
		return
	}
	if n.browser == nil {
		var err error
		if n.browser, err = discovery.Browse(n.options.Discovery); err != nil {
			n.options.Log.Debug("cannot look for the host yet", "error", err)
			return
		}
		if n.joinedCode != "" {
			n.player.guest.Retarget(n.joinedCode.Address())
		}
	}
	guest := n.player.guest
	for _, h := range n.browser.Hosts() {
		if h.Reachable && h.Addr.IsValid() && h.ID == n.view.Roster.ID && h.Fingerprint == guest.host.Fingerprint {
			guest.Retarget(h.Addr.String())
		}
	}
}

// shutDown frees all that the node holds. err is for a join that ended before it had a Player.
func (n *Station) shutDown(err error) {
	close(n.stopped)
	n.cancel()
	if n.announcer != nil {
		n.announcer.Close()
	}
	if n.browser != nil {
		n.browser.Close()
	}
	n.keeper.close()
	if n.player != nil {
		_, err = n.player.Done()
	}
	if departure, ok := errors.AsType[*Departure](err); ok && departure.Reason == Desynced && n.keeper.report != "" {
		departure.Message += " The report is " + n.keeper.report
	}
	// Gone comes last, so that whoever sees it finds the gold banked and the replay closed.
	n.mu.Lock()
	if n.player != nil {
		n.player.Fill(&n.view)
	}
	n.view.Phase, n.view.Err = Gone, err
	n.mu.Unlock()
	n.socket.Close()
	close(n.done)
}

// Read copies the latest view into v, reusing its memory.
func (n *Station) Read(v *View) {
	n.mu.Lock()
	defer n.mu.Unlock()
	v.copyFrom(&n.view)
}

// Steer sets what the pilot holds from now on. A press counts once, at the next beat.
func (n *Station) Steer(in session.Input) {
	n.mu.Lock()
	defer n.mu.Unlock()
	in.Dash, in.Decoy = in.Dash || n.input.Dash, in.Decoy || n.input.Decoy
	n.input = in
}

// Done is closed once the device is out of the room, every event is delivered and every file is written.
func (n *Station) Done() <-chan struct{} { return n.done }

// Wait waits for Done, and returns View.Err.
func (n *Station) Wait() error {
	<-n.done
	return n.view.Err
}

// do runs a call on the loop, and waits for its answer. That takes less than a beat.
func (n *Station) do(call func(p *Player, now time.Duration) error) error {
	n.mu.Lock()
	connecting := n.view.Phase == Connecting
	n.mu.Unlock()
	if connecting {
		return errNotInRoom
	}
	answer := make(chan error, 1)
	select {
	case n.calls <- func() { answer <- call(n.player, n.clock.Now()) }:
		return <-answer
	case <-n.stopped:
		return errNotInRoom
	}
}
