// Package doctor says why hosts are not seen or not reached. It first observes the network, and
// then judges only what it observed.
package doctor

import "slices"

// Result is the answer to a check. True is always the good one.
type Result uint8

// The results.
const (
	Unknown Result = iota
	True
	False
)

func (r Result) String() string { return [...]string{"unknown", "true", "false"}[r] }

// Check is one statement, and whether it holds.
type Check struct {
	// ID is one of network, permission, vpn, address, subnet, beacons, multicast, port, isolation, size, browser and versions.
	ID     string
	Title  string
	Result Result
	// Observed is what was seen. Next is what to do, and is empty only for True.
	Observed, Next string
}

// Report is the checks in the order in which to act on them.
type Report struct {
	Checks []Check
}

// FailuresFirst is the checks as a player should read them: the false, then the unknown, then the true.
func (r Report) FailuresFirst() []Check {
	place := map[Result]int{False: 0, Unknown: 1, True: 2}
	return slices.SortedStableFunc(slices.Values(r.Checks), func(a, b Check) int { return place[a.Result] - place[b.Result] })
}

// Blocked reports whether a check failed that rules out joining, and not just being listed.
func (r Report) Blocked() bool {
	failed := func(ids ...string) bool {
		return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result == False && slices.Contains(ids, c.ID) })
	}
	answers := slices.ContainsFunc(r.Checks, func(c Check) bool { return c.ID == "port" && c.Result == True })
	return failed("address", "port", "size", "versions") || !answers && failed("network", "permission")
}
