package game

import (
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// The types in this file are the one description of the state: snapshot.go copies their memory
// and layout.go names their fields. So they hold only integers and bools of explicit width, at
// most four bytes each, which a test enforces.
// What moves has a trace before its position, which is not stored: see body.go.
// What a released version stores never changes. So a later field has a "since" tag with the version that
// added it, and an array that grew then has its length "before" as well. Earlier versions leave those out.

// state is everything that a row can change.
type state struct {
	core
	enemies []Enemy
	shots   []Shot
	gems    []Gem
	effects []Effect
	patches []patch // sorted by key
	zones   []Zone
	chests  []Chest
	names   [session.Seats]string
}

// Limits on the lists. The largest state is far below session.MaxState.
const (
	maxEnemies = 20000
	maxShots   = 20000
	maxGems    = 20000
	maxEffects = 256
	maxZones   = 128
	maxChests  = 64
)

type core struct {
	tick uint32
	// clock is the run's own time. It stands still while nobody flies.
	clock  int32
	flags  Flags
	random struct{ world, upgrades, drones, pilots fixed.Random }

	// The crew levels up together.
	level, experience int32
	gold              int32  // all that the crew has found; each pilot gets the whole of it
	rolls             uint32 // the id of the latest roll
	tally             Tally
	spawnDebt         int32 // grows by the rate a minute on each tick; an enemy costs a minute

	portalAt    fixed.Vec
	portalTicks int32 // while open, ticks left; while choosing, hold rows so far

	boss      Enemy // or the guardian; in play while its Health is above 0
	bossClock int32 // ticks since the boss came, or 0

	pilots [session.Seats]pilot

	arena  uint8
	portal PortalStage
	end    session.End
	nudges uint8 // read by no rule: see Sim.Nudge

	progress `since:"2"`
}

// progress is how a run has gone, and is to go.
type progress struct {
	guardianClock  int32  // ticks since the guardian came, or 0 while there is none
	opened, felled uint16 // chests and guardians
	countdown      uint8  // hold rows left before a resumed run goes on
	omen           uint8  // below 100, drawn once to decide on the boss
	eliteDue       bool
	// These are for the records: the easiest difficulty and the largest crew so far, and whether the host has
	// changed a number or switched enemies off.
	easiest     Difficulty
	largestCrew uint8
	altered     bool
}

// Tally counts what has happened in a run. Every number only grows.
type Tally struct {
	Kills, LevelUps, Hits, Gems, Coins uint32
}

type pilot struct {
	ship
	health    int32
	mending   int32 // grows by the rate a minute on each tick; a point of health costs a minute
	sting     int32 // ticks left to show a hit
	mercy     int32 // ticks until it can be hurt again
	stifled   int32 // ticks until its fire is no longer suppressed
	revival   int32 // ticks that a friend has stood by
	gold      int32 // the crew's, up to when it left
	kills     uint32
	volleys   uint32
	reload    [WeaponCount]int32 // in hundredths of a tick
	decoyAt   fixed.Vec
	decoyLeft int32
	decoyWait int32
	spawn     Spawn

	owed   int32  // level-ups not yet picked
	roll   uint32 // the open offer's id, or 0
	waited int32  // hold rows since it opened

	droneLeft, droneWait int32
	droneReload          [DroneSlots]int32

	setup    Setup
	upgrades [UpgradeCount]uint8 `since:"2" before:"13"`
	offer    [offerSize]Upgrade
	loadout  [DroneSlots]DroneKind
	orbit    fixed.Angle

	present, parked bool

	score Score `since:"2"`
	luck  `since:"2"`
}

// Score is what a pilot has done in a run. Every number only grows.
type Score struct {
	// Damage is the health that it has taken from enemies.
	Damage uint32
	// Revives counts the friends whom it has revived, and Downs the times that it went down.
	Revives, Downs uint16
}

// luck is what a pilot has had of rerolls, chests and second chances.
type luck struct {
	rerolled  uint8
	prize     Upgrade // from the last chest
	prizeLeft uint8   // ticks left to show it
	winded    bool    // it has had its second wind
}

// ship is the part of a pilot that movement changes.
type ship struct {
	trace
	at, velocity       fixed.Vec
	dashLeft, dashWait int32
	heading            fixed.Angle
	course             fixed.Angle // of the last movement or dash
	aiming, tethered   bool
}

// Spawn says where a ship was meant to appear and where it did.
type Spawn struct{ Wanted, At fixed.Vec }

// Moved reports whether the wanted place was taken by a rock or outside the arena.
func (s Spawn) Moved() bool { return s.Wanted != s.At }

// Enemy is one enemy, a guardian or the boss.
type Enemy struct {
	trace
	At                fixed.Vec
	Health, MaxHealth int32
	timer             int32 // ticks until its next act
	Kind              EnemyKind
	Heading           fixed.Angle
	Stance            Stance
	Flash             uint8 // ticks left to show a hit
	// Elite marks one that is much tougher than its kind, and drops a chest.
	Elite   bool  `since:"2"`
	reeling uint8 `since:"2"` // ticks left of being thrown back
}

// Stance is what a tackler or the boss is doing.
type Stance uint8

// The stances, in the order in which they follow each other.
const (
	Roaming Stance = iota
	WindingUp
	Charging
	stanceCount
)

// Shot is a projectile.
type Shot struct {
	trace
	At, Velocity fixed.Vec
	damage       int32
	life         uint16
	Kind         ShotKind
	Seat         Seat  // who fired it, unless it is Plasma
	hops         uint8 `since:"2"` // bounces left
}

// Seat is the index of a pilot.
type Seat uint8

// ShotKind is a kind of projectile.
type ShotKind uint8

// The shots. Only Plasma hurts pilots.
const (
	Bolt ShotKind = iota
	Pellet
	Missile
	Plasma
	// Bouncer, Mine and Warhead are of the Ricochet, the Minelayer and the Singularity.
	Bouncer
	Mine
	Warhead
	ShotKindCount
)

// Gem is experience or gold, waiting to be picked up.
type Gem struct {
	trace
	At    fixed.Vec
	Value int32
	speed uint16 // above 0 once a magnet has caught it
	seat  Seat   // whose magnet
	Gold  bool
}

// Effect is something brief to draw. No rule reads it; as part of the state it looks the same
// on every device and after a seek.
type Effect struct {
	At      fixed.Vec
	Size    int32 // a radius, or a beam's length
	Kind    EffectKind
	Age     uint8 // below EffectTicks
	Heading fixed.Angle
	Seat    Seat
}

// EffectTicks is how long an Effect lasts.
const EffectTicks = 20

// EffectKind is a kind of Effect.
type EffectKind uint8

// The effects.
const (
	Explosion EffectKind = iota
	Spark
	NovaRing
	Blast
	Beam
	HealRing
	Pickup
	Warp
	// Impact is that of a meteor or a bomb.
	Impact
	// Shockwave is the Repulsor's, and Ray a beam of the Lighthouse.
	Shockwave
	Ray
	// Treasure is a chest being opened, and Evolved a ship whose weapon has just evolved.
	Treasure
	Evolved
	effectKindCount
)

// Zone is a circle in which something happens for a while. It stays where it is.
type Zone struct {
	At fixed.Vec `since:"2"`
	// Radius grows by PulseSpeed a tick in a Pulse.
	Radius int32 `since:"2"`
	damage int32 `since:"2"`
	// Age is below Ticks, at which it ends.
	Age, Ticks uint16   `since:"2"`
	Kind       ZoneKind `since:"2"`
	// Heading turns a Pulse's gaps, and Seat is whose Vortex it is.
	Heading fixed.Angle `since:"2"`
	Seat    Seat        `since:"2"`
}

// ZoneKind is a kind of Zone.
type ZoneKind uint8

// The zones.
const (
	// Meteor is a warning, at whose end ships and enemies in it are hit. The Hive's Bomb hits only ships.
	Meteor ZoneKind = iota
	Bomb
	// Pulse is a spreading ring that hurts ships where it is Solid.
	Pulse
	// Vortex draws enemies in and grinds them.
	Vortex
	ZoneKindCount
)

// Chest waits for a ship to fly to it.
type Chest struct {
	At fixed.Vec `since:"2"`
}

// PortalStage says how far the change of arena has come.
type PortalStage uint8

// The stages, in order.
const (
	PortalAhead PortalStage = iota
	PortalOpen
	PortalChoosing
	PortalPassed
	portalStageCount
)

// patch is a tunable that the host changed during the run. The key is a hash of its name, so
// that keys added by later releases leave stored states as they are.
type patch struct {
	key   uint32
	value int32
}

// bounded is a one-byte enumeration. Restore refuses a value that is not below its bound.
type bounded interface {
	// bounds has one for each version from 1 on, up to the last that changed it.
	bounds() []uint8
}

func boundIn(enum bounded, version uint16) uint8 {
	all := enum.bounds()
	return all[min(int(version), len(all))-1]
}

func (Hull) bounds() []uint8        { return []uint8{uint8(HullCount)} }
func (Upgrade) bounds() []uint8     { return []uint8{uint8(Supplies + 1), uint8(UpgradeCount)} }
func (DroneKind) bounds() []uint8   { return []uint8{uint8(DroneKindCount)} }
func (EnemyKind) bounds() []uint8   { return []uint8{uint8(Boss + 1), uint8(EnemyKindCount)} }
func (Stance) bounds() []uint8      { return []uint8{uint8(stanceCount)} }
func (Seat) bounds() []uint8        { return []uint8{session.Seats} }
func (ShotKind) bounds() []uint8    { return []uint8{uint8(Plasma + 1), uint8(ShotKindCount)} }
func (EffectKind) bounds() []uint8  { return []uint8{uint8(Warp + 1), uint8(effectKindCount)} }
func (PortalStage) bounds() []uint8 { return []uint8{uint8(portalStageCount)} }
func (ZoneKind) bounds() []uint8    { return []uint8{uint8(ZoneKindCount)} }
func (Difficulty) bounds() []uint8  { return []uint8{uint8(DifficultyCount)} }
