package game

import (
	"fmt"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// arrivalMercy is how long a ship is safe after it spawns, returns or is revived.
const arrivalMercy = 3 * second

// flying reports whether the ship is in play. An empty seat has no health.
func (p *pilot) flying() bool { return p.health > 0 && !p.parked }

func (p *pilot) downed() bool { return p.present && p.health == 0 }

func (p *pilot) level(u Upgrade) int32 { return int32(p.upgrades[u]) }

func (p *pilot) boost(b Boost) int32 { return int32(p.setup.Boosts[b]) }

// assisted returns n for a pilot with the assist, and otherwise 0.
func (p *pilot) assisted(n int32) int32 {
	if p.setup.Assist {
		return n
	}
	return 0
}

func (s *Sim) flying() (n int32) {
	for i := range s.pilots {
		if s.pilots[i].flying() {
			n++
		}
	}
	return n
}

// crew is the number of pilots who are not parked.
func (s *Sim) crew() (n int32) {
	for i := range s.pilots {
		if p := &s.pilots[i]; p.present && !p.parked {
			n++
		}
	}
	return n
}

// forCrew scales n up by percent for each pilot after the first.
func (s *Sim) forCrew(n, percent int32) int32 {
	return fixed.Percent(n, 100+max(0, s.crew()-1)*percent)
}

// forLargeCrew scales n up by percent for each pilot after the second. Three or four are seldom all
// down at once, which their larger waves alone do not make up for.
func (s *Sim) forLargeCrew(n, percent int32) int32 {
	return fixed.Percent(n, 100+max(0, s.crew()-2)*percent)
}

func (s *Sim) maxHealth(p *pilot) int32 {
	return s.tun.Hulls[p.setup.Hull].Health + p.level(Plating)*s.tun.Upgrade.PlatingHealth + p.boost(Armour)*s.tun.Boost.ArmourHealth
}

func (s *Sim) planJoin(c session.Command) (func(), error) {
	seat := Seat(c.Pilot)
	if s.pilots[seat].present {
		return nil, fmt.Errorf("seat %d is taken", seat+1)
	}
	who, err := c.Joining()
	if err != nil {
		return nil, fmt.Errorf("the command is not valid: %w", err)
	}
	setup, err := DecodeSetup(who.Setup)
	if err != nil {
		return nil, err
	}
	return func() { s.join(seat, who.Name, setup, s.besideFriend(seat, s.terrain().spawnPoint(seat))) }, nil
}

// besideFriend returns a place next to a ship that is not parked, or else the one given.
func (s *Sim) besideFriend(seat Seat, otherwise fixed.Vec) fixed.Vec {
	var friend *pilot
	for i := range s.pilots {
		p := &s.pilots[i]
		if Seat(i) != seat && p.present && !p.parked && (friend == nil || p.health > friend.health) {
			friend = p
		}
	}
	if friend == nil {
		return otherwise
	}
	return friend.at.Add(fixed.Polar(s.random.pilots.Angle(), 60*unit))
}

// join seats a pilot with the crew's gold and level, and the upgrades that the autopilot would have
// picked. So someone who leaves and joins again, in any seat, never has less gold than before.
func (s *Sim) join(seat Seat, name string, setup Setup, at fixed.Vec) {
	p := &s.pilots[seat]
	if !s.rules.extras {
		setup.Assist, setup.Feats = false, 0
	}
	*p = pilot{present: true, gold: s.gold, setup: setup, loadout: [DroneSlots]DroneKind{Gunner, Guard, Medic}}
	p.heading, p.course = 3*fixed.Quarter, 3*fixed.Quarter
	p.upgrades[firstWeapon[setup.Hull]] = uint8(1 + p.reward(Gatecrasher, 1))
	s.names[seat] = plaintext.Clip(name, plaintext.MaxName)
	for range s.level - 1 + int32(min(s.opened, maxCrewLevel)) {
		s.drawOffer(p, nil)
		if u := p.offer[s.bestChoice(p)]; u != Supplies {
			s.grant(p, u)
		}
	}
	p.health = s.maxHealth(p)
	s.spawnShip(seat, at)
}

func (s *Sim) spawnShip(seat Seat, wanted fixed.Vec) {
	p := &s.pilots[seat]
	p.spawn = Spawn{Wanted: wanted, At: s.terrain().place(wanted, ShipRadius, &s.tun)}
	p.was, p.at, p.mercy = p.spawn.At, p.spawn.At, arrivalMercy
	p.halt()
	s.show(Effect{Kind: Warp, At: p.at, Size: 4 * ShipRadius, Seat: seat})
}

// leave keeps the name and the score for the results, until the seat is taken again.
func (s *Sim) leave(seat Seat) {
	p := &s.pilots[seat]
	s.show(Effect{Kind: Warp, At: p.at, Size: 4 * ShipRadius, Seat: seat})
	*p = pilot{gold: p.gold, kills: p.kills, setup: p.setup, upgrades: p.upgrades, score: p.score}
}

func (p *pilot) halt() {
	p.velocity, p.dashLeft, p.tethered, p.stifled = fixed.Vec{}, 0, false, 0
}

func (p *pilot) park() {
	p.parked, p.decoyLeft = true, 0
	p.halt()
}

// unpark returns a ship to play: where it was, or with the others if they have moved on.
func (s *Sim) unpark(seat Seat) {
	p := &s.pilots[seat]
	if !p.parked {
		return
	}
	p.parked, p.mercy = false, arrivalMercy
	if centre, ok := s.othersCentre(seat); ok && !p.at.Near(centre, s.tun.Tether.Range*unit) {
		s.spawnShip(seat, s.besideFriend(seat, p.at))
	}
}

// stepPilot runs everything of a pilot's but its movement.
func (s *Sim) stepPilot(seat Seat, in session.Input) {
	p := &s.pilots[seat]
	p.sting, p.prizeLeft = max(0, p.sting-1), max(p.prizeLeft, 1)-1
	if !p.present || p.parked {
		return
	}
	s.useRewards(seat)
	p.decoyLeft, p.decoyWait = max(0, p.decoyLeft-1), max(0, p.decoyWait-1)
	if p.downed() {
		s.awaitRescue(seat)
		return
	}
	p.mercy, p.stifled = max(0, p.mercy-1), max(0, p.stifled-1)
	if in.Decoy && p.decoyWait == 0 {
		p.decoyAt, p.decoyLeft, p.decoyWait = p.at, s.tun.Decoy.Ticks, s.recharge(p, s.tun.Decoy.RechargeTicks)
	}
	s.mend(p, p.level(Repair)*s.tun.Upgrade.RepairPerMinute+p.assisted(s.tun.Assist.RepairPerMinute))
	s.stepDrones(seat)
	s.fireWeapons(seat)
	s.stepEvolutions(seat)
	s.helpCrew(seat)
	if touched := s.touching(p.at, ShipRadius, 1); len(touched) > 0 {
		s.hurt(seat, s.enemyDamage(touched[0]))
	}
}

func (s *Sim) mend(p *pilot, perMinute int32) {
	if p.mending += perMinute; p.mending >= minute {
		p.health = min(s.maxHealth(p), p.health+p.mending/minute)
		p.mending %= minute
	}
}

// heal gives a ship that is not down that share of its full health.
func (s *Sim) heal(p *pilot, percent int32) {
	if full := s.maxHealth(p); p.health > 0 {
		p.health = min(full, p.health+fixed.Percent(full, percent))
	}
}

func (s *Sim) hurt(seat Seat, damage int32) {
	p := &s.pilots[seat]
	if damage <= 0 || p.mercy > 0 || p.dashLeft > 0 || s.tun.Pilot.Invulnerable {
		return
	}
	damage = s.forLargeCrew(damage, s.tun.Crew.DamagePercent)
	if s.crew() == 2 {
		// Two meet a boss of more than twice the health, and each has only one friend to revive it.
		damage -= fixed.Percent(damage, s.tun.Crew.PairShieldPercent)
	}
	damage -= fixed.Percent(damage, p.assisted(s.tun.Assist.ShieldPercent))
	p.health, p.mercy, p.sting = max(s.guess.leastHealth(), p.health-damage), s.tun.Pilot.MercyTicks, EffectTicks
	s.answerHit(seat)
	if p.health == 0 {
		p.score.Downs++
		p.halt()
		p.revival, p.droneLeft = 0, 0
		s.show(Effect{Kind: Explosion, At: p.at, Size: 4 * ShipRadius})
	}
}

// selfRescue is how many times longer an assisted pilot takes to rise with no friend near.
const selfRescue = 4

// awaitRescue counts the time that a friend stays near, and loses it again while none does.
func (s *Sim) awaitRescue(seat Seat) {
	p := &s.pilots[seat]
	gain := int32(-1)
	if p.setup.Assist {
		gain = s.clock % selfRescue / (selfRescue - 1)
	}
	rescuers := s.friendsWithin(seat, s.tun.Pilot.ReviveRange*unit)
	for friend := range rescuers.All() {
		gain = max(gain, 1+s.pilots[friend].reward(Lifesaver, 1))
	}
	p.revival = max(0, p.revival+gain)
	if p.revival < s.tun.Pilot.ReviveTicks || s.guess.on {
		return
	}
	for friend := range rescuers.All() {
		s.pilots[friend].score.Revives++
	}
	s.revive(p)
	s.show(Effect{Kind: Warp, At: p.at, Size: 4 * ShipRadius, Seat: seat})
}

func (s *Sim) revive(p *pilot) {
	p.health = max(1, fixed.Percent(s.maxHealth(p), s.tun.Pilot.ReviveHealthPercent))
	p.revival, p.mercy = 0, arrivalMercy
}
