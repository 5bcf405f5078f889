package game

import (
	"fmt"

	"darkcosmos/session"
)

// RulesVersion is that of the rules under which new runs start. It rises, after a release, with every
// change to this package that alters a result.
const RulesVersion uint16 = 2

// Rules is one version of the simulation. Whatever differs between versions is a field here, so that the
// game asks its Rules what to do and never compares version numbers.
type Rules struct {
	version  uint16
	sections []section
	// edition is that of the newest keys that it knows. Later ones are zero, which switches off what they describe.
	edition uint8
	// flags and lastKind are the flags and the commands that it knows.
	flags    Flags
	lastKind session.Kind

	// extras are a Setup's Assist and Feats, and scores the counts for results and records.
	extras, scores bool
	// gathers has the portal wait for every ship, and not for the first.
	gathers bool
	// offersWeapon puts a weapon in each level-up, while one is left.
	offersWeapon bool
}

// released holds every version there has been, oldest first. Users have stored runs under each, so
// what a row does never changes.
var released = []Rules{
	{version: 1, sections: sectionsOf(1), edition: 1, flags: NoHealers<<1 - 1, lastKind: KindCheatSkip},
	{
		version: 2, sections: sectionsOf(2), edition: 2, flags: Easy<<1 - 1, lastKind: KindCountdown,
		extras: true, scores: true, gathers: true, offersWeapon: true,
	},
}

func newest() Rules { return released[len(released)-1] }

// RulesFor returns the rules that a snapshot, a replay or a saved run names.
func RulesFor(version uint16, channel string) (Rules, error) {
	for _, rules := range released {
		if rules.version == version && channel == Channel {
			return rules, nil
		}
	}
	return Rules{}, fmt.Errorf("it needs rules version %d (%s), and this build has %d (%s)",
		version, channel, newest().version, Channel)
}
