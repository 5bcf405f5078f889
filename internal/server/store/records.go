package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

const (
	// HeartbeatEvery is how often a server writes its row.
	HeartbeatEvery = 5 * time.Second
	// CommandLife keeps a server that was away from carrying out what an admin has given up on.
	CommandLife = 5 * time.Second
	// chatLife is how long a line of chat is kept.
	chatLife = 90 * 24 * time.Hour
)

// Server is a server's latest heartbeat.
type Server struct {
	ID, Name, Address string
	Players, Rooms    int
	// Stopped marks the last heartbeat of a server that was shut down.
	Stopped bool
	// Age is filled in on reading.
	Age time.Duration
}

// Alive reports whether the server is likely to answer.
func (s Server) Alive() bool { return !s.Stopped && s.Age <= 3*HeartbeatEvery }

// Servers returns every server that has used the database, by name.
func (s *Store) Servers(ctx context.Context) ([]Server, error) {
	servers, err := list(ctx, s.db, func(v *Server) []any {
		return []any{&v.ID, &v.Name, &v.Address, &v.Players, &v.Rooms, &v.Stopped, &v.Age}
	},
		"SELECT id, name, address, players, rooms, stopped > 0, "+s.now+" - heartbeat_at FROM servers ORDER BY name, id")
	for i := range servers {
		servers[i].Age *= time.Second
	}
	return servers, err
}

// SavedRoom is a room as it was last saved.
type SavedRoom struct {
	Server, Room string
	// Run is for rooms.DecodeSaved.
	Run []byte
}

// SavedRooms returns those of one server, or with "" those of all.
func (s *Store) SavedRooms(ctx context.Context, server string) ([]SavedRoom, error) {
	return list(ctx, s.db, func(r *SavedRoom) []any { return []any{&r.Server, &r.Room, &r.Run} },
		"SELECT server_id, room_id, run FROM saved_rooms WHERE server_id = $1 OR $1 = '' ORDER BY server_id, room_id", server)
}

// Line is a line of chat.
type Line struct {
	At               time.Time
	Room, From, Text string
}

// Chat returns the latest lines, oldest first.
func (s *Store) Chat(ctx context.Context, limit int) ([]Line, error) {
	lines, err := list(ctx, s.db, func(l *Line) []any { return []any{unixTime{&l.At, time.Nanosecond}, &l.Room, &l.From, &l.Text} },
		"SELECT at_ns, room, sender, line FROM chat ORDER BY at_ns DESC LIMIT $1", limit)
	slices.Reverse(lines)
	return lines, err
}

// Result is how a run ended.
type Result struct {
	Run           string
	Room, Outcome string
	Ended         time.Time
	Ticks         uint32
	Gold          int32
	Pilots        Scores
}

// Scores are those of a run's pilots.
type Scores []Score

// Score is one pilot's part in a Result.
type Score struct {
	Name  string `json:"name"`
	Kills uint32 `json:"kills"`
	// Pilot is 0 for one that was not signed in.
	Pilot uint64 `json:"character_id,omitempty"`
	// Gold is the pilot's when it left or the run ended. Release 1.0.0 stored none.
	Gold *int32 `json:"gold,omitempty"`
}

// Scan implements sql.Scanner.
func (s *Scores) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), s)
}

// Results returns the latest results, oldest first.
func (s *Store) Results(ctx context.Context, limit int) ([]Result, error) {
	results, err := s.results(ctx, "ORDER BY ended_at DESC, run_id LIMIT $1", limit)
	slices.Reverse(results)
	return results, err
}

// ResultsSince returns those of one server from a time on.
func (s *Store) ResultsSince(ctx context.Context, server string, since time.Time) ([]Result, error) {
	return s.results(ctx, "WHERE server_id = $1 AND ended_at >= $2 ORDER BY ended_at, run_id", server, since.Unix())
}

func (s *Store) results(ctx context.Context, which string, args ...any) ([]Result, error) {
	return list(ctx, s.db, func(r *Result) []any {
		return []any{&r.Run, &r.Room, &r.Outcome, unixTime{&r.Ended, time.Second}, &r.Ticks, &r.Gold, &r.Pilots}
	}, "SELECT run_id, room, outcome, ended_at, ticks, gold, pilots FROM results "+which, args...)
}

// unixTime reads a column that counts units since 1970.
type unixTime struct {
	into *time.Time
	unit time.Duration
}

func (u unixTime) Scan(column any) error {
	count, ok := column.(int64)
	if !ok {
		return errors.New("a time is not a whole number")
	}
	*u.into = time.Unix(0, count*int64(u.unit))
	return nil
}

// Command is an admin's wish for one server.
type Command struct {
	ID             uint64
	Kind, Argument string
}

// Send leaves a command for a server, and returns its id.
func (s *Store) Send(ctx context.Context, server, kind, argument string) (uint64, error) {
	id := newID()
	return id, exec(ctx, s.db, "INSERT INTO commands (id, server_id, created_at, kind, argument) VALUES ($1, $2, "+s.now+", $3, $4)", id, server, kind, argument)
}

// Commands returns a server's fresh commands whose answer has not been written.
func (s *Store) Commands(ctx context.Context, server string) ([]Command, error) {
	return list(ctx, s.db, func(c *Command) []any { return []any{&c.ID, &c.Kind, &c.Argument} },
		"SELECT id, kind, argument FROM commands WHERE server_id = $1 AND answer IS NULL AND created_at > "+s.now+" - $2 ORDER BY created_at",
		server, int64(CommandLife/time.Second))
}

// Answer returns the server's answer to a command, if it has come.
func (s *Store) Answer(ctx context.Context, command uint64) (answer string, answered bool, err error) {
	var column sql.NullString
	err = s.db.QueryRowContext(ctx, "SELECT answer FROM commands WHERE id = $1", command).Scan(&column)
	return column.String, column.Valid, err
}
