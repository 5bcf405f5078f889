package station

import (
	"errors"
	"fmt"

	"darkcosmos/internal/game/predict"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// begin follows a run that the host has announced: a new one, or the same one again.
func (g *Guest) begin(e lobby.Started) {
	if g.flight.active() && g.flight.run.ID == e.Run.ID && g.flight.seat == g.lobby.Seat() {
		g.resumed = func(tick uint32) Event { return Reconnected{Tick: tick} }
		if e.Run.Epoch != g.flight.run.Epoch {
			g.resumed = func(tick uint32) Event { return HostChanged{Tick: tick} }
		}
		g.session.Rejoin(e.Run)
		g.attached = true
		return
	}
	if g.detach(); g.flight.active() {
		g.abandonRun()
	}
	roster := g.lobby.Roster()
	f, err := newFlight(g.device, e.Run, &roster, g.lobby.Seat())
	if err != nil {
		g.quit(&Departure{HostLost, fmt.Sprintf("The host started a run that cannot be played here: %v.", err)})
		return
	}
	g.flight, g.session, g.attached, g.resumed = f, session.NewClient(e.Run, f.sim, f.seat, e.NeedsState), true, nil
	if !e.NeedsState {
		f.start(0, &roster)
	}
}

func (g *Guest) pumpSession() {
	if !g.flight.active() {
		return
	}
	messages, events := g.session.Output()
	for _, m := range messages {
		if g.attached {
			g.link.conn.Send(m.Lane, m.Data)
		}
	}
	for _, e := range events {
		g.onSession(e)
	}
	if g.flight.active() && g.session.Ended() {
		g.finish(endingOf(g.session.Last().End))
	}
}

func (g *Guest) onSession(event session.Event) {
	roster := g.lobby.Roster()
	switch e := event.(type) {
	case session.Applied:
		g.flight.applied(e)
	case session.Restored:
		g.flight.restored(e, g.session.Run().Epoch)
		switch {
		case !g.flight.started:
			g.flight.start(e.Tick, &roster)
		case g.resumed != nil:
			g.device.Emit(g.resumed(e.Tick))
		default:
			g.device.Emit(Resynced{Tick: e.Tick})
		}
		g.flight.run, g.resumed = g.session.Run(), nil
	case session.Diverged:
		g.flight.diverged(e, roster.HostApp, Build(g.device.Content).Describe())
	case session.Failed:
		if errors.Is(e.Err, session.ErrOutOfSync) {
			g.quit(&Departure{Desynced, fmt.Sprintf("Connection out of sync: %v.", e.Err)})
		} else {
			g.quit(&Departure{HostLost, fmt.Sprintf("Left the run, because %v.", e.Err)})
		}
	}
}

// Request sends a wish for the device's own pilot.
func (g *Guest) Request(c session.Command) error {
	if !g.attached {
		return errNoRun
	}
	return g.session.Request(c)
}

// detach applies the rows that are left from the link, which may end the run.
func (g *Guest) detach() {
	if g.attached = false; g.flight.active() {
		g.session.Disconnect()
		g.pumpSession()
	}
}

func (g *Guest) abandonRun() {
	g.finish(HostLost)
	g.device.Emit(Notice{Text: "The run ended while this device was away."})
}

func (g *Guest) finish(reason Ending) {
	g.attached = false
	g.flight.finish(reason, g.session.Last().End, g.session.Stats(), g.lobby.Ping())
}

// predict moves the picture of the guest's own ship on by this frame's input.
func (g *Guest) predict() {
	if g.predicting = g.session.Flying(g.flight.seat); !g.predicting {
		g.ship = predict.Ship{}
		return
	}
	g.unconfirmed = g.unconfirmed[:0]
	if g.session.Last().Pause == 0 && g.attached {
		g.unconfirmed = g.session.Unconfirmed(g.unconfirmed)
	}
	g.predicted = g.ship.Frame(g.flight.sim, g.flight.seat, g.unconfirmed)
}
