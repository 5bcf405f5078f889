package rooms

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

const (
	saveEvery = 15 * time.Second
	// savedLife is how long a restored run waits for the first of its pilots.
	savedLife   = time.Hour
	savedFormat = 2
)

// Saved is a room as it outlives its server.
type Saved struct {
	Roster lobby.Roster
	// Run is nil for a room in its lobby.
	Run *saves.Run
	// departed have flown in the run, and left it.
	departed []stint
}

// savedForm is a Saved in the database. Format 1 was the bare run.
type savedForm struct {
	Format   int     `json:"format"`
	Roster   []byte  `json:"roster,omitempty"`
	Run      []byte  `json:"run,omitempty"`
	Departed []stint `json:"departed,omitempty"`
}

func (s Saved) encode() []byte {
	form := savedForm{Format: savedFormat, Departed: s.departed}
	if s.Run != nil {
		form.Run = s.Run.Encode()
	} else {
		form.Roster = s.Roster.Append(nil)
	}
	data, _ := json.Marshal(form) // plain data
	return data
}

// DecodeSaved reads what a Set has given its Ledger, in this version or an earlier one.
func DecodeSaved(data []byte) (s Saved, err error) {
	var form savedForm
	if bytes.HasPrefix(data, []byte(saves.Magic)) {
		form.Run = data
	} else if err := json.Unmarshal(data, &form); err != nil {
		return s, fmt.Errorf("it is damaged: %w", err)
	}
	switch {
	case form.Format > savedFormat:
		return s, fmt.Errorf("it has format %d, and this version of Dark Cosmos reads formats up to %d", form.Format, savedFormat)
	case form.Run == nil:
		s.Roster, err = lobby.ParseRoster(form.Roster)
		return s, err
	}
	run, err := saves.Decode(form.Run)
	if err != nil {
		return s, err
	}
	return Saved{Roster: run.Roster, Run: run, departed: form.Departed}, nil
}

// Restore opens saved rooms. A run stands still until one of its pilots is back.
func (s *Set) Restore(all []Saved) {
	for _, saved := range all {
		if s.find(saved.Roster.ID) != nil {
			continue
		}
		options := netplay.RoomOptions{ID: saved.Roster.ID, Name: saved.Roster.Name, Resume: station.Resumable(saved.Run)}
		if saved.Run == nil {
			s.guard(s.open(options, s.Content), func(r *room) { r.reopen(saved.Roster) })
			continue
		}
		r := s.open(options, saved.Run.Content)
		r.used, r.members, r.departed = true, saved.Roster.Seats, saved.departed
		sim, _ := saved.Run.Game() // DecodeSaved has tried it
		r.waiting = &waitingRun{run: saved.Run, sim: sim, until: s.now + savedLife}
		r.Lobby().SetClosed(true)
		r.log.Info("saved run restored", "tick", saved.Run.Tick, "saved", saved.Run.Saved)
	}
}

// reopen makes a new room the lobby that it was before a restart.
func (r *room) reopen(roster lobby.Roster) {
	if int(roster.Arena) >= len(r.content.Arenas) {
		roster.Arena = 0 // the server's settings have changed
	}
	r.used, r.members = true, roster.Seats
	r.Lobby().Reopen(r.set.now, roster)
	r.invite()
	r.log.Info("saved room restored")
}

func (r *room) resume() {
	r.Lobby().SetClosed(r.waiting.run.Roster.Closed)
	r.waiting = nil
	if err := r.Start(); err != nil {
		panic(err) // DecodeSaved has tried the same state
	}
	_ = r.Request(game.StartCountdown()) // a run under rules 1 has none
}

// saveSoon follows a change to the roster, so that the saved room knows who may come back, and to what.
func (r *room) saveSoon() { r.saveAt = min(r.saveAt, r.set.now+time.Second) }

// save reports whether the room is one that outlives the server. It banks first, so that a saved run never
// holds gold that the ledger lacks.
func (r *room) save() bool {
	r.tracker.Bank()
	r.saveAt = r.set.now + saveEvery
	saved := Saved{Roster: r.Lobby().Roster(), departed: slices.Clone(r.departed)}
	taken, _ := saved.Roster.Count()
	switch driven, err := r.Save(); {
	case err == nil:
		saved.Run = r.tracker.SavedRun(driven)
		saved.Run.Saved = time.Now()
	case r.waiting != nil:
		run := *r.waiting.run
		run.Roster.Seats, run.Roster.Owner, run.Seat = saved.Roster.Seats, saved.Roster.Owner, session.NoSeat
		saved.Run = &run
	case !saved.Roster.Owned:
		return false
	case taken == 0:
		r.set.Ledger.DropRoom(r.id) // no place is kept for those who only watch
		return false
	}
	r.set.Ledger.SaveRoom(r.id, saved.encode)
	return true
}
