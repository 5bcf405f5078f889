package game

import (
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Autopilot flies one seat. It only reads the Sim, which may be some ticks old.
type Autopilot struct {
	// Host makes it answer the portal too, which only the host's requests may.
	Host bool
	// Favours marks the upgrades that it takes before any but an evolution.
	Favours [UpgradeCount]bool

	seat   uint8
	course fixed.Angle
	frames uint32 // calls of Input
	// pressed is the frame of the last dash or decoy, and asked the last request, made askedAgo
	// calls ago. Both keep it from repeating itself while the answer is on its way.
	pressed  uint32
	asked    wish
	askedAgo int32
}

type wish struct {
	kind session.Kind
	roll uint32
}

// askAgain is the number of calls after which an unanswered request is made again.
const askAgain = 2 * second

// NewAutopilot returns the autopilot of a seat.
func NewAutopilot(seat uint8) *Autopilot {
	return &Autopilot{seat: seat % session.Seats, course: fixed.Angle(seat) * fixed.Quarter}
}

// Request returns what the pilot asks for now, if anything. Call it once a frame.
func (a *Autopilot) Request(s *Sim) (session.Command, bool) {
	p := &s.pilots[a.seat]
	var w wish
	switch {
	case s.end != session.Running:
	case p.roll != 0 && s.rerollsLeft(p) > 0 && a.appeal(s, p, a.choice(s, p)) < dullOffer:
		w = wish{KindReroll, p.roll}
	case p.roll != 0:
		w = wish{KindPick, p.roll}
	case a.Host && s.portal == PortalChoosing:
		w.kind = KindPickArena
	case s.DroneBay(a.seat).Ready && len(s.enemies) >= 5:
		w.kind = KindDeployDrones
	}
	a.askedAgo = min(a.askedAgo+1, askAgain)
	if w.kind == 0 || w == a.asked && a.askedAgo < askAgain {
		return session.Command{}, false
	}
	a.asked, a.askedAgo = w, 0
	switch w.kind {
	case KindPick:
		return Pick(a.seat, p.roll, a.choice(s, p)), true
	case KindReroll:
		return Reroll(a.seat, p.roll), true
	case KindPickArena:
		return PickArena(s.nextArena()), true
	}
	return DeployDrones(a.seat), true
}

// dullOffer is the appeal below which it uses a reroll.
const dullOffer = 60

func (a *Autopilot) appeal(s *Sim, p *pilot, choice uint8) int32 {
	u := p.offer[choice]
	if a.Favours[u] {
		return s.appealTo(p, u) + 50
	}
	return s.appealTo(p, u)
}

func (a *Autopilot) choice(s *Sim, p *pilot) (best uint8) {
	for i := range uint8(offerSize) {
		if a.appeal(s, p, i) > a.appeal(s, p, best) {
			best = i
		}
	}
	return best
}

// Input returns the pilot's next input. It always moves and aims. Call it once a frame.
func (a *Autopilot) Input(s *Sim) session.Input {
	a.frames++
	p := &s.pilots[a.seat]
	danger := s.dangerAround(p.at)
	pull := danger.away.Add(a.goal(s, p)).Add(s.clearOfTerrain(p.at, a.course)).Add(fixed.Polar(a.course+6, 50))
	a.course = a.course.Toward(pull.Angle(), 14)

	aim := a.course
	if target := s.nearest(p.at, 600*unit); target != nil {
		if s.boss.Health > 0 && !p.at.Near(target.At, 130*unit) {
			target = &s.boss
		}
		aim = target.At.Sub(p.at).Angle()
	}
	stick := fixed.Polar(aim, 127)
	in := session.Input{Moving: true, Move: uint8(a.course), AimX: int8(stick.X), AimY: int8(stick.Y)}
	if a.frames-a.pressed > second/2 {
		in.Dash = danger.imminent && p.dashWait == 0
		in.Decoy = danger.crowd >= 8 && p.decoyWait == 0
		if in.Dash || in.Decoy {
			a.pressed = a.frames
		}
	}
	return in
}

// danger sums up the threats to a ship. Pulls are weights; a goal's is about 100.
type danger struct {
	away     fixed.Vec
	crowd    int32
	imminent bool
}

func (s *Sim) dangerAround(at fixed.Vec) (d danger) {
	repel := func(from fixed.Vec, radius, reach, weight int32) {
		if !at.Near(from, radius+reach*unit) {
			return
		}
		way := at.Sub(from)
		gap := max(0, (way.Len()-radius)/unit)
		d.away = d.away.Add(fixed.Polar(way.Angle(), weight*(reach-gap)*(reach-gap)/(reach*reach)))
		d.crowd++
		d.imminent = d.imminent || gap < 24
	}
	for i := range s.enemies {
		e := &s.enemies[i]
		repel(e.At, e.Kind.Radius(), 170, 420)
		if e.Stance != Roaming {
			repel(e.At.Add(fixed.Polar(e.Heading, 150*unit)), 0, 150, 250)
		}
	}
	for i := range s.shots {
		if shot := &s.shots[i]; shot.Kind == Plasma {
			repel(shot.At.Add(shot.Velocity.Scale(12, 1)), 0, 80, 500)
		}
	}
	if s.boss.Health > 0 {
		repel(s.boss.At, s.boss.Kind.Radius(), 240, 900)
	}
	for i := range s.zones {
		switch z := &s.zones[i]; z.Kind {
		case Meteor, Bomb:
			if at.Near(z.At, z.Radius+2*ShipRadius) {
				d.away = d.away.Add(fixed.Polar(at.Sub(z.At).Angle(), 400))
				d.imminent = d.imminent || z.Ticks-z.Age < 10
			}
		case Pulse:
			d.imminent = d.imminent || z.sweeps(at, pulseReach+2*PulseSpeed)
		}
	}
	return d
}

// goal pulls towards the most pressing of: a downed friend, the portal, the crew, a chest, the boss, a gem, an enemy.
func (a *Autopilot) goal(s *Sim, p *pilot) fixed.Vec {
	toward := func(at fixed.Vec, weight int32) fixed.Vec { return fixed.Polar(at.Sub(p.at).Angle(), weight) }
	for i := range s.pilots {
		if friend := &s.pilots[i]; friend != p && friend.downed() && !friend.parked {
			return toward(friend.at, 200)
		}
	}
	if s.portal == PortalOpen {
		return toward(s.portalAt, 150)
	}
	if centre, ok := s.othersCentre(Seat(a.seat)); ok && !p.at.Near(centre, 450*unit) {
		return toward(centre, 110)
	}
	if len(s.chests) > 0 {
		return toward(s.chests[0].At, 130)
	}
	if s.boss.Health > 0 && !p.at.Near(s.boss.At, 380*unit) {
		return toward(s.boss.At, 110)
	}
	var gem *Gem
	least := fixed.Units(700, 0).Square()
	for i := range s.gems {
		if d := s.gems[i].At.Sub(p.at).Square(); d < least && s.gems[i].speed == 0 {
			gem, least = &s.gems[i], d
		}
	}
	if gem != nil {
		return toward(gem.At, 110)
	}
	if e := s.nearest(p.at, 900*unit); e != nil {
		return toward(e.At, 60)
	}
	return toward(s.terrain().size.Scale(1, 2), 20)
}

// clearOfTerrain pushes away from the edges, and round a rock that lies ahead.
func (s *Sim) clearOfTerrain(at fixed.Vec, course fixed.Angle) fixed.Vec {
	ground := s.terrain()
	push := ground.clamp(at, 180*unit).Sub(at).Scale(2, unit)
	ahead := fixed.Polar(course, 40*unit)
	if r := ground.rockAt(ground.clamp(at.Add(ahead), 0), maxRadius); r != nil {
		out, turn := at.Sub(r.at), fixed.Quarter-12
		if out.Cross(ahead) < 0 {
			turn = -turn
		}
		push = push.Add(fixed.Polar(out.Angle()+turn, 220))
	}
	return push
}
