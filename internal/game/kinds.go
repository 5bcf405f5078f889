package game

// label is what menus show for one value of an enumeration.
type label struct{ name, description string }

// Hull is a kind of ship.
type Hull uint8

// The hulls, in the order of content.Tunables.Hulls. A new player has the Scout.
const (
	Scout Hull = iota
	Striker
	Bulwark
	HullCount
)

var hullLabels = [HullCount]label{
	{"Scout", "An all-rounder that starts with the Blaster."},
	{"Striker", "Fast, fierce and fragile. Starts with the Scatter Gun."},
	{"Bulwark", "Tough, but slow to fly and to fire. Starts with the Nova."},
}

var firstWeapon = [HullCount]Upgrade{Blaster, Scatter, Nova}

func (h Hull) String() string { return hullLabels[h].name }

// Description is a sentence for a menu.
func (h Hull) Description() string { return hullLabels[h].description }

// Upgrade is something that a level-up offers: a weapon, a passive or an evolution.
type Upgrade uint8

// The weapons come first, in the order of content.Tunables.Weapons.
const (
	Blaster Upgrade = iota
	Scatter
	Nova
	Seeker
	Lance
	Power
	RapidFire
	Thrusters
	Plating
	Magnet
	Repair
	Reactor
	// Supplies fills an offer when fewer than three others are left. It has no levels.
	Supplies
	// Tripwire and Lifeline are offered only in a crew.
	Tripwire
	Lifeline
	// The evolutions are in the order of their weapons.
	Ricochet
	Minelayer
	Repulsor
	Singularity
	Lighthouse
	UpgradeCount

	// WeaponCount is the number of upgrades that are weapons.
	WeaponCount = Power
)

// MaxLevel is the highest level of an Upgrade or a Boost.
const MaxLevel = 5

var upgradeLabels = [UpgradeCount]label{
	{"Blaster", "Fires quick bolts where you aim."},
	{"Scatter Gun", "Fires a wide fan at short range."},
	{"Nova", "Strikes everything around your ship."},
	{"Seeker", "Launches missiles that find their own way."},
	{"Lance", "A beam that pierces everything in line."},
	{"Power", "All weapons hit harder."},
	{"Rapid Fire", "All weapons fire more often."},
	{"Thrusters", "Your ship flies faster."},
	{"Plating", "Your ship takes more hits."},
	{"Magnet", "Gems and gold come from further away."},
	{"Repair", "Your ship mends itself."},
	{"Reactor", "Dash and decoy recharge sooner."},
	{"Supplies", "Full health and some gold."},
	{"Tripwire", "A wire to each friend near you burns what crosses it."},
	{"Lifeline", "Friends near you are mended."},
	{"Ricochet", "Your bolts bounce from enemy to enemy."},
	{"Minelayer", "You leave a trail of mines as you fly."},
	{"Repulsor", "Your Nova hurls enemies back and wipes out their shots."},
	{"Singularity", "Your missiles open whirlpools that swallow a crowd."},
	{"Lighthouse", "Two more beams sweep around your ship without end."},
}

// TopLevel is the highest level that it can reach: 1 for an evolution, and 0 for Supplies.
func (u Upgrade) TopLevel() uint8 {
	switch {
	case u == Supplies:
		return 0
	case u >= Ricochet:
		return 1
	}
	return MaxLevel
}

func (u Upgrade) String() string { return upgradeLabels[u].name }

// Description is a sentence for a menu.
func (u Upgrade) Description() string { return upgradeLabels[u].description }

// Boost is a lasting upgrade from the shop.
type Boost uint8

// The boosts.
const (
	Armour Boost = iota
	Cannons
	Engines
	Tractor
	BoostCount
)

var boostLabels = [BoostCount]label{
	{"Armour", "More health in every run."},
	{"Cannons", "More damage in every run."},
	{"Engines", "More speed in every run."},
	{"Tractor Beam", "A longer reach for gems and gold in every run."},
}

func (b Boost) String() string { return boostLabels[b].name }

// Description is a sentence for a menu.
func (b Boost) Description() string { return boostLabels[b].description }

// DroneKind is a kind of escort.
type DroneKind uint8

// The drones.
const (
	Gunner DroneKind = iota
	Guard
	Medic
	DroneKindCount
)

// DroneSlots is the size of a loadout. A kind may fill several slots.
const DroneSlots = 3

var droneLabels = [DroneKindCount]label{
	{"Gunner", "Shoots at the nearest enemy."},
	{"Guard", "Stops shots and cuts what it touches."},
	{"Medic", "Mends your ship."},
}

func (k DroneKind) String() string { return droneLabels[k].name }

// Description is a sentence for a menu.
func (k DroneKind) Description() string { return droneLabels[k].description }

// EnemyKind is a kind of enemy.
type EnemyKind uint8

// The enemies of the waves, in the order of content.Tunables.Enemies, then the two bosses and the guardians.
const (
	Chaser EnemyKind = iota
	Shooter
	Tackler
	Suppressor
	Healer
	// Boss is the Devourer, and the number of kinds in the waves.
	Boss
	Hive
	Ram //nolint:revive,staticcheck // the animal
	Sentry
	Weaver
	EnemyKindCount
)

var enemyNames = [EnemyKindCount]string{
	"Chaser", "Shooter", "Tackler", "Suppressor", "Healer", "Devourer", "Hive", "Ram", "Sentry", "Weaver",
}

func (k EnemyKind) String() string { return enemyNames[k] }

// Large reports whether it is a boss or a guardian.
func (k EnemyKind) Large() bool { return k >= Boss }

// Flags are a run's switches, as in session.Start.Flags. The zero value is the ordinary game.
type Flags uint32

// The flags. One that switches a kind of enemy off stops new ones from coming.
const (
	Hard Flags = 1 << iota
	NoChasers
	NoShooters
	NoTacklers
	NoSuppressors
	NoHealers
	// Easy yields to Hard, if both are set.
	Easy
)

// Switch is one flag as a menu shows it.
type Switch struct {
	Flag Flags
	Name string
}

// Switches lists every flag but Easy, which Flags.With sets.
func Switches() []Switch {
	return []Switch{
		{Hard, "Hard mode"}, {NoChasers, "No chasers"}, {NoShooters, "No shooters"},
		{NoTacklers, "No tacklers"}, {NoSuppressors, "No suppressors"}, {NoHealers, "No healers"},
	}
}
