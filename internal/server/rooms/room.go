package rooms

import (
	"fmt"
	"log/slog"
	"time"

	"darkcosmos/internal/datadir/saves"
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
	// waiting is set while a restored run waits for the first of its pilots.
	waiting *waitingRun
	// doubted are the parties whose device has taken a seat elsewhere, with the time of that.
	doubted map[lobby.TicketKey]time.Duration

	tracker station.Tracker
	// members are the roster's seats, until the gold and the score of one who has left are stored.
	members [session.Seats]lobby.Member
	// owner is the one that the room was last saved with, or is about to be.
	owner  lobby.TicketKey
	saveAt time.Duration
	// Of the run under way:
	beatAt   time.Duration
	spawns   [session.Seats]spawn
	departed []stint
}

type waitingRun struct {
	run   *saves.Run
	sim   *game.Sim
	until time.Duration
}

type spawn struct {
	game.Spawn
	arena uint8
}

func (r *room) running() bool { return r.tracker.Sim != nil && r.tracker.Result == nil }

// sim is that of the run under way or waiting, or nil.
func (r *room) sim() *game.Sim {
	switch {
	case r.running():
		return r.tracker.Sim
	case r.waiting != nil:
		return r.waiting.sim
	}
	return nil
}

func (r *room) payee(seat uint8) (uint64, bool) {
	return r.members[seat].Account, r.members[seat].Account != 0
}

// claimed counts the seats that are taken, or may be by those who are on their way in.
func (r *room) claimed() int { return r.count().Taken() - r.Lobby().Roster().Spectators }

func (r *room) welcomes(pilots int) bool {
	return r.public && !r.gone && !r.Lobby().Roster().Running && r.claimed()+pilots <= session.Seats
}

func (r *room) empty() bool {
	roster := r.Lobby().Roster()
	taken, _ := roster.Count()
	return r.Connections() == 0 && (taken == 0 || r.waiting != nil && r.set.now >= r.waiting.until)
}

func (r *room) close() {
	r.Close(false)
	if w := r.waiting; w != nil {
		r.report(w.run.Run.ID, w.sim, string(netplay.Left))
	}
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

// invite keeps the room's address and link those of the server.
func (r *room) invite() {
	var i lobby.Invitation
	if s := r.set; s.address != "" {
		i = lobby.Invitation{Address: station.RoomAddress(s.address, r.id), Link: station.RoomLink(s.link, r.id)}
	}
	r.Lobby().SetInvitation(i)
}

// admitsBack reports whether a hello is sure to get a seat that is kept for it.
func (r *room) admitsBack(hello *lobby.Hello, account uint64) bool {
	rules := station.Rules(r.content)
	return r.Lobby().Holds(hello, account) && rules.Build().Admits(hello.Build) == nil && rules.CheckSetup(hello.Pilot.Setup) == nil
}

func (r *room) onLobby(event lobby.Event) {
	switch e := event.(type) {
	case lobby.Admitted:
		r.used, r.names[e.Peer] = true, e.Pilot.Name
		r.log.Info("joined", "pilot", e.Pilot.Name, "character_id", e.Account, "spectator", e.Seat == session.NoSeat, "returning", e.Returning)
		for seat := range r.Lobby().PlacesOf(e.Peer).Set().All() {
			r.onSeated(seat)
		}
		if e.Seat != session.NoSeat && e.Account == 0 && !e.Returning {
			r.set.doubtOthers(e.Hello, r.members[e.Seat].Key)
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
		r.depart(e.Seat)
		r.saveSoon()
		r.members[e.Seat], r.spawns[e.Seat] = lobby.Member{}, spawn{}
	case lobby.Directed:
		r.saveSoon()
	case lobby.Ordered:
		r.set.Ordered(e)
	}
}

func (r *room) onSeated(seat uint8) {
	r.members[seat] = r.Lobby().Roster().Seats[seat]
	account := r.members[seat].Account
	r.saveSoon()
	if account == 0 {
		return
	}
	r.set.each(func(other *room) {
		if other != r {
			other.expel("This pilot has joined another room from somewhere else.", func(p lobby.Party) bool { return p.Account == account })
		}
	})
}

func (r *room) onEvent(event station.Event) {
	switch e := event.(type) {
	case netplay.Started:
		r.log.Info("run started", "seed", e.Seed, "pilots", e.Pilots, "tick", e.Tick)
		r.saveAt, r.beatAt, r.spawns = 0, 0, [session.Seats]spawn{}
		r.members = r.Lobby().Roster().Seats
		for seat := range r.members {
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
	if r.waiting != nil && len(r.names) > 0 {
		r.resume()
	}
	r.settleDoubts()
	roster := r.Lobby().Roster()
	if roster.Owner != r.owner {
		r.owner = roster.Owner
		r.saveSoon()
	}
	if r.running() {
		r.tendRun(&roster)
	}
	if r.set.now >= r.saveAt && !r.empty() {
		r.save()
	}
}

func (r *room) tendRun(roster *lobby.Roster) {
	if taken, _ := roster.Count(); taken == 0 {
		r.Stop() // only spectators are left
	}
	if portal := r.tracker.Sim.Portal(); portal.Stage == game.PortalChoosing && !r.Lobby().Attended() {
		_ = r.Request(game.PickArena(portal.Next)) // asked again on the next beat
	}
	r.logSpawns(r.tracker.Sim, roster)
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
