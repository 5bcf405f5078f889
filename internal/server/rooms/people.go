package rooms

import (
	"fmt"
	"slices"
	"time"

	"darkcosmos/lobby"
)

// deadAfter tells the link of a program that was ended from that of a second copy on the same device. What
// the ended one has sent may still arrive for lastWords.
const deadAfter, lastWords = time.Second, 500 * time.Millisecond

// Person is one device on the server, as an admin sees it.
type Person struct {
	// ID stays the same for as long as the device keeps its place.
	ID    string   `json:"id"`
	Room  string   `json:"room"`
	Names []string `json:"names"`
	// User is filled in by the server, for one who is signed in.
	Account uint64 `json:"-"`
	User    string `json:"user,omitempty"`
	// State is playing, watching or away.
	State string `json:"state"`
}

func (r *room) person(p lobby.Party) Person {
	person := Person{ID: fmt.Sprintf("%.4x", p.Key), Room: r.name, Names: p.Names, Account: p.Account, State: "playing"}
	if !p.Linked {
		person.State = "away"
	} else if p.Seats == 0 {
		person.State = "watching"
	}
	return person
}

// People returns everyone who has a link or a seat.
func (s *Set) People() (people []Person) {
	s.each(func(r *room) {
		for _, p := range r.Lobby().Parties() {
			people = append(people, r.person(p))
		}
	})
	return people
}

// Expel removes everyone whom match picks, and returns their number.
func (s *Set) Expel(why string, match func(Person) bool) (n int) {
	s.each(func(r *room) { n += r.expel(why, func(p lobby.Party) bool { return match(r.person(p)) }) })
	return n
}

// expel saves at once, so that no restart brings back one who is reported as gone.
func (r *room) expel(why string, match func(lobby.Party) bool) (n int) {
	for _, p := range r.Lobby().Parties() {
		if match(p) {
			r.Lobby().Remove(r.set.now, p.Key, why)
			n++
		}
	}
	if n > 0 {
		r.Poll(r.set.now)
		r.save()
	}
	return n
}

// leftBy reports whether a party may be an earlier start of the program that says this hello. Those who
// sign in are known by their accounts instead.
func leftBy(hello *lobby.Hello, p lobby.Party) bool {
	return p.Device == hello.Device && p.Device != lobby.Fingerprint{} && p.Account == 0 && !hello.Spectator && !hello.InUse(p.Key)
}

func (r *room) dead(p lobby.Party) bool { return !p.Linked || r.set.now-p.Heard >= deadAfter }

// doubtOthers follows a device's getting a new seat. Its other places go, unless somebody is still heard there.
func (s *Set) doubtOthers(hello *lobby.Hello, key lobby.TicketKey) {
	s.each(func(r *room) {
		for _, p := range r.Lobby().Parties() {
			if p.Key != key && leftBy(hello, p) {
				r.doubted[p.Key] = s.now
			}
		}
	})
}

func (r *room) settleDoubts() {
	if len(r.doubted) == 0 {
		return
	}
	open := map[lobby.TicketKey]time.Duration{}
	r.expel("This device has joined another room.", func(p lobby.Party) bool {
		since, doubted := r.doubted[p.Key]
		if doubted && !r.dead(p) && p.Heard <= since+lastWords {
			open[p.Key] = since
		}
		return doubted && r.dead(p)
	})
	r.doubted = open
}

// Count is what takes up a server's places.
type Count struct {
	// Players are the pilots and spectators with a link, and those on their way in.
	Players int
	// Kept are the seats that wait for a pilot without a link. Those of a run that has not gone on yet take up no place.
	Kept  int
	Rooms int
}

// Taken is what the limit applies to.
func (c Count) Taken() int { return c.Players + c.Kept }

func (r *room) count() Count {
	c := Count{Players: r.Connections(), Rooms: 1}
	var linked []lobby.TicketKey
	for _, m := range r.Lobby().Roster().Seats {
		switch {
		case !m.Taken, r.waiting != nil:
		case m.Away:
			c.Kept++
		case slices.Contains(linked, m.Key):
			c.Players++ // a further pilot on one link
		default:
			linked = append(linked, m.Key)
		}
	}
	return c
}

// Count adds up all rooms.
func (s *Set) Count() (all Count) {
	s.each(func(r *room) {
		c := r.count()
		all = Count{all.Players + c.Players, all.Kept + c.Kept, all.Rooms + 1}
	})
	return all
}
