package app

import (
	"errors"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

func (s *shell) host(h station.HostOptions) {
	h.Port, h.OnHostLoss = s.port, netplay.TakeOverIfConfirmed
	h.Screen = h.Screen || h.Resume != nil && !s.ownPilotFlew(h.Resume)
	open := func(o station.Options) (*station.Station, error) { return station.Host(o, h) }
	if h.Screen {
		s.enter("Can't host", nil, open)
		return
	}
	s.onceNamed("Host", func() { s.enter("Can't host", nil, open) })
}

func (s *shell) join(j joinRequest) {
	j.OnHostLoss = netplay.TakeOverIfConfirmed
	open := func(o station.Options) (*station.Station, error) { return station.Join(o, j.JoinOptions) }
	s.onceNamed("Join", func() { s.enter("Can't join", &j, open) })
}

// enter opens a node and follows it from now on, or says why not under a title.
func (s *shell) enter(failure string, j *joinRequest, open func(station.Options) (*station.Station, error)) {
	r := &room{clock: &s.clock, nav: s.nav, notices: s.notices, tasks: s.tasks, joined: j}
	r.sofa = newSofa(r, s.input, s.wallet)
	r.chatField = &kit.Field{ID: "chat", Label: "Chat", Placeholder: "Say something", Prose: true, Submit: r.sayTyped}
	o := s.prefs.options
	o.OnEvent = func(event station.Event) {
		s.printer.Event(event)
		switch event.(type) {
		case station.Checkpoint:
			return
		case station.Ended:
			s.tasks.post(s.wallet.load)
		}
		s.tasks.post(func() { r.hear(event, s.room == r && s.nav.base == flying) })
	}
	var err error
	r.node, err = open(o)
	if err != nil {
		s.printer.Failure(s.stderr, err)
		s.nav.fail(failure, err.Error())
		return
	}
	s.room = r
	s.tab.node.Store(r.node)
	s.hosts.stop()
	s.follow()
}

// follow reads the node's view, and goes to the screen that fits it.
func (s *shell) follow() {
	r, view := s.room, &s.room.view
	r.node.Read(view)
	s.wallet.follow(view)
	r.keepWayBack()
	r.noteDraft()
	s.noteSeat()
	if view.Result != nil && view.Run.ID != r.summed && !r.left {
		r.summed, s.results = view.Run.ID, newResults(view, r.run.before)
	}
	switch {
	case view.Phase == netplay.Gone && r.closed():
		s.depart()
	case r.left:
		s.nav.show(leaving)
	case view.Phase == netplay.Connecting:
		s.nav.show(connecting)
	case view.Phase == netplay.InLobby && s.results != nil:
		s.nav.show(atResults)
	case view.Phase == netplay.InLobby:
		s.nav.show(inLobby)
	case view.Phase == netplay.Loading:
		s.results = nil
		s.nav.show(loading)
	case view.Phase == netplay.Flying:
		s.results = nil
		s.nav.show(flying)
		r.followRun(s.prefs, s.stage.Page())
		r.resumeDraft()
	}
	if s.room == r && !r.left {
		r.followLink(func(lost cause) { s.printer.Print("link_lost", "", "cause", lost) })
		r.followAgain()
		r.followAsks(s.nav.top() != nil || s.nav.base == atResults || r.run.choice != "")
	}
}

// noteSeat keeps the note that leads back to the room after a crash, as the device's seats and name change.
func (s *shell) noteSeat() {
	r := s.room
	name := when(r.seated(), s.prefs.options.Name)
	switch {
	case name == r.noted || r.view.Phase == netplay.Gone || causeOf(&r.view) != linked:
		return
	case name == "":
		s.seat.Leave()
	default:
		s.seat.Take(name, r.view.Roster.ID)
	}
	r.noted = name
}

// depart is the end of a stay in a room, wanted or not.
func (s *shell) depart() {
	r, err := s.room, s.room.view.Err
	s.room = nil
	s.tab.node.Store(nil)
	s.tasks.Go(func() { s.settleGold(r.node) })
	departure, admitted := errors.AsType[*netplay.Departure](err)
	switch {
	case r.noted == "":
	case admitted && departure.Reason != netplay.Kicked && r.view.Roster.Running:
		s.seat.Lose()
	default:
		s.seat.Leave()
		showLink("")
	}
	if err != nil {
		s.printer.Failure(s.stderr, err)
	}
	s.home.returned = r.view.Roster.ID != 0
	s.wallet.onServer = false
	s.wallet.load()
	if s.results != nil && err != nil {
		s.results.departure = err.Error()
		s.nav.show(atResults)
		return
	}
	s.results = nil
	s.goHome()
	switch {
	case r.quit && r.node.LostGold() == nil:
		s.stage.Platform.Quit()
	case r.next != nil:
		s.join(*r.next)
	case r.left || err == nil:
	case admitted || r.joined == nil:
		s.nav.fail("Out of the room", err.Error())
	default:
		s.joiner.refused(*r.joined, err, r.warning)
	}
}

// settleGold waits for a node's last write, and says if gold was lost. It runs as a task.
func (s *shell) settleGold(node *station.Station) {
	err := node.LostGold()
	if err == nil {
		return
	}
	s.goldLost.Store(true)
	s.printer.Failure(s.stderr, err)
	s.tasks.post(func() { s.notices.urgent(err) })
}
