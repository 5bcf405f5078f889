package rooms

import (
	"fmt"
	"log/slog"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// room is a netplay.Room with what a server keeps about it.
type room struct {
	*netplay.Room
	set     *Set
	id      uint64
	name    string
	content *content.Content
	log     *slog.Logger
	// names are those of the admitted connections.
	names map[session.Peer]string
	// public marks a room that the server opened, used one that somebody has been in, and gone
	// one that must not be touched again.
	public, used, gone bool
	// waitUntil is set while a restored run waits for the first of its pilots.
	waitUntil time.Duration

	tracker station.Tracker
	// accounts are those of the signed-in pilots and their guests, until the gold of one who has left is banked.
	accounts [session.Seats]uint64
	// Of the run under way:
	saveAt, beatAt time.Duration
	spawns         [session.Seats]spawn
}

type spawn struct {
	game.Spawn
	arena uint8
}

func (r *room) running() bool { return r.tracker.Sim != nil && r.tracker.Result == nil }

func (r *room) payee(seat uint8) (uint64, bool) { return r.accounts[seat], r.accounts[seat] != 0 }

// claimed counts the seats that are taken, or may be by those who are on their way in.
func (r *room) claimed() int {
	roster := r.Lobby().Roster()
	return r.load() - roster.Spectators
}

func (r *room) welcomes(pilots int) bool {
	return r.public && !r.gone && !r.Lobby().Roster().Running && r.claimed()+pilots <= session.Seats
}

// load counts pilots, spectators, those on their way in, and the seats that are kept for pilots without a link.
func (r *room) load() int {
	roster, load := r.Lobby().Roster(), r.Connections()
	r.Lobby().Guests(func(id session.Peer, _ uint8) { load += max(0, r.Lobby().PlacesOf(id).Set().Len()-1) })
	for _, m := range roster.Seats {
		if m.Away && r.waitUntil == 0 && !r.gone {
			load++
		}
	}
	return load
}

func (r *room) empty() bool {
	roster := r.Lobby().Roster()
	taken, _ := roster.Count()
	return r.Connections() == 0 && (taken == 0 || r.waitUntil != 0 && r.set.now >= r.waitUntil)
}

func (r *room) close() {
	r.Close(false)
	if r.used {
		r.set.Ledger.DropRoom(r.id)
		r.log.Info("room closed")
	}
	r.gone = true
}

// abandon ends the room without ending its run.
func (r *room) abandon(why *lobby.Refusal) {
	r.gone = true
	r.Abandon(why)
	r.tracker.Close()
}

// admitsBack reports whether a hello is sure to get a seat that is kept for it.
func (r *room) admitsBack(hello *lobby.Hello, account uint64) bool {
	rules := station.Rules(r.content)
	return r.Lobby().Holds(hello, account) && rules.Build().Admits(hello.Build) == nil && rules.CheckSetup(hello.Pilot.Setup) == nil
}

func (r *room) resume() {
	r.waitUntil = 0
	r.Lobby().SetClosed(false)
	if err := r.Start(); err != nil {
		panic(err) // saves.Decode has tried the same state
	}
}

func (r *room) expel(why string, match func(account uint64, name string) bool) int {
	n := r.Lobby().Expel(r.set.now, why, match)
	if n > 0 {
		r.Poll(r.set.now)
	}
	return n
}

func (r *room) onLobby(event lobby.Event) {
	switch e := event.(type) {
	case lobby.Admitted:
		r.used, r.names[e.Peer] = true, e.Pilot.Name
		r.log.Info("joined", "pilot", e.Pilot.Name, "character_id", e.Account, "spectator", e.Seat == session.NoSeat, "returning", e.Returning)
		for seat := range r.Lobby().PlacesOf(e.Peer).Set().All() {
			r.onSeated(seat)
		}
	case lobby.Entered:
		r.onSeated(e.Seat)
	case lobby.Released:
		if e.Why.Reason != lobby.Left {
			r.log.Info("connection ended", "pilot", r.names[e.Peer], "reason", e.Why.Reason.String(), "detail", e.Why.Text)
		}
		delete(r.names, e.Peer)
	case lobby.Freed:
		r.tracker.Bank()
		r.saveSoon()
		r.accounts[e.Seat], r.spawns[e.Seat] = 0, spawn{}
	case lobby.Ordered:
		r.set.Ordered(e)
	}
}

func (r *room) onSeated(seat uint8) {
	account := r.Lobby().Roster().Seats[seat].Account
	r.accounts[seat] = account
	r.saveSoon()
	if account == 0 {
		return
	}
	r.set.each(func(other *room) {
		if other != r {
			other.expel("This pilot has joined another room from somewhere else.", func(id uint64, _ string) bool { return id == account })
		}
	})
}

// saveSoon follows a change of seats, so that the saved run knows who may reclaim them.
func (r *room) saveSoon() { r.saveAt = min(r.saveAt, r.set.now+time.Second) }

func (r *room) onEvent(event station.Event) {
	switch e := event.(type) {
	case netplay.Started:
		r.log.Info("run started", "seed", e.Seed, "pilots", e.Pilots, "tick", e.Tick)
		r.saveAt, r.beatAt, r.spawns = 0, 0, [session.Seats]spawn{}
		for seat, m := range r.Lobby().Roster().Seats {
			r.accounts[seat] = m.Account
			if e.Tick > 0 {
				r.spawns[seat] = spawnOf(r.tracker.Sim, uint8(seat)) // these were logged before the restart
			}
		}
	case netplay.PilotLeft:
		r.log.Info("left", "pilot", e.Name)
	case netplay.Chat:
		r.set.Ledger.Chat(store.Line{At: time.Now(), Room: r.name, From: e.From, Text: e.Text})
	case station.Desync:
		r.log.Warn("a client is out of sync", "tick", e.Tick, "field", e.Difference.Field, "client", e.ClientApp)
	case station.Ended:
		r.ended(e)
	}
	r.set.Emit(r.name, event)
}

func (r *room) ended(e station.Ended) {
	run := fmt.Sprintf("%016x", r.tracker.Opened.Run.ID)
	result := store.Result{Run: run, Room: r.name, Outcome: string(e.Reason), Ended: time.Now(), Ticks: e.Tick}
	if e.End == session.Stopped {
		result.Outcome = string(netplay.Left)
	}
	roster := r.Lobby().Roster()
	for seat, account := range r.accounts {
		if p := r.tracker.Sim.Pilot(uint8(seat)); p.Name != "" {
			score := store.Score{Name: p.Name, Kills: p.Kills}
			// A guest's kills are not those of the pilot who brought it.
			if roster.Seats[seat].Place == 0 {
				score.Pilot = account
			}
			result.Gold, result.Pilots = max(result.Gold, p.Gold), append(result.Pilots, score)
		}
		if account != 0 {
			r.set.Earned(account)
		}
	}
	r.set.Ledger.Result(result)
	r.set.Ledger.DropRoom(r.id)
	r.log.Info("run ended", "reason", result.Outcome, "tick", e.Tick, "gold", result.Gold)
}

func (r *room) measureGap() {
	if r.running() {
		now := r.set.Clock()
		if r.beatAt != 0 {
			r.set.Gap(now - r.beatAt)
		}
		r.beatAt = now
	}
}

// tend does after each beat what a person would do at a host's screen, and what a run needs stored.
func (r *room) tend() {
	// A pilot who first had to take the room's settings is admitted on a second hello, which Place does not see.
	if r.waitUntil != 0 && len(r.names) > 0 {
		r.resume()
	}
	if !r.running() {
		return
	}
	roster := r.Lobby().Roster()
	if taken, _ := roster.Count(); taken == 0 {
		r.Stop() // only spectators are left
	}
	if portal := r.tracker.Sim.Portal(); portal.Stage == game.PortalChoosing {
		_ = r.Request(game.PickArena(portal.Next)) // asked again on the next beat
	}
	r.logSpawns(r.tracker.Sim, &roster)
	if r.set.now >= r.saveAt {
		r.save()
	}
}

func spawnOf(sim *game.Sim, seat uint8) spawn {
	_, arena := sim.Arena()
	return spawn{sim.Pilot(seat).Spawn, arena}
}

func (r *room) logSpawns(sim *game.Sim, roster *lobby.Roster) {
	point := func(v fixed.Vec) string { return fmt.Sprintf("%d,%d", v.X/fixed.Unit, v.Y/fixed.Unit) }
	for seat := range uint8(session.Seats) {
		if now := spawnOf(sim, seat); now != r.spawns[seat] && roster.Seats[seat].Taken && sim.Pilot(seat).Present {
			r.spawns[seat] = now
			arena, _ := sim.Arena()
			r.log.Info("spawn", "pilot", sim.Pilot(seat).Name, "arena", arena.ID, "wanted", point(now.Wanted), "at", point(now.At), "moved", now.Moved())
		}
	}
}

// save banks first, so that a saved run never holds gold that the ledger lacks.
func (r *room) save() {
	r.tracker.Bank()
	if saved, err := r.Save(); err == nil {
		run := r.tracker.SavedRun(saved)
		run.Saved = time.Now()
		r.set.Ledger.SaveRoom(r.id, run.Encode)
	}
	r.saveAt = r.set.now + saveEvery
}
