package netplay

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"math"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Direct runs the room, while Status.Leading. A host's directive is carried out at once. That of a server
// room's leader is sent there, and a Notice follows if it is declined.
func (p *Player) Direct(d lobby.Directive) error {
	switch {
	case p.room != nil:
		return p.room.direct(d)
	case p.guest.lobby == nil || !p.guest.lobby.Leads():
		return ErrNotHost
	case !p.guest.linked():
		return ErrNotInRoom
	}
	p.guest.lobby.Direct(d)
	return nil
}

// obey takes a directive from another device, which may do less to a run than a host.
func (r *Room) obey(e lobby.Directed) {
	kind := e.Command.Kind
	allowed := kind == session.KindPause || kind == session.KindResume || r.options.LeaderMay != nil && r.options.LeaderMay(kind)
	err := errors.New("The server keeps the rules of a run as they are.")
	if e.Kind != lobby.SteerRun || allowed {
		err = r.direct(e.Directive)
	}
	if err != nil {
		r.lobby.Decline(e.Peer, err.Error())
	}
}

func (r *Room) direct(d lobby.Directive) error {
	roster := r.lobby.Roster()
	switch d.Kind {
	case lobby.StartRun:
		if taken, _ := roster.Count(); taken == 0 && r.options.Dedicated {
			return errors.New("Nobody has a seat yet.")
		}
		return r.Start()
	case lobby.StopRun:
		r.Stop()
	case lobby.ChooseArena:
		return r.choose(roster.Mode, uint8(min(d.Value, math.MaxUint8)), roster.Flags)
	case lobby.ChooseFlags:
		return r.choose(roster.Mode, roster.Arena, d.Value)
	case lobby.CloseRoom:
		r.lobby.SetClosed(d.Value != 0)
	case lobby.LockRoom:
		if d.Data != nil && len(d.Data) != sha256.Size {
			return errors.New("That is not the key of a password.")
		}
		r.lobby.SetPassword(d.Data)
	case lobby.KickSeat:
		if d.Value >= session.Seats || !bytes.Equal(d.Data, roster.Seats[d.Value].Key[:]) {
			return errors.New("There is nobody to remove from that seat.")
		}
		return r.lobby.Kick(r.now, uint8(d.Value))
	case lobby.KickWatcher:
		return r.lobby.KickWatcher(r.now, session.Peer(d.Value))
	case lobby.SteerRun:
		return r.Request(d.Command)
	}
	return nil
}

// choose has the game judge what another device has chosen, so that the roster never names a run that cannot start.
func (r *Room) choose(mode, arena uint8, flags uint32) error {
	if r.options.Dedicated {
		trial := session.Run{Start: session.Start{Mode: mode, Arena: arena, Flags: flags}}
		if _, err := r.device.Rules.NewGame(trial); err != nil {
			return err
		}
	}
	r.lobby.Choose(mode, arena, flags)
	return nil
}

// request sends a guest's wish for the run. A leader's goes as a directive if only a host may make it.
func (g *guest) request(c session.Command) error {
	err := g.session.Request(c)
	if err == nil || !g.lobby.Leads() {
		return err
	}
	if c.Kind >= session.FirstGameKind {
		if err := g.run.game.Validate(c, true); err != nil {
			return err
		}
	}
	g.lobby.Direct(lobby.Directive{Kind: lobby.SteerRun, Command: c})
	return nil
}
