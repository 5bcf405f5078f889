package doctor

import (
	"context"

	"darkcosmos/discovery"
)

// Run can observe nothing from a page.
func Run(context.Context, discovery.Config, string, func(discovery.Room) string) Report {
	return Report{Checks: []Check{{
		ID: "network", Title: "This device is on a network", Result: Unknown,
		Observed: "A browser does not show the network to a page.", Next: "Run this check from the app.",
	}}}
}
