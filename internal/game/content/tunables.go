package content

// Tunables holds every number of the game. A field's key is the path of its "key" tags; an array
// lists one name for each element. A key added after a release needs a "since" tag, its own or its
// group's (see edition), and its zero must give the game as it was before (see AsOf).
type Tunables struct {
	Run struct {
		PortalSecond      int32 `key:"portal_second" range:"1 86400" doc:"When the portal opens"`
		PortalOpenSeconds int32 `key:"portal_open_seconds" range:"0 600" doc:"How long until it pulls everyone in"`
		BossSecond        int32 `key:"boss_second" range:"1 86400" doc:"When the boss arrives"`
		ChoiceSeconds     int32 `key:"choice_seconds" range:"1 600" doc:"Time to choose an upgrade or the next arena"`
		VictoryGold       int32 `key:"victory_gold" range:"0 10000" doc:"Gold for each pilot when the boss falls"`
		WaveGold          int32 `key:"wave_gold" since:"2" range:"0 1000" doc:"Gold for each wave that the crew outlasts before the boss"`
		LeastGold         int32 `key:"least_gold" since:"2" range:"0 10000" doc:"The least that a lost run pays"`
		Rerolls           int32 `key:"rerolls" since:"2" range:"0 99" doc:"Rerolls of a level-up for each pilot"`
		WeaponSlots       int32 `key:"weapon_slots" since:"2" range:"0 5" doc:"Most weapons that level-ups give a ship; 0 for all"`
	} `key:"run"`
	Spawn struct {
		FallbackX     int32 `key:"fallback_x" range:"0 16000" doc:"Where a ship goes when no open space is near"`
		FallbackY     int32 `key:"fallback_y" range:"0 16000" doc:"Where a ship goes when no open space is near"`
		EnemyDistance int32 `key:"enemy_distance" range:"100 4000" doc:"How far from a pilot enemies appear"`
	} `key:"spawn"`
	Pilot struct {
		Invulnerable        bool  `key:"invulnerable" doc:"Pilots take no damage"`
		AgilityPercent      int32 `key:"agility_percent" range:"1 100" doc:"Share of a change of velocity made in one tick"`
		MercyTicks          int32 `key:"mercy_ticks" range:"1 600" doc:"Safe time after a hit"`
		MagnetRange         int32 `key:"magnet_range" range:"0 2000" doc:"Reach for gems and gold"`
		ReviveRange         int32 `key:"revive_range" range:"30 2000" doc:"How near a friend must stay to revive"`
		ReviveTicks         int32 `key:"revive_ticks" range:"1 3600" doc:"How long reviving takes"`
		ReviveHealthPercent int32 `key:"revive_health_percent" range:"1 100" doc:"Health after being revived"`
	} `key:"pilot"`
	Dash struct {
		SpeedPercent  int32 `key:"speed_percent" range:"100 500" doc:"Speed of a dash"`
		Ticks         int32 `key:"ticks" range:"1 60" doc:"Length of a dash, during which nothing hurts"`
		RechargeTicks int32 `key:"recharge_ticks" range:"1 3600" doc:"Time between dashes"`
	} `key:"dash"`
	Decoy struct {
		Range         int32 `key:"range" range:"0 4000" doc:"Enemies this near go for the decoy"`
		Ticks         int32 `key:"ticks" range:"1 3600" doc:"How long a decoy lasts"`
		RechargeTicks int32 `key:"recharge_ticks" range:"1 36000" doc:"Time between decoys"`
	} `key:"decoy"`
	Tether struct {
		Range       int32 `key:"range" range:"100 32000" doc:"Distance from the others at which the pull begins"`
		PullPercent int32 `key:"pull_percent" range:"0 500" doc:"Pull for each 100 units beyond, as a share of the ship's speed"`
	} `key:"tether"`
	Level struct {
		FirstExperience int32 `key:"first_experience" range:"1 100000" doc:"Experience needed for level 2"`
		MoreExperience  int32 `key:"more_experience" range:"0 10000" doc:"How much more each later level needs"`
		CrewPercent     int32 `key:"crew_percent" range:"0 200" doc:"Extra experience needed for each further pilot"`
	} `key:"level"`
	Hulls     [3]Hull   `key:"hull.scout hull.striker hull.bulwark"`
	Weapons   [5]Weapon `key:"weapon.blaster weapon.scatter weapon.nova weapon.seeker weapon.lance"`
	ShotSpeed int32     `key:"weapon.shot_speed" range:"60 1500" doc:"Speed of pilots' shots"`
	Upgrade   struct {
		PowerPercent      int32 `key:"power_percent" range:"0 100" doc:"Damage for each level of Power"`
		RapidPercent      int32 `key:"rapid_percent" range:"0 100" doc:"Fire rate for each level of Rapid Fire"`
		ThrustersPercent  int32 `key:"thrusters_percent" range:"0 20" doc:"Speed for each level of Thrusters"`
		PlatingHealth     int32 `key:"plating_health" range:"0 1000" doc:"Health for each level of Plating"`
		MagnetPercent     int32 `key:"magnet_percent" range:"0 100" doc:"Reach for each level of Magnet"`
		RepairPerMinute   int32 `key:"repair_per_minute" range:"0 3600" doc:"Health regained for each level of Repair"`
		ReactorPercent    int32 `key:"reactor_percent" range:"0 100" doc:"Dash and decoy recharge rate for each level of Reactor"`
		SuppliesGold      int32 `key:"supplies_gold" range:"0 1000" doc:"Gold in Supplies, offered when little else is left"`
		TripwireDamage    int32 `key:"tripwire_damage" since:"2" range:"0 1000" doc:"Damage for each level of Tripwire, six times a second; 0 leaves it out"`
		LifelinePerMinute int32 `key:"lifeline_per_minute" since:"2" range:"0 3600" doc:"Health that friends regain for each level of Lifeline; 0 leaves it out"`
	} `key:"upgrade"`
	Evolutions [5]Evolution `key:"evolution.ricochet evolution.minelayer evolution.repulsor evolution.singularity evolution.lighthouse" since:"2"`
	Assist     struct {
		ShieldPercent   int32 `key:"shield_percent" range:"0 100" doc:"Share of each hit that an assisted pilot is spared"`
		RepairPerMinute int32 `key:"repair_per_minute" range:"0 3600" doc:"Health that an assisted pilot regains"`
		MagnetPercent   int32 `key:"magnet_percent" range:"0 500" doc:"An assisted pilot's extra reach for gems and gold"`
	} `key:"assist" since:"2"`
	Boost struct {
		ArmourHealth   int32 `key:"armour_health" range:"0 1000" doc:"Health for each level of the shop's Armour"`
		CannonsPercent int32 `key:"cannons_percent" range:"0 100" doc:"Damage for each level of the shop's Cannons"`
		EnginesPercent int32 `key:"engines_percent" range:"0 20" doc:"Speed for each level of the shop's Engines"`
		TractorPercent int32 `key:"tractor_percent" range:"0 100" doc:"Reach for each level of the shop's Tractor Beam"`
	} `key:"boost"`
	Drone struct {
		Seconds             int32 `key:"seconds" range:"1 3600" doc:"How long drones escort"`
		RechargeSeconds     int32 `key:"recharge_seconds" range:"0 3600" doc:"Wait after they return"`
		GunnerDamage        int32 `key:"gunner_damage" range:"1 10000" doc:"Damage of a gunner's shot"`
		GunnerIntervalTicks int32 `key:"gunner_interval_ticks" range:"2 600" doc:"Time between a gunner's shots"`
		GunnerRange         int32 `key:"gunner_range" range:"20 1500" doc:"Reach of a gunner"`
		GuardDamage         int32 `key:"guard_damage" range:"1 10000" doc:"Damage to what a guard touches, six times a second"`
		MedicPerMinute      int32 `key:"medic_per_minute" range:"0 3600" doc:"Health that a medic restores"`
	} `key:"drone"`
	Wave struct {
		Seconds        int32 `key:"seconds" range:"1 3600" doc:"Length of a wave"`
		FirstPerMinute int32 `key:"first_per_minute" range:"0 100000" doc:"Enemies a minute in wave 1"`
		MorePerMinute  int32 `key:"more_per_minute" range:"0 10000" doc:"How many more in each later wave"`
		Rush           int32 `key:"rush" range:"0 100" doc:"Enemies that open a wave, times the waves so far"`
		HealthPercent  int32 `key:"health_percent" range:"0 100" doc:"Extra enemy health in each later wave"`
		DamagePercent  int32 `key:"damage_percent" range:"0 100" doc:"Extra enemy damage in each later wave"`
		CrewPercent    int32 `key:"crew_percent" range:"0 200" doc:"Extra enemies for each further pilot"`
	} `key:"wave"`
	Hard struct {
		HealthPercent int32 `key:"health_percent" range:"100 500" doc:"Enemy health in hard mode"`
		DamagePercent int32 `key:"damage_percent" range:"100 500" doc:"Enemy damage in hard mode"`
		GoldPercent   int32 `key:"gold_percent" range:"100 500" doc:"Gold drops in hard mode"`
	} `key:"hard"`
	Late struct {
		Waves         int32 `key:"after_waves" range:"0 1000" doc:"The waves after which enemies grow faster, to match evolved weapons"`
		HealthPercent int32 `key:"health_percent" range:"0 500" doc:"How much more of wave.health_percent a late wave adds"`
		DamagePercent int32 `key:"damage_percent" range:"0 500" doc:"How much more of wave.damage_percent a late wave adds"`
		HardPercent   int32 `key:"hard_percent" range:"0 100" doc:"Share of both that applies in hard mode, which is tougher from the start"`
	} `key:"late" since:"2"`
	Easy struct {
		HealthPercent int32 `key:"health_percent" range:"10 100" doc:"Enemy health on Easy"`
		DamagePercent int32 `key:"damage_percent" range:"10 100" doc:"Enemy damage on Easy"`
	} `key:"easy" since:"2"`
	Crew struct {
		HealthPercent     int32 `key:"health_percent" range:"0 100" doc:"Extra health of the waves' enemies for each pilot after the second"`
		DamagePercent     int32 `key:"damage_percent" range:"0 100" doc:"Extra damage to pilots for each pilot after the second"`
		PairShieldPercent int32 `key:"pair_shield_percent" range:"0 100" doc:"Share of each hit that a crew of two is spared"`
	} `key:"crew" since:"2"`
	Elite struct {
		Seconds       int32 `key:"seconds" range:"0 3600" doc:"Time between elites; 0 for none"`
		HealthPercent int32 `key:"health_percent" range:"100 5000" doc:"Health of an elite, against that of its kind"`
		DamagePercent int32 `key:"damage_percent" range:"100 500" doc:"Damage of an elite, against that of its kind"`
		ChestGold     int32 `key:"chest_gold" range:"0 1000" doc:"Gold in a chest"`
	} `key:"elite" since:"2"`
	Hazard struct {
		FirstWave     int32 `key:"first_wave" range:"0 1000" doc:"The wave in which hazards begin; 0 for never"`
		All           bool  `key:"all" doc:"Every arena has every hazard"`
		DamagePercent int32 `key:"damage_percent" range:"0 500" doc:"Damage of a meteor or a pulse, against that of the boss's shots"`
		MeteorTicks   int32 `key:"meteor_ticks" range:"30 36000" doc:"Time between showers of meteors"`
		PulseTicks    int32 `key:"pulse_ticks" range:"60 36000" doc:"Time between pulses"`
		CurrentSpeed  int32 `key:"current_speed" range:"0 200" doc:"Speed at which the current carries ships"`
	} `key:"hazard" since:"2"`
	Guardian struct {
		LeadSeconds   int32 `key:"lead_seconds" range:"0 86400" doc:"How long before the portal it arrives; 0 for never"`
		Kind          int32 `key:"kind" range:"0 5" doc:"0 for the arena's own, or 1 Devourer, 2 Hive, 3 Ram, 4 Sentry, 5 Weaver"`
		Health        int32 `key:"health" range:"1 100000" doc:"Health against one pilot as of wave 1"`
		DamagePercent int32 `key:"damage_percent" range:"0 500" doc:"Its damage, against the boss's"`
	} `key:"guardian" since:"2"`
	Enemy struct {
		SpeedPercent int32 `key:"speed_percent" range:"0 1000" doc:"Speed of all enemies"`
		Limit        int32 `key:"limit" range:"1 20000" doc:"Most enemies alive at once"`
		GoldPercent  int32 `key:"gold_percent" range:"0 100" doc:"Chance that an enemy drops gold"`
	} `key:"enemy"`
	Enemies [5]Enemy `key:"enemy.chaser enemy.shooter enemy.tackler enemy.suppressor enemy.healer"`
	Shooter struct {
		Range         int32 `key:"range" range:"20 1500" doc:"Distance from which it fires"`
		IntervalTicks int32 `key:"interval_ticks" range:"2 3600" doc:"Time between its shots"`
		ShotSpeed     int32 `key:"shot_speed" range:"60 1500" doc:"Speed of its shots"`
	} `key:"enemy.shooter"`
	Tackler struct {
		Range       int32 `key:"range" range:"20 1500" doc:"Distance at which it winds up"`
		WindupTicks int32 `key:"windup_ticks" range:"1 600" doc:"Warning before a charge"`
		ChargeTicks int32 `key:"charge_ticks" range:"1 600" doc:"Length of a charge"`
		ChargeSpeed int32 `key:"charge_speed" range:"0 1500" doc:"Speed of a charge"`
	} `key:"enemy.tackler"`
	Suppressor struct {
		Range       int32 `key:"range" range:"20 600" doc:"Reach of its field"`
		FirePercent int32 `key:"fire_percent" range:"1 100" doc:"Pilots' fire rate inside the field"`
	} `key:"enemy.suppressor"`
	Healer struct {
		Range         int32 `key:"range" range:"20 600" doc:"Reach of its pulse"`
		IntervalTicks int32 `key:"interval_ticks" range:"10 3600" doc:"Time between pulses"`
		HealPercent   int32 `key:"heal_percent" range:"0 100" doc:"Health that a pulse gives other enemies"`
	} `key:"enemy.healer"`
	Boss struct {
		Health        int32 `key:"health" range:"1 10000000" doc:"Health against one pilot"`
		CrewPercent   int32 `key:"crew_percent" range:"0 200" doc:"Extra health for each further pilot"`
		Speed         int32 `key:"speed" range:"0 600" doc:"Speed"`
		Damage        int32 `key:"damage" range:"0 10000" doc:"Damage of its touch"`
		ShotDamage    int32 `key:"shot_damage" range:"0 10000" doc:"Damage of its shots"`
		ShotSpeed     int32 `key:"shot_speed" range:"60 1500" doc:"Speed of its shots"`
		IntervalTicks int32 `key:"interval_ticks" range:"10 3600" doc:"Time between volleys"`
		EscortPercent int32 `key:"escort_percent" range:"0 200" doc:"Rate of other enemies during the fight"`
		HivePercent   int32 `key:"hive_percent" since:"2" range:"0 100" doc:"Chance that the boss is the Hive and not the Devourer"`
	} `key:"boss"`
}

