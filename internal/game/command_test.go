package game

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

func TestCommandBytes(t *testing.T) {
	assert.Equal(t, []session.Command{
		{Pilot: 2, Kind: 17, Args: []byte{7, 1, 0, 0, 2}},
		{Pilot: 1, Kind: 18},
		{Pilot: 3, Kind: 19, Args: []byte{2, 1, 0}},
		{Kind: 20, Args: []byte{2}},
		{Kind: 21, Args: []byte{33, 0, 0, 0}},
		{Kind: 22, Args: []byte{3, 'a', '.', 'b', 9, 0, 0, 0}},
	}, []session.Command{
		Pick(2, 263, 2), DeployDrones(1), Loadout(3, [DroneSlots]DroneKind{Medic, Guard, Gunner}),
		PickArena(2), SetFlags(Hard | NoHealers), Patch("a.b", 9),
	})
}

func TestSetup(t *testing.T) {
	setup := Setup{Hull: Bulwark, Boosts: [BoostCount]uint8{Cannons: 5}, Unlocked: [WeaponCount]bool{Lance: true}}
	released, err := DecodeSetup([]byte{1, 2, 0, 5, 0, 0, 0, 0, 0, 0, 1})
	require.NoError(t, err)
	assert.Equal(t, setup, released)
	setup.Assist, setup.Feats = true, FeatSet(0).With(Traveller).With(Legend)
	assert.Equal(t, []byte{2, 2, 0, 5, 0, 0, 0, 0, 0, 0, 1, 1, 2, 8}, setup.Encode())
	for want, b := range map[string][]byte{
		"no hull number 3":      Setup{Hull: 3}.Encode(),
		"Engines is at level 6": Setup{Boosts: [BoostCount]uint8{Engines: 6}}.Encode(),
		"format 3":              {3},
		"feats 0x8000":          Setup{Feats: 1 << 15}.Encode(),
		"cut short":             {1, 0},
	} {
		_, err := DecodeSetup(b)
		assert.ErrorContains(t, err, want)
	}

	st := start(1, 2, Setup{})
	st.Pilots[0].Setup, st.Pilots[1].Setup = nil, Setup{Hull: Bulwark, Boosts: [BoostCount]uint8{Armour: 2}}.Encode()
	s, err := New(load(t, "hull.scout.health=100", "hull.bulwark.health=150", "boost.armour_health=8"), st)
	require.NoError(t, err)
	assert.EqualValues(t, 100, s.Pilot(0).Health)
	assert.EqualValues(t, 166, s.Pilot(1).Health)
	assert.EqualValues(t, 1, s.Pilot(1).Upgrades[Nova])
}

