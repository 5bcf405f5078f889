package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"darkcosmos/internal/datadir/profile"
)

func (w *Writer) statement(key, query string, args ...any) {
	w.add(write{key: key, do: func(ctx context.Context, q querier) error { return exec(ctx, q, query, args...) }})
}

// Bank stores a pilot's gold so far in a run. Only the highest total counts, so a run that goes
// on from an earlier save neither loses gold nor banks it twice. Totals in the queue must only grow.
func (w *Writer) Bank(pilot, run uint64, total int32) {
	w.add(write{key: fmt.Sprint("gold ", pilot, run), vital: true, do: func(ctx context.Context, q querier) error {
		return exec(ctx, q, `INSERT INTO earnings (pilot_id, run_id, gold) VALUES ($1, $2, $3)
			ON CONFLICT (pilot_id, run_id) DO UPDATE SET gold = excluded.gold WHERE excluded.gold > earnings.gold`, pilot, hexID(run), total)
	}})
}

// Order buys or chooses an item. done gets the pilot as it then is, and why the shop declined if
// it did. It is called on the writer's goroutine, unless Order returns false for a full queue.
func (w *Writer) Order(pilot uint64, order profile.Order, done func(p Pilot, declined error)) bool {
	var p Pilot
	var declined error
	return w.add(write{done: func() { done(p, declined) }, do: func(ctx context.Context, q querier) (err error) {
		p, declined, err = fill(ctx, q, pilot, order)
		return err
	}})
}

// Reread gives done a pilot as it is after all that is queued, on the writer's goroutine.
func (w *Writer) Reread(pilot uint64, done func(Pilot)) {
	var p Pilot
	w.add(write{done: func() { done(p) }, do: func(ctx context.Context, q querier) (err error) {
		p, err = readPilot(ctx, q, pilot)
		return err
	}})
}

// SaveRoom replaces a room's saved run. encode is called on the writer's goroutine.
func (w *Writer) SaveRoom(room uint64, encode func() []byte) {
	encode = sync.OnceValue(encode)
	w.add(write{key: "room " + hexID(room), vital: true, do: func(ctx context.Context, q querier) error {
		return exec(ctx, q, `INSERT INTO saved_rooms (server_id, room_id, run) VALUES ($1, $2, $3)
			ON CONFLICT (server_id, room_id) DO UPDATE SET run = excluded.run`, w.server, hexID(room), encode())
	}})
}

// DropRoom forgets a room's saved run.
func (w *Writer) DropRoom(room uint64) {
	w.statement("room "+hexID(room), "DELETE FROM saved_rooms WHERE server_id = $1 AND room_id = $2", w.server, hexID(room))
}

// Chat stores a line.
func (w *Writer) Chat(line Line) {
	// The time is also the key, so no two lines may share one, however coarse the clock is.
	w.mu.Lock()
	at := max(line.At.UnixNano(), w.lastLine+1)
	w.lastLine = at
	w.mu.Unlock()
	w.statement("", "INSERT INTO chat (at_ns, server_id, room, sender, line) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
		at, w.server, line.Room, line.From, line.Text)
}

// Result stores how a run ended.
func (w *Writer) Result(r Result) {
	pilots, _ := json.Marshal(append(Scores{}, r.Pilots...)) // plain data
	w.statement("", `INSERT INTO results (run_id, server_id, room, ended_at, outcome, ticks, gold, pilots)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
		r.Run, w.server, r.Room, r.Ended.Unix(), r.Outcome, r.Ticks, r.Gold, string(pilots))
}

// Heartbeat replaces the server's row.
func (w *Writer) Heartbeat(s Server) {
	stopped := 0
	if s.Stopped {
		stopped = 1
	}
	w.statement("heartbeat", `INSERT INTO servers (id, name, address, players, rooms, stopped, heartbeat_at) VALUES ($1, $2, $3, $4, $5, $6, `+w.store.now+`)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, address = excluded.address, players = excluded.players,
			rooms = excluded.rooms, stopped = excluded.stopped, heartbeat_at = excluded.heartbeat_at`,
		w.server, s.Name, s.Address, s.Players, s.Rooms, stopped)
}

// Answer stores the answer to a command.
func (w *Writer) Answer(command uint64, answer string) {
	w.statement("", "UPDATE commands SET answer = $1 WHERE id = $2", answer, command)
}

// Tidy removes the server's old commands and chat.
func (w *Writer) Tidy() {
	w.add(write{key: "tidy", do: func(ctx context.Context, q querier) error {
		return cmp.Or(
			exec(ctx, q, "DELETE FROM commands WHERE server_id = $1 AND created_at < "+w.store.now+" - 3600", w.server),
			exec(ctx, q, "DELETE FROM chat WHERE at_ns < $1 AND server_id = $2", time.Now().Add(-chatLife).UnixNano(), w.server),
		)
	}})
}