// Hull is the numbers of one kind of ship.
type Hull struct {
	Health          int32 `key:"health" range:"1 10000" doc:"Health"`
	Speed           int32 `key:"speed" range:"30 600" doc:"Speed"`
	DamagePercent   int32 `key:"damage_percent" range:"10 1000" doc:"Damage of its weapons"`
	SlowFirePercent int32 `key:"slow_fire_percent" since:"2" range:"0 90" doc:"How much less often its weapons fire"`
}

// Weapon is the numbers of one weapon at level 1.
type Weapon struct {
	Damage        int32 `key:"damage" range:"1 10000" doc:"Damage of one hit"`
	IntervalTicks int32 `key:"interval_ticks" range:"2 600" doc:"Time between volleys"`
	Range         int32 `key:"range" range:"20 1500" doc:"Reach"`
	GrowthPercent int32 `key:"growth_percent" range:"0 200" doc:"Extra damage for each later level"`
}

// Evolution is the numbers of one evolved weapon.
type Evolution struct {
	DamagePercent int32 `key:"damage_percent" range:"0 1000" doc:"Damage of what it adds, against its weapon's; 0 leaves it out"`
}

// Enemy is the numbers that every kind of enemy has, as of wave 1.
type Enemy struct {
	Health     int32 `key:"health" range:"1 100000" doc:"Health"`
	Speed      int32 `key:"speed" range:"0 600" doc:"Speed"`
	Damage     int32 `key:"damage" range:"0 10000" doc:"Damage of one hit"`
	Experience int32 `key:"experience" range:"1 1000" doc:"Worth of its gem"`
	FirstWave  int32 `key:"first_wave" range:"1 1000" doc:"The wave in which it first appears"`
	Share      int32 `key:"share" range:"0 1000" doc:"How often it appears, relative to the others"`
}

// AsOf returns the numbers with a zero for each key that is newer than that edition.
func (t Tunables) AsOf(edition uint8) Tunables {
	for _, k := range keys {
		if k.Since > edition {
			k.field(&t).SetZero()
		}
	}
	return t
}
