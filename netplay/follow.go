package netplay

import (
	"errors"
	"fmt"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// stateReason is why a guest that has a state of the run takes the host's.
type stateReason uint8

const (
	afterDesync stateReason = iota
	afterReconnect
)

// stateSource names the host that a state came from. Two sides of a split can have one epoch.
type stateSource struct {
	host  lobby.Fingerprint
	epoch uint32
}

// becomeFollowing follows a run that the host has announced: a new one, or the same one again.
func (g *guest) becomeFollowing(e lobby.Started) {
	places, roster := g.lobby.Places(), g.lobby.Roster()
	same := g.run.active() && g.run.Run().ID == e.Run.ID
	if same && (places == g.run.places || places.Set()&g.run.places.Set() != 0) {
		g.session.Rejoin(e.Run)
		g.run.setPlaces(g.lobby)
		g.state, g.awaited = following, afterReconnect
		return
	}
	g.state = waiting
	g.drainRows()
	if g.state == gone {
		return
	}
	// In other seats it is still the same run, and has not ended.
	if !same {
		g.abandonRun()
	}
	game, err := g.device.Rules.NewGame(e.Run)
	if err != nil {
		g.becomeGone(&Departure{HostLost, fmt.Sprintf("The host started a run that cannot be played here: %v.", err)})
		return
	}
	g.session = session.NewClient(e.Run, game, places.First(), e.NeedsState)
	g.run = openRun(g.device, g.session, game, places, roster)
	g.state, g.awaited, g.source = following, afterDesync, stateSource{g.host.Fingerprint, e.Run.Epoch}
	if !e.NeedsState {
		g.run.start(0, roster)
	}
}

func (g *guest) dispatchSession() {
	if !g.run.active() {
		return
	}
	messages, events := g.session.Output()
	if g.state == following {
		for _, m := range messages {
			g.conn.Send(m.Lane, m.Data)
		}
	}
	for _, e := range events {
		g.onSession(e)
	}
	if g.run.active() && g.session.Ended() {
		g.run.finishAtLastRow(g.lobby.Ping())
		if g.state == following {
			g.state = waiting
		}
	}
}

func (g *guest) onSession(event session.Event) {
	switch e := event.(type) {
	case session.Applied:
		g.device.Emit(Applied(e))
	case session.Restored:
		g.onRestored(e)
	case session.Diverged:
		g.device.Emit(Desync{
			Diverged: e, Run: g.run.Run(), HostApp: g.lobby.Roster().HostApp, ClientApp: g.device.Rules.Build().Describe(),
		})
	case session.Failed:
		if errors.Is(e.Err, session.ErrOutOfSync) {
			g.becomeGone(&Departure{Desynced, fmt.Sprintf("Connection out of sync: %v.", e.Err)})
		} else {
			g.becomeGone(&Departure{HostLost, fmt.Sprintf("Left the run, because %v.", e.Err)})
		}
	}
}

func (g *guest) onRestored(e session.Restored) {
	source, first := stateSource{g.host.Fingerprint, g.run.Run().Epoch}, !g.run.started
	g.device.Emit(Restored{Restored: e, Epoch: source.epoch})
	if first {
		g.run.start(e.Tick, g.lobby.Roster())
	}
	switch {
	case g.yielded, !first && source != g.source:
		g.device.Emit(HostChanged{Tick: e.Tick, Merged: g.yielded})
	case first:
	case g.awaited == afterReconnect:
		g.device.Emit(Reconnected{Tick: e.Tick})
	default:
		g.device.Emit(Resynced{Tick: e.Tick})
	}
	g.awaited, g.source, g.yielded = afterDesync, source, false
}

// drainRows applies the rows that are left from a link, which may end the run.
func (g *guest) drainRows() {
	if g.run.active() {
		g.session.Disconnect()
		g.dispatchSession()
	}
}

// abandonRun ends a run that the host no longer has, if there is one.
func (g *guest) abandonRun() {
	if g.run.active() {
		g.run.finish(HostLost, g.lobby.Ping())
		g.device.Emit(Notice{Text: "The run ended while this device was away."})
	}
}
