package game

import (
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// The types in this file are the one description of the state: snapshot.go copies their memory
// and layout.go names their fields. So they hold only integers and bools of explicit width, at
// most four bytes each, and are arranged to need no padding. Tests enforce both.
// What moves has a trace before its position, which is not stored: see body.go.
// A released record never changes: later state goes in new records, which rules.go gives to later versions.

// state is everything that a row can change.
type state struct {
	core
	enemies []Enemy
	shots   []Shot
	gems    []Gem
	effects []Effect
	patches []patch // sorted by key
	names   [session.Seats]string
}

// Limits on the lists. The largest state is far below session.MaxState.
const (
	maxEnemies = 20000
	maxShots   = 20000
	maxGems    = 20000
	maxEffects = 256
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

	boss      Enemy // in play while its Health is above 0
	bossClock int32 // ticks since it came, or 0

	pilots [session.Seats]pilot

	arena  uint8
	portal PortalStage
	end    session.End
	nudges uint8 // read by no rule: see Sim.Nudge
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
	upgrades [UpgradeCount]uint8
	offer    [offerSize]Upgrade
	loadout  [DroneSlots]DroneKind
	orbit    fixed.Angle

	present, parked bool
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

// Enemy is one enemy, or the boss.
type Enemy struct {
	trace
	At                fixed.Vec
	Health, MaxHealth int32
	timer             int32 // ticks until its next act
	Kind              EnemyKind
	Heading           fixed.Angle
	Stance            Stance
	Flash             uint8 // ticks left to show a hit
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
	Seat         Seat // who fired it, unless it is Plasma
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
	effectKindCount
)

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
type bounded interface{ bound() uint8 }

func (Hull) bound() uint8        { return uint8(HullCount) }
func (Upgrade) bound() uint8     { return uint8(UpgradeCount) }
func (DroneKind) bound() uint8   { return uint8(DroneKindCount) }
func (EnemyKind) bound() uint8   { return uint8(EnemyKindCount) }
func (Stance) bound() uint8      { return uint8(stanceCount) }
func (Seat) bound() uint8        { return session.Seats }
func (ShotKind) bound() uint8    { return uint8(ShotKindCount) }
func (EffectKind) bound() uint8  { return uint8(effectKindCount) }
func (PortalStage) bound() uint8 { return uint8(portalStageCount) }
