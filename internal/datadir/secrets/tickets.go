package secrets

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"darkcosmos/lobby"
)

// maxTickets is how many rooms back a saved run can still find its pilot's ticket.
const maxTickets = 256

// Held is a ticket and the room that it is for.
type Held struct {
	Room   uint64
	Ticket lobby.Ticket
}

// KeepTicket stores a pilot's ticket for a room.
func KeepTicket(dataDir, pilot string, room uint64, ticket lobby.Ticket) error {
	_, err := secretsFile(dataDir).Update(func(s *secrets) error {
		s.Tickets = slices.DeleteFunc(s.Tickets, func(t heldTicket) bool { return t.Ticket == secret(ticket) })
		s.Tickets = slices.Insert(s.Tickets, 0, heldTicket{Room: fmt.Sprintf("%016x", room), Pilot: pilot, Ticket: secret(ticket)})
		s.Tickets = s.Tickets[:min(len(s.Tickets), maxTickets)]
		return nil
	})
	return err
}

// Tickets returns those for some rooms, newest first. Copies of the app can share a data folder, so
// those that a running copy uses are set apart, and another name's is offered only if this pilot has none.
func Tickets(dataDir, pilot string, wanted func(room uint64) bool) (free []Held, inUse []lobby.TicketKey, err error) {
	stored, err := secretsFile(dataDir).Load()
	var others []Held
	for _, t := range stored.Tickets {
		switch held := (Held{t.room(), lobby.Ticket(t.Ticket)}); {
		case !wanted(held.Room):
		case isInUse(dataDir, held.Ticket):
			inUse = append(inUse, held.Ticket.Key())
		case t.Pilot == pilot:
			free = append(free, held)
		default:
			others = append(others, held)
		}
	}
	if len(free) == 0 {
		free = others
	}
	return free, inUse, err
}

func lockOf(dataDir string, ticket lobby.Ticket) *flock.Flock {
	return flock.New(filepath.Join(dataDir, "seats", fmt.Sprintf("%.8x.lock", ticket.Key())))
}

// Use marks a ticket as in use, until release is called or the program ends in any way. Where the
// system has no locks the host still tells a live link from a dead one, only later.
func Use(dataDir string, ticket lobby.Ticket) (release func()) {
	lock := lockOf(dataDir, ticket)
	_ = os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	_, _ = lock.TryRLock()
	return func() {
		_ = lock.Close()
		isInUse(dataDir, ticket)
	}
}

// isInUse also clears away a lock that nobody holds.
func isInUse(dataDir string, ticket lobby.Ticket) bool {
	probe := lockOf(dataDir, ticket)
	if _, err := os.Stat(probe.Path()); errors.Is(err, os.ErrNotExist) {
		return false
	}
	free, err := probe.TryLock()
	_ = probe.Close()
	if free {
		_ = os.Remove(probe.Path())
	}
	return !free && err == nil
}
