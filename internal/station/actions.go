package station

import (
	"context"
	"fmt"
	"time"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// do runs a call on the loop, and waits for its answer. That takes less than a beat.
func (s *Station) do(call func() error) error {
	s.mu.Lock()
	connecting := s.view.Phase == netplay.Connecting
	s.mu.Unlock()
	if connecting {
		return netplay.ErrNotInRoom
	}
	answer := make(chan error, 1)
	s.loop.Post(func() {
		answer <- call()
		s.loop.Wake()
	})
	select {
	case err := <-answer:
		return err
	case <-s.loop.Stopped():
		return netplay.ErrNotInRoom
	}
}

// Leave says goodbye, or cancels a join, and returns at once; Done follows. With handOver a
// host passes its run to the successor, and without it ends the room for everyone.
func (s *Station) Leave(handOver bool) {
	s.cancel()
	s.loop.Post(func() { s.core.Leave(handOver) })
}

// Wish sets the pilot's ready mark, and its setup for the next run.
func (s *Station) Wish(ready bool, setup game.Setup) error {
	return s.do(func() error { return s.core.Wish(ready, setup.Encode()) })
}

// Say sends a line of chat.
func (s *Station) Say(text string) error { return s.do(func() error { return s.core.Say(text) }) }

// Request sends one of package game's commands, or session.KindPause or KindResume.
func (s *Station) Request(c session.Command) error {
	return s.do(func() error { return s.core.Request(c) })
}

// Order asks the server for a change to the signed-in pilot. View.Account changes with the answer.
func (s *Station) Order(order profile.Order) error {
	return s.do(func() error { return s.core.Order(order.Encode()) })
}

// TakeOver offers this device as the new host, while View.CanTakeOver.
func (s *Station) TakeOver() error { return s.do(func() error { return s.core.TakeOver() }) }

// Save writes the run to a file and returns its path. With no path it goes among the data
// folder's saved runs. It waits for the disk.
func (s *Station) Save(path string) (string, error) {
	var run *saves.Run
	err := s.do(func() (err error) {
		run, err = s.core.Save()
		return err
	})
	if err != nil {
		return "", err
	}
	if path == "" {
		path = saves.Path(s.options.DataDir, run.Run, s.disk.copyNumber)
	}
	run.Saved = time.Now()
	if err := run.Write(path); err != nil {
		return "", fmt.Errorf("The run was not saved: %s", datafile.Advise(err))
	}
	return path, nil
}

// Flush banks the gold and saves the run as a beat would later, and waits for the disk. It is for
// a program that may be ended without a word.
func (s *Station) Flush() {
	err := s.do(func() error {
		s.core.Bank()
		if s.core.saving {
			s.core.autosave(false)
		}
		return nil
	})
	if err == nil {
		s.disk.writes.Sync(nil)
	}
}

// LostGold waits for Done, and says why gold never reached the profile. It is nil if all did.
func (s *Station) LostGold() error {
	<-s.done
	return s.disk.lostGold()
}

// asHost runs a call that only the host may make.
func (s *Station) asHost(call func(*netplay.Room) error) error {
	return s.do(func() error {
		room, err := s.core.Hosted()
		if err != nil {
			return err
		}
		return call(room)
	})
}

// direct is for whoever runs the room: its host, or its leader on a server.
func (s *Station) direct(d lobby.Directive) error {
	return s.do(func() error { return s.core.Direct(d) })
}

// Start begins a run with everyone in the room, ready or not.
func (s *Station) Start() error { return s.direct(lobby.Directive{Kind: lobby.StartRun}) }

// Stop ends the run for everyone, and takes the room back to its lobby.
func (s *Station) Stop() error { return s.direct(lobby.Directive{Kind: lobby.StopRun}) }

// Kick frees a seat and keeps its device out of the room.
func (s *Station) Kick(seat uint8) error {
	return s.do(func() error {
		key := s.core.Status().Roster.Seats[seat%session.Seats].Key
		return s.core.Direct(lobby.Directive{Kind: lobby.KickSeat, Value: uint32(seat), Data: key[:]})
	})
}

// KickWatcher keeps a watcher's device out of the room.
func (s *Station) KickWatcher(w lobby.Watcher) error {
	return s.direct(lobby.Directive{Kind: lobby.KickWatcher, Value: uint32(w.Peer)})
}

// SetClosed closes the room to newcomers, or opens it.
func (s *Station) SetClosed(closed bool) error {
	d := lobby.Directive{Kind: lobby.CloseRoom}
	if closed {
		d.Value = 1
	}
	return s.direct(d)
}

// SetName renames the room. The name is clean, and within the limit.
func (s *Station) SetName(name string) error {
	return s.asHost(func(r *netplay.Room) error {
		r.Lobby().SetName(name)
		return nil
	})
}

// SetPassword makes newcomers give a password, or none if it is empty. It takes too long for a frame.
func (s *Station) SetPassword(password string) error {
	s.mu.Lock()
	id := s.view.Roster.ID
	s.mu.Unlock()
	key := passwordKey(context.Background(), password, id)
	return s.direct(lobby.Directive{Kind: lobby.LockRoom, Data: key})
}

// ChooseArena sets the first arena of the next run.
func (s *Station) ChooseArena(arena uint8) error {
	return s.direct(lobby.Directive{Kind: lobby.ChooseArena, Value: uint32(arena)})
}

// ChooseFlags sets the flags of the next run.
func (s *Station) ChooseFlags(flags game.Flags) error {
	return s.direct(lobby.Directive{Kind: lobby.ChooseFlags, Value: uint32(flags)})
}

// Answer agrees to one of View.Asks, or declines it.
func (s *Station) Answer(ask lobby.Ask, agreed bool) error {
	return s.asHost(func(r *netplay.Room) error { return r.Lobby().Answer(s.loop.Now(), ask.Peer, agreed) })
}