func TestNewRefusesAnUnknownStart(t *testing.T) {
	for want, st := range map[string]session.Start{
		"mode": {Mode: 1}, "arena number 4 is missing": {Arena: 3}, "flags": {Flags: 1 << 20},
		"seat 1": {Pilots: [session.Seats]*session.Pilot{{Setup: []byte{9}}}},
	} {
		_, err := New(content.Default(), st)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyTheHostChangesTheRun(t *testing.T) {
	s := quiet(t, 2)
	s.portal = PortalChoosing
	for _, c := range []session.Command{PickArena(1), SetFlags(Hard), Patch("enemy.speed_percent", 120), bySession(1, session.KindLeave)} {
		assert.NoError(t, s.Validate(c, true))
		assert.ErrorContains(t, s.Validate(c, false), "only the host")
	}
	assert.ErrorContains(t, s.Validate(SetFlags(0), true), "already")
	assert.ErrorContains(t, s.Validate(Patch("enemy.speed_percent", 1001), true), "from 0 to 1000")
	assert.ErrorContains(t, s.Validate(Patch("enemy.sped_percent", 1), true), "did you mean enemy.speed_percent?")

	s.do(bySession(0, session.KindLeave), Patch("enemy.speed_percent", 120), SetFlags(Hard))
	assert.EqualValues(t, 120, s.Tunables().Enemy.SpeedPercent, "a host needs no seat")
	assert.EqualValues(t, 100, s.Content().Enemy.SpeedPercent)
	assert.Equal(t, Hard, s.Flags())
}

// Run with -tags dev for the other half.
func TestCheatsNeedTheDevBuild(t *testing.T) {
	s := quiet(t, 1)
	cheats := []session.Command{CheatSpawn(Healer, 3), CheatGrant(Lance), CheatSkip(60)}
	before := s.checksum()
	for _, c := range cheats {
		assert.Error(t, s.Validate(c, false))
		assert.Equal(t, Cheats, s.Validate(c, true) == nil)
	}
	s.do(cheats...)
	if !Cheats {
		assert.Equal(t, before, s.checksum())
		return
	}
	assert.Len(t, s.enemies, 3)
	assert.EqualValues(t, 1, s.Pilot(0).Upgrades[Lance])
	assert.EqualValues(t, minute, s.Clock())
}

func levelUp(s *Sim) { s.giveExperience(s.nextLevelAt()) }

func TestLevelUpWaitsForEveryPick(t *testing.T) {
	s := quiet(t, 2)
	s.gems = append(s.gems, Gem{At: s.pilots[1].at, Value: s.nextLevelAt()})
	s.run(2)
	require.True(t, s.Status().Waiting)
	assert.Equal(t, []uint8{0, 1}, s.Choosing())
	s.do(s.Due(nil)...)
	offer, ok := s.Offer(0)
	require.True(t, ok)
	assert.Equal(t, 15, offer.SecondsLeft)

	levelUp(s)
	pick := Pick(0, offer.Roll, 1)
	require.NoError(t, s.Validate(pick, false))
	s.do(pick, bySession(0, KindRoll), pick)
	assert.Equal(t, 1, s.LevelUps(), "a late pick must not spend the next roll")
	assert.EqualValues(t, 1, s.Pilot(0).Upgrades[offer.Choices[1].Upgrade])
	assert.ErrorContains(t, s.Validate(pick, false), "settled")
	assert.True(t, s.Status().Waiting)
}

func TestDueSettlesALevelUp(t *testing.T) {
	s := quiet(t, 1)
	levelUp(s)
	s.do(s.Due(nil)...)
	for range 2000 {
		s.Apply(&session.Row{Commands: s.Due(nil), Pause: session.PausedByGame | session.PausedBy(0)})
	}
	assert.Equal(t, 15*second+1, s.settle(), "a manual pause uses up no time")
	assert.Equal(t, 1, s.LevelUps())

	levelUp(s)
	s.do(bySession(0, session.KindPark))
	assert.Equal(t, 2, s.settle(), "a roll and a pick")

	levelUp(s)
	s.do(bySession(0, session.KindLeave))
	assert.Zero(t, s.settle())
}

func TestOffersAreDistinctAndLeaveOutLockedAndFull(t *testing.T) {
	s := quiet(t, 1)
	p, seen := &s.pilots[0], map[Upgrade]bool{}
	p.setup.Unlocked[Lance], p.upgrades[Power] = true, MaxLevel
	world := s.random.world
	for range 200 {
		s.drawOffer(p, nil)
		require.Less(t, p.offer[0], WeaponCount)
		require.Len(t, map[Upgrade]bool{p.offer[0]: true, p.offer[1]: true, p.offer[2]: true}, 3)
		seen[p.offer[1]] = true
	}
	assert.Len(t, seen, int(Supplies)-2)
	assert.False(t, seen[Seeker] || seen[Power] || seen[Supplies] || seen[Tripwire] || seen[Lifeline])
	assert.Equal(t, world, s.random.world, "rolls have a stream of their own")

	for u := range Reactor {
		p.upgrades[u] = MaxLevel
	}
	s.tun.Evolutions = [WeaponCount]content.Evolution{}
	s.drawOffer(p, nil)
	assert.Equal(t, [offerSize]Upgrade{Reactor, Supplies, Supplies}, p.offer)
}

func TestPortal(t *testing.T) {
	s := quiet(t, 2, "run.portal_second=1")
	s.run(second)
	require.Equal(t, PortalOpen, s.Portal().Stage)
	assert.ErrorContains(t, s.Validate(PickArena(2), true), "not at the portal")
	s.pilots[0].at, s.pilots[1].health = s.Portal().At, 0
	s.put(Chaser, 500, 0)
	s.drop(Gem{At: fixed.Units(50, 50), Value: 3, Gold: true})
	s.run(1)
	require.True(t, s.Status().Waiting)
	assert.ErrorContains(t, s.Validate(PickArena(3), true), "no arena number 4")
	s.do(PickArena(2), PickArena(1))
	arena, _ := s.Arena()
	assert.Equal(t, "shoals", arena.ID)
	assert.False(t, s.Status().Waiting || s.Pilot(1).Downed)
	assert.Zero(t, s.Entities())
	assert.EqualValues(t, 3, s.Pilot(1).Gold)

	s = quiet(t, 1, "run.portal_second=1")
	s.run(21 * second)
	assert.Equal(t, 15*second+1, s.settle(), "with nobody to choose")
	_, index := s.Arena()
	assert.EqualValues(t, 1, index)
}

func TestLateJoin(t *testing.T) {
	s := busy(t)
	s.settle()
	s.do(bySession(2, session.KindLeave))
	left := s.Pilot(2).Gold
	s.giveGold(5)
	assert.Equal(t, left, s.Pilot(2).Gold)
	s.do(session.Join(2, session.Pilot{Name: "Zoë\x1b"}), session.Join(2, session.Pilot{Name: "Second"}))
	p := s.Pilot(2)
	assert.Equal(t, "Zoë", p.Name)
	assert.Equal(t, left+5, p.Gold)
	assert.False(t, s.Status().Waiting)
	require.Greater(t, p.Level, int32(2))
	var levels int32
	for _, level := range p.Upgrades {
		levels += int32(level)
	}
	assert.Equal(t, p.Level, levels)
	assert.Equal(t, p.MaxHealth, p.Health)
	assert.EqualValues(t, arrivalMercy, p.SafeTicks)
	assert.True(t, s.terrain().open(p.At, ShipRadius))
	assert.True(t, p.At.Near(s.pilots[0].at, 200*unit) || p.At.Near(s.pilots[1].at, 200*unit) || p.At.Near(s.pilots[3].at, 200*unit))
}

func TestParkedShipIsOutOfPlay(t *testing.T) {
	s := quiet(t, 2, "tether.range=100")
	s.run(5, toward(0))
	s.do(bySession(0, session.KindPark))
	before := s.Pilot(0)
	s.put(Chaser, 0, 0)
	s.run(2*second, toward(0), toward(0))
	assert.Equal(t, before.At, s.Pilot(0).At)
	assert.Equal(t, before.Health, s.Pilot(0).Health)
	assert.False(t, s.Pilot(1).Tethered)
	assert.False(t, s.enemies[0].At.Near(before.At, 100*unit), "the enemy goes for the other")

	s.do(bySession(0, session.KindUnpark))
	assert.True(t, s.Pilot(0).At.Near(s.Pilot(1).At, 100*unit), "it returns beside its friend")
}

func TestAbsenceLosesNoRun(t *testing.T) {
	s := quiet(t, 2)
	s.do(bySession(0, session.KindPark), bySession(1, session.KindLeave))
	s.run(100)
	assert.Equal(t, session.Status{Tick: 100}, s.Status())
	assert.Zero(t, s.Clock())
	s.do(bySession(0, session.KindLeave))
	s.run(100)
	s.do(session.Join(3, session.Pilot{}))
	s.run(1)
	assert.Equal(t, session.Status{Tick: 201}, s.Status())
	assert.EqualValues(t, 1, s.Clock())
}

func TestAutopilotAsksOnceWhileTheAnswerIsLate(t *testing.T) {
	s, a := quiet(t, 1), NewAutopilot(0)
	levelUp(s)
	s.do(s.Due(nil)...)
	var asked []session.Command
	for range askAgain + 1 {
		if c, ok := a.Request(s); ok {
			asked = append(asked, c)
		}
	}
	require.Len(t, asked, 2, "at once, and again after two seconds")
	s.do(asked[0])
	assert.False(t, s.Status().Waiting)
}
