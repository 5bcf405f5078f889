package game

import "fmt"

// RulesVersion is that of the rules under which new runs start. It rises, after a release, with every
// change to this package that alters a result.
const RulesVersion uint16 = 1

// Rules is one version of the simulation. Whatever differs between versions is a field here, so that the
// game asks its Rules what to do and never compares version numbers.
type Rules struct {
	version uint16
	// sections are the state's parts: those of the version before, unchanged, and then its own.
	sections []section
}

// released holds every version there has been, oldest first. Users have stored runs under each, so
// what a row does never changes.
var released = []Rules{
	{version: 1, sections: sections1},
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
