package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"darkcosmos/internal/server/audit"
	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/server/web"
)

const (
	commandsEvery = time.Second
	// readTimeout bounds one try at reading. startTimeout is how long the start waits for PostgreSQL.
	readTimeout, startTimeout = 10 * time.Second, 2 * time.Second
)

// stored is what a server needs from its database at the start.
type stored struct {
	loaded bool
	rooms  []rooms.Saved
	// results are tonight's.
	results []store.Result
	bans    store.Bans
	users   map[uint64]string // of the pilots in the runs
}

// loadAtStart fails only for a database that waiting cannot mend.
func (s *server) loadAtStart(ctx context.Context) (stored, error) {
	if s.settings.AuditSpawns {
		s.logAudit(audit.Arenas(s.content))
	}
	if s.db.Remote() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, startTimeout)
		defer cancel()
	}
	first, err := s.load(ctx)
	if _, newer := errors.AsType[*store.FormatError](err); err != nil && s.db.Remote() && !newer {
		s.log.Warn("starting without the database, which is tried again each second", "error", err)
		return stored{}, nil
	}
	return first, err
}

func (s *server) load(ctx context.Context) (stored, error) {
	if err := s.db.Migrate(ctx); err != nil {
		return stored{}, err
	}
	broken, err := s.db.CheckTables(ctx)
	if err != nil {
		return stored{}, err
	}
	for _, table := range broken {
		s.log.Error("a table of the database is damaged, and may take no new rows; gold and saved runs are not affected. "+
			`To mend it, make a copy with "darkcosmos-cli backup" and name that as --db`, "table", table)
	}
	s.warnOfNewIdentity(ctx)
	saved, err := s.db.SavedRooms(ctx, s.id)
	if err != nil {
		return stored{}, err
	}
	found := stored{loaded: true, users: map[uint64]string{}}
	for _, room := range saved {
		decoded, err := rooms.DecodeSaved(room.Run)
		if err != nil {
			s.log.Warn("a saved run cannot be resumed, and is left as it is", "room", room.Room, "error", err)
			continue
		}
		found.rooms = append(found.rooms, decoded)
		for _, m := range decoded.Roster.Seats {
			if m.Account == 0 {
				continue
			}
			pilot, err := s.db.Pilot(ctx, m.Account)
			if found.users[m.Account] = pilot.User; err != nil && !errors.Is(err, store.ErrNoPilot) {
				return stored{}, err
			}
		}
	}
	// The page can do without, and CheckTables has reported any damage.
	found.results, _ = s.db.ResultsSince(ctx, s.id, time.Now().Add(-web.Tonight))
	if found.bans, err = s.db.Bans(ctx); err != nil || !s.settings.AuditSpawns {
		return found, err
	}
	entries, _, err := audit.Saved(ctx, s.db) // this server's unreadable runs are logged above
	s.logAudit(entries)
	return found, err
}

// warnOfNewIdentity notices a secrets.toml that was lost. Servers that share PostgreSQL may well share a name.
func (s *server) warnOfNewIdentity(ctx context.Context) {
	if s.db.Remote() {
		return
	}
	servers, _ := s.db.Servers(ctx) // CheckTables has reported any damage
	servers = slices.DeleteFunc(servers, func(other store.Server) bool { return other.Name != s.options.Name })
	if len(servers) > 0 && !slices.ContainsFunc(servers, func(other store.Server) bool { return other.ID == s.id }) {
		s.log.Warn("this server has another identity than before, so it resumes no saved run and devices offer it no token; "+
			"to undo that, restore secrets.toml in the data folder", "folder", s.options.DataDir)
	}
}

func (s *server) logAudit(entries []audit.Entry) {
	for _, e := range entries {
		if len(e.Findings)+len(e.Remaining) > 0 {
			s.log.Warn("audit: " + e.String())
		} else {
			s.log.Info("audit: " + e.String())
		}
	}
}

// adopt takes over what was loaded.
func (s *server) adopt(found stored) {
	s.rooms.Restore(found.rooms)
	s.best.Add(found.results...)
	s.bans = found.bans
	maps.Copy(s.users, found.users)
}

// watchDatabase hands the loop each second's bans and commands. Its failures are not logged:
// the writer's heartbeats meet the same, and it reports the outage.
func (s *server) watchDatabase(loaded bool) {
	seen := map[uint64]bool{}
	for ticker := time.NewTicker(commandsEvery); ; {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
		}
		ctx, cancel := context.WithTimeout(s.ctx, readTimeout)
		if loaded {
			s.pollCommands(ctx, seen)
		} else if found, err := s.load(ctx); err == nil {
			loaded = true
			s.loop.Post(func() { s.adopt(found) })
		}
		cancel()
	}
}

// pollCommands carries each command out once, also while its answer is still on the way.
func (s *server) pollCommands(ctx context.Context, seen map[uint64]bool) {
	commands, err := s.db.Commands(ctx, s.id)
	if err != nil && s.db.Remote() {
		return // with SQLite it may be only that table, and the bans still count
	}
	// An admin stores a ban before the command that tells of it, so this order misses none.
	bans, err := s.db.Bans(ctx)
	if err != nil {
		return
	}
	fresh := slices.DeleteFunc(slices.Clone(commands), func(c store.Command) bool { return seen[c.ID] })
	clear(seen)
	for _, c := range commands {
		seen[c.ID] = true
	}
	s.loop.Post(func() {
		s.bans = bans
		for _, c := range fresh {
			answer, _ := json.Marshal(s.obey(c)) // plain data
			s.writer.Answer(c.ID, string(answer))
		}
		if len(bans) > 0 {
			s.expel(bannedText, func(user string) bool { _, banned := bans[user]; return banned })
		}
	})
}
