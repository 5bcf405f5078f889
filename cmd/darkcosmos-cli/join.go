package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// findTimeout allows for a host that is started at the same moment.
const findTimeout = 5 * time.Second

// namesakeWait lets a second host of the same name answer too.
const namesakeWait = 150 * time.Millisecond

var hostLossChoices = map[string]netplay.HostLoss{
	"end": netplay.EndOnLoss, "retry": netplay.RetryOnLoss, "take-over": netplay.TakeOverOnLoss,
}

func (c *cli) joinCommand() *cobra.Command {
	var (
		j                      = station.JoinOptions{GuestOptions: netplay.GuestOptions{Ready: true, Unattended: true}}
		f                      flight
		find, code, onHostLoss string
		nudgeAt                []uint
	)
	cmd := &cobra.Command{Use: "join [ADDRESS | CODE | LINK]", Short: "Join a room and fly one run"}
	set := cmd.Flags()
	set.StringVar(&find, "find", "", "join the host with this `name`")
	set.StringVar(&code, "code", "", "join the room with this `code`, through --relay")
	set.BoolVar(&j.AdoptContent, "adopt", false, "take the host's content for this room")
	set.StringVar(&j.Password, "password", "", "the room's password")
	set.StringVar(&j.Token, "token", "", "sign-in token or invite code for a dedicated server; remembered for that server")
	set.StringVar(&j.Open, "open", "", "open a room with this `name` on a dedicated server, locked by --password if given")
	set.StringVar(&j.RoomName, "room", "", "join the room with this `name` at the address")
	set.IntVar(&f.localPilots, "local-pilots", 1, "pilots on this device, 1 to 4, who are admitted together or not at all")
	set.BoolVar(&j.Spectate, "spectate", false, "watch without a seat")
	set.BoolVar(&j.Rejoin, "rejoin", false, "reclaim the last seat; with no address, at the last host")
	set.StringVar(&j.Claim, "claim", "", "ask the host for the parked or saved ship of the pilot with this `name` (default: --name)")
	set.StringVar(&onHostLoss, "on-host-loss", "end", "end, retry or take-over")
	set.UintSliceVar(&nudgeAt, "nudge-at", nil, "corrupt one local value at this `tick`, to prove that detection works (repeatable)")
	f.register(set)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var ok bool
		if j.OnHostLoss, ok = hostLossChoices[onHostLoss]; !ok {
			return usageError{fmt.Errorf("--on-host-loss takes end, retry or take-over, not %q.", onHostLoss)}
		}
		if err := checkRange("--local-pilots", f.localPilots, 1, session.Seats); err != nil {
			return err
		}
		if j.Spectate && set.Changed("local-pilots") {
			return usageError{errors.New("--spectate takes no seat, so it cannot be combined with --local-pilots.")}
		}
		if j.Open != "" && (j.RoomName != "" || j.Rejoin) {
			return usageError{errors.New("--open makes a new room, so it cannot be combined with --room or --rejoin.")}
		}
		j.Claim = cmp.Or(plaintext.Clip(j.Claim, plaintext.MaxName), c.options.Name)
		if err := c.aim(cmd.Context(), &j, args, find, code); err != nil || cmd.Context().Err() != nil {
			return err
		}
		return c.fly(cmd.Context(), f, func(o station.Options) (*station.Station, error) {
			o.NudgeAt = slices.Sorted(slices.Values(nudgeAt))
			return station.Join(o, j)
		})
	}
	return cmd
}

// aim says which host to join.
func (c *cli) aim(ctx context.Context, j *station.JoinOptions, args []string, find, code string) error {
	if code != "" && len(args) == 0 && find == "" {
		if err := j.AimCode(&c.options, code); err != nil {
			return usageError{err}
		}
		return nil
	}
	if len(args) == 0 && find == "" && j.Rejoin {
		hosts, err := known.List(c.options.DataDir)
		if len(hosts) == 0 {
			return usageError{cmp.Or(err, errors.New("This device has not joined a host before. Give an address, or --find NAME."))}
		}
		args = []string{hosts[0].Address}
	}
	switch {
	case code != "", (len(args) == 0) == (find == ""):
		return usageError{errors.New("Give either an address, --find NAME or --code CODE.")}
	case find != "":
		host, err := c.find(ctx, find)
		j.AimHost(host)
		return err
	}
	// The shell splits an address that was typed with spaces.
	if err := j.Aim(&c.options, strings.Join(args, " ")); err != nil {
		return usageError{err}
	}
	if j.Address != (discovery.Address{}) {
		c.options.Log.Info("connecting", "address", j.Address.String())
	}
	return nil
}

func (c *cli) find(ctx context.Context, name string) (discovery.Host, error) {
	browser, err := c.browse()
	if err != nil {
		return discovery.Host{}, err
	}
	defer browser.Close()
	for timeout := time.After(findTimeout); ; {
		var seen []string
		var problem string
		for _, h := range browser.Hosts() {
			switch seen = append(seen, fmt.Sprintf("%q", h.Label)); {
			case !sameName(h.Name, name) && !sameName(h.Label, name):
			case h.Reachable:
				time.Sleep(namesakeWait)
				return h, checkNamesakes(browser.Hosts(), name)
			default:
				problem = h.Problem
			}
		}
		select {
		case <-browser.Changed():
		case <-ctx.Done():
			return discovery.Host{}, nil
		case <-timeout:
			hint := `Type its address instead, or run "darkcosmos-cli doctor". ` + c.whyNothingIsHeard()
			if len(seen) > 0 {
				hint = "These were: " + strings.Join(seen[:min(len(seen), 10)], ", ") + "."
			}
			missing := fmt.Sprintf("No host named %q was found within %v. %s", name, findTimeout, strings.TrimSpace(hint))
			return discovery.Host{}, errors.New(cmp.Or(problem, missing))
		}
	}
}

// whyNothingIsHeard is the likeliest cause of an empty list, other than that nobody hosts.
func (c *cli) whyNothingIsHeard() string {
	links, _ := netif.Links(c.options.Discovery.Interfaces) // without them there is nothing to add
	if _, connected := netif.First(links, netif.LAN); !connected {
		return ""
	}
	return cmp.Or(netif.SuspectVPN(links), netif.Isolation)
}

// checkNamesakes refuses to guess between hosts of one name. Rooms on one port are one host.
func checkNamesakes(hosts []discovery.Host, name string) error {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h discovery.Host) bool { return !h.Reachable || !sameName(h.Name, name) })
	if !slices.ContainsFunc(hosts, func(h discovery.Host) bool { return h.Where() != hosts[0].Where() }) {
		return nil
	}
	var addresses []string
	for _, h := range hosts[:min(len(hosts), 10)] {
		addresses = append(addresses, h.Where())
	}
	return fmt.Errorf("Several hosts are named %q: %s. Join one by its address.", name, strings.Join(addresses, ", "))
}

// sameName forgives letter case, outer spaces, composed accents and a typed apostrophe for a curly one.
func sameName(a, b string) bool {
	plain := func(s string) string { return strings.ReplaceAll(norm.NFKC.String(strings.TrimSpace(s)), "’", "'") }
	return strings.EqualFold(plain(a), plain(b))
}
