package main

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/station"
)

func (c *cli) discoverCommand() *cobra.Command {
	var limit time.Duration
	cmd := &cobra.Command{Use: "discover", Short: "List the rooms nearby as they come, change and go", Args: cobra.NoArgs}
	cmd.Flags().DurationVar(&limit, "for", 2*time.Second, "how long to look; 0 runs until interrupted")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if limit < 0 {
			return usageError{fmt.Errorf("--for must not be negative, and is %v.", limit)}
		}
		browser, err := c.browse()
		if err != nil {
			return err
		}
		defer browser.Close()
		var shown []discovery.Host
		// The hint comes once: at the end, or in a long watch when it would have come by default.
		for hint, seen := time.After(cmp.Or(limit, 2*time.Second)), false; ; {
			select {
			case <-browser.Changed():
				hosts := browser.Hosts()
				c.printChanges(shown, hosts)
				shown, seen = hosts, seen || len(hosts) > 0
			case <-hint:
				if !seen && !c.flags.JSON {
					c.printer.Print("", "No hosts were found.")
					c.printer.Print("", `Type the address on the host's screen with "darkcosmos-cli join ADDRESS", or find out why with "darkcosmos-cli doctor".`)
				}
				if limit > 0 {
					return nil
				}
			case <-cmd.Context().Done():
				return nil
			}
		}
	}
	return cmd
}

// browse starts a browser that also asks the remembered hosts.
func (c *cli) browse() (*discovery.Browser, error) {
	browser, err := discovery.Browse(c.options.Browsing())
	if err != nil {
		return nil, err
	}
	remembered, err := known.List(c.options.DataDir)
	if err != nil {
		c.options.Log.Warn(err.Error())
	}
	for _, h := range remembered {
		browser.Remember(h.Address)
	}
	return browser, nil
}

func (c *cli) printChanges(before, after []discovery.Host) {
	find := func(hosts []discovery.Host, h discovery.Host) int {
		return slices.IndexFunc(hosts, func(o discovery.Host) bool {
			// A host that does not answer shows no fingerprint.
			return o.ID == h.ID && (o.Fingerprint == h.Fingerprint || !o.Reachable || !h.Reachable)
		})
	}
	for _, h := range before {
		if find(after, h) < 0 {
			c.printHost("lost", h.Label+" is gone.", h)
		}
	}
	for _, h := range after {
		i := find(before, h)
		if i < 0 {
			c.printHost("found", c.describeHost(h), h)
			continue
		}
		old := before[i]
		old.Ping = h.Ping // it differs with every answer
		if text := c.describeHost(h); text != c.describeHost(old) {
			c.printHost("changed", text, h)
		} else if !reflect.DeepEqual(old, h) {
			c.printHost("changed", "", h)
		}
	}
}

func (c *cli) mismatch(room discovery.Room) string {
	if why := station.Mismatch(room, c.options.Content); why != nil {
		return why.Text
	}
	return ""
}

func (c *cli) describeHost(h discovery.Host) string {
	if !h.Reachable {
		return fmt.Sprintf("%s at %s: %s", h.Name, h.Addr, h.Problem)
	}
	way := "through the relay"
	if h.Addr.IsValid() {
		way = fmt.Sprintf("%.1f ms", h.Ping.Seconds()*1000)
	}
	text := fmt.Sprintf("%s at %s: %d of %d pilots, %s, %s", h.Name, h.Where(), h.Pilots, h.MaxPilots, h.Phase, way)
	for i, set := range []bool{h.Password, h.Token, h.Closed, h.Remembered} {
		if set {
			text += ", " + []string{"needs a password", "needs a token", "closed", "remembered"}[i]
		}
	}
	if why := c.mismatch(h.Room); why != "" {
		return text + ", but " + why
	}
	return text + "."
}

func (c *cli) printHost(event, text string, h discovery.Host) {
	fields := []any{"id", fmt.Sprintf("%016x", h.ID), "name", h.Name, "label", h.Label, "address", h.Addr, "addresses", h.Candidates(),
		"pilots", h.Pilots, "max_pilots", h.MaxPilots, "reachable", h.Reachable, "via", h.Via, "remembered", h.Remembered, "code", h.Code}
	if h.Reachable {
		why := c.mismatch(h.Room)
		fields = append(fields, "compatible", why == "", "mismatch", why, "phase", h.Phase.String(), "ping_ms", math.Round(h.Ping.Seconds()*1e5)/100,
			"password", h.Password, "token", h.Token, "closed", h.Closed)
	} else {
		fields = append(fields, "compatible", nil, "problem", h.Problem)
	}
	c.printer.Print(event, text, fields...)
}
