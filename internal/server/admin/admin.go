// Package admin gives running servers commands through the database, so that they need no admin port.
package admin

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
)

// The kinds of command. They are stored, so they never change.
const (
	Status = "status"
	Say    = "say"
	Kick   = "kick"
	// Remove has the IDs of people from Status, with spaces between.
	Remove = "remove"
	// Ban and Unban only tell a server to read the bans, which are already stored.
	Ban   = "ban"
	Unban = "unban"
)

const askEvery = 50 * time.Millisecond

// Answer is what a server says to a command. It is stored as JSON.
type Answer struct {
	Error string `json:"error,omitempty"`
	// Reached counts the players who heard a line, or the devices that were removed.
	Reached int `json:"reached"`
	// Banner is true if the server's page shows the line.
	Banner bool `json:"banner,omitempty"`
	// The rest answer Status.
	Players      int              `json:"players"`
	KeptSeats    int              `json:"kept_seats"`
	MaxPlayers   int              `json:"max_players"`
	SignIn       bool             `json:"sign_in"`
	People       []rooms.Person   `json:"people,omitempty"`
	Rooms        []rooms.Snapshot `json:"rooms,omitempty"`
	WritesQueued int              `json:"writes_queued"`
}

// Reply is one server with its answer, or with nil if it is not running or did not answer in time.
type Reply struct {
	store.Server
	Answer *Answer
}

// Send gives a command to every running server, or with a name only to those of that name, and
// waits for their answers.
func Send(ctx context.Context, db *store.Store, name, kind, argument string) ([]Reply, error) {
	servers, err := db.Servers(ctx)
	if err != nil {
		return nil, err
	}
	servers = slices.DeleteFunc(servers, func(s store.Server) bool { return name != "" && store.Fold(s.Name) != store.Fold(name) })
	replies, waiting := make([]Reply, len(servers)), map[int]uint64{}
	for i, s := range servers {
		if replies[i].Server = s; s.Alive() {
			if waiting[i], err = db.Send(ctx, s.ID, kind, argument); err != nil {
				return nil, err
			}
		}
	}
	for deadline := time.Now().Add(store.CommandLife); len(waiting) > 0 && time.Now().Before(deadline); {
		time.Sleep(askEvery)
		for i, command := range waiting {
			text, answered, err := db.Answer(ctx, command)
			if answered {
				delete(waiting, i)
				err = json.Unmarshal([]byte(text), &replies[i].Answer)
			}
			if err != nil {
				return nil, fmt.Errorf("the answer of %s cannot be read: %w", replies[i].Name, err)
			}
		}
	}
	return replies, nil
}
