package rooms

import (
	"fmt"
	"math"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

const (
	// maxEnemies and maxChat bound what a Snapshot shows of one room.
	maxEnemies = 200
	maxChat    = 5
)

// Snapshot is one room at one moment, for those who watch without a simulation. Lengths are in
// arena units, with y pointing down. It is never changed once made.
type Snapshot struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Number follows the server's address in the room's own.
	Number int `json:"number"`
	// Owner is the name of the pilot whose room it is, if that has a seat.
	Owner  string `json:"owner,omitempty"`
	Closed bool   `json:"closed"`
	// Phase is lobby, countdown, running, paused or saved.
	Phase      string `json:"phase"`
	Countdown  uint8  `json:"countdown,omitempty"`
	Password   bool   `json:"password"`
	Spectators int    `json:"spectators"`
	Tick       uint32 `json:"tick"`
	Wave       int32  `json:"wave"`
	Gold       int32  `json:"gold"`
	// ArenaID names Arena, which is too large to send each time.
	ArenaID string         `json:"arena"`
	Arena   *content.Arena `json:"-"`
	Pilots  []Pilot        `json:"pilots"`
	Enemies [][2]int32     `json:"enemies,omitempty"`
	Boss    *Point         `json:"boss,omitempty"`
	// Chat is left out for a room with a password.
	Chat []Line `json:"chat,omitempty"`
}

// Running reports whether a run is under way.
func (s *Snapshot) Running() bool { return s.Phase == "running" || s.Phase == "paused" }

// Pilot is one seat of a Snapshot.
type Pilot struct {
	ID      uint8  `json:"id"`
	Name    string `json:"name"`
	Account uint64 `json:"-"`
	// User is filled in only for an admin.
	User string `json:"user,omitempty"`
	// State is waiting, ready, away, joining, flying or down.
	State  string  `json:"state"`
	PingMS float64 `json:"ping_ms"`
	// Ship is nil outside a run.
	*Ship
}

// Ship is a pilot's ship in a run.
type Ship struct {
	Position Point `json:"position"`
	// Heading is in radians from +x towards +y, and Velocity in units a second.
	Heading      float64 `json:"heading"`
	Velocity     Point   `json:"velocity"`
	LastInputSeq uint32  `json:"last_input_seq"`
	Health       int32   `json:"health"`
	MaxHealth    int32   `json:"max_health"`
}

// Point is a place or a velocity.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Line is a line of chat.
type Line struct {
	From string `json:"from"`
	Text string `json:"text"`
	// Announcement marks the admin's.
	Announcement bool `json:"announcement,omitempty"`
}

func round(v float64) float64 { return math.Round(v*100) / 100 }

func pointOf(v fixed.Vec, times float64) Point {
	return Point{round(float64(v.X) * times / fixed.Unit), round(float64(v.Y) * times / fixed.Unit)}
}

// Snapshots describes every room, oldest first.
func (s *Set) Snapshots() []Snapshot {
	all := make([]Snapshot, 0, len(s.rooms))
	s.each(func(r *room) { all = append(all, r.snapshot()) })
	return all
}

func (r *room) snapshot() Snapshot {
	status := r.Status()
	roster, health := status.Roster, status.Health
	s := Snapshot{
		ID: fmt.Sprintf("%016x", r.id), Name: r.name, Phase: "lobby", Countdown: roster.Countdown, Password: roster.HasPassword(),
		Spectators: roster.Spectators, Arena: &r.content.Arenas[roster.Arena], Pilots: []Pilot{},
		Number: station.RoomNumber(r.id), Closed: roster.Closed,
	}
	switch {
	case r.running():
		s.showRun(r.tracker.Sim, status.Last.Pause != 0)
	case r.waiting != nil:
		s.showRun(r.waiting.sim, false)
		s.Phase = "saved"
	case roster.Countdown > 0:
		s.Phase = "countdown"
	}
	s.ArenaID = s.Arena.ID
	for i, m := range roster.Seats {
		if !m.Taken {
			continue
		}
		p := Pilot{ID: uint8(i), Name: m.Name, Account: m.Account, State: "waiting", PingMS: round(health[i].Ping.Seconds() * 1000)}
		if roster.Owned && m.Key == roster.Owner && (s.Owner == "" || m.Place == 0) {
			s.Owner = m.Name
		}
		if sim := r.sim(); sim != nil {
			ship := sim.Pilot(p.ID)
			p.showShip(&ship, status.Last.Seqs[i])
			s.Gold = max(s.Gold, ship.Gold)
		} else if m.Ready {
			p.State = "ready"
		}
		if !m.Flies() {
			p.State = "away"
		}
		s.Pilots = append(s.Pilots, p)
	}
	if chat := r.Lobby().Chat(); !s.Password {
		for _, line := range chat[max(0, len(chat)-maxChat):] {
			s.Chat = append(s.Chat, Line{line.From, line.Text, line.Seat == session.NoSeat && line.From == r.name})
		}
	}
	return s
}

func (s *Snapshot) showRun(sim *game.Sim, paused bool) {
	if s.Phase, s.Tick, s.Wave = "running", sim.Status().Tick, sim.Wave(); paused {
		s.Phase = "paused"
	}
	s.Arena, _ = sim.Arena()
	for e := range sim.Enemies() {
		if s.Enemies = append(s.Enemies, [2]int32{e.At.X / fixed.Unit, e.At.Y / fixed.Unit}); len(s.Enemies) == maxEnemies {
			break
		}
	}
	if boss, phase := sim.Boss(); phase > 0 {
		s.Boss = new(pointOf(boss.At, 1))
	}
}

func (p *Pilot) showShip(ship *game.Pilot, seq uint32) {
	if p.State = "joining"; !ship.Present {
		return
	}
	if p.State = "flying"; ship.Downed {
		p.State = "down"
	}
	p.Ship = &Ship{
		Position: pointOf(ship.At, 1), Heading: round(float64(ship.Heading) * math.Pi / 128), Velocity: pointOf(ship.Velocity, session.TickRate),
		LastInputSeq: seq, Health: ship.Health, MaxHealth: ship.MaxHealth,
	}
}
