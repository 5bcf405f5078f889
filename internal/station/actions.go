package station

import (
	"fmt"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Leave says goodbye, or cancels a join, and returns at once; Done follows. With handOver a
// host passes its run to the successor, and without it ends the room for everyone.
func (n *Station) Leave(handOver bool) {
	n.cancel()
	select {
	case n.calls <- func() { n.player.Leave(handOver) }:
	case <-n.stopped:
	}
}

// Wish sets the pilot's ready mark, and its setup for the next run.
func (n *Station) Wish(ready bool, setup game.Setup) error {
	return n.do(func(p *Player, _ time.Duration) error { return p.Wish(ready, setup.Encode()) })
}

// Say sends a line of chat.
func (n *Station) Say(text string) error {
	return n.do(func(p *Player, _ time.Duration) error { return p.Say(text) })
}

// Request sends one of package game's commands, or session.KindPause or KindResume.
func (n *Station) Request(c session.Command) error {
	return n.do(func(p *Player, _ time.Duration) error { return p.Request(c) })
}

// TakeOver offers this device as the new host, while View.CanTakeOver.
func (n *Station) TakeOver() error {
	return n.do(func(p *Player, _ time.Duration) error { return p.TakeOver() })
}

// Save writes the run to a file and returns its path. With no path it goes among the data
// folder's saved runs. It waits for the disk.
func (n *Station) Save(path string) (string, error) {
	var run *saves.Run
	err := n.do(func(p *Player, _ time.Duration) (err error) {
		run, err = p.Save()
		return err
	})
	if err != nil {
		return "", err
	}
	if run.Saved = time.Now(); path == "" {
		path = saves.Path(n.options.DataDir, run.Run)
	}
	if err := run.Write(path); err != nil {
		return "", fmt.Errorf("The run was not saved: %w.", err)
	}
	return path, nil
}

// asHost runs a call that only the host may make.
func (n *Station) asHost(call func(r *Room, now time.Duration) error) error {
	return n.do(func(p *Player, now time.Duration) error {
		room, err := p.Hosted()
		if err != nil {
			return err
		}
		return call(room, now)
	})
}

func (n *Station) changeRoom(change func(r *Room)) error {
	return n.asHost(func(r *Room, _ time.Duration) error {
		change(r)
		return nil
	})
}

// Start begins a run with everyone in the room, ready or not.
func (n *Station) Start() error {
	return n.asHost(func(r *Room, _ time.Duration) error { return r.Start() })
}

// Stop ends the run for everyone, and takes the room back to its lobby.
func (n *Station) Stop() error { return n.changeRoom((*Room).Stop) }

// Kick frees a seat and keeps its device out of the room.
func (n *Station) Kick(seat uint8) error {
	return n.asHost(func(r *Room, now time.Duration) error { return r.lobby.Kick(now, seat) })
}

// SetClosed closes the room to newcomers, or opens it.
func (n *Station) SetClosed(closed bool) error {
	return n.changeRoom(func(r *Room) { r.lobby.SetClosed(closed) })
}

// SetPassword makes newcomers give a password, or none if it is empty. It takes tens of milliseconds.
func (n *Station) SetPassword(password string) error {
	n.mu.Lock()
	id := n.view.Roster.ID
	n.mu.Unlock()
	key := lobby.PasswordKey(password, id)
	return n.changeRoom(func(r *Room) { r.lobby.SetPassword(key) })
}

// ChooseArena sets the first arena of the next run.
func (n *Station) ChooseArena(arena uint8) error {
	return n.changeRoom(func(r *Room) { r.lobby.Choose(game.Survival, arena, r.lobby.Roster().Flags) })
}

// ChooseFlags sets the flags of the next run.
func (n *Station) ChooseFlags(flags game.Flags) error {
	return n.changeRoom(func(r *Room) { r.lobby.Choose(game.Survival, r.lobby.Roster().Arena, uint32(flags)) })
}
