package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func (c *cli) hostCommand() *cobra.Command {
	var (
		h      = station.HostOptions{OnHostLoss: netplay.TakeOverOnLoss}
		f      flight
		seed   uint64
		resume string
	)
	cmd := &cobra.Command{Use: "host", Short: "Host a room and fly one run", Args: cobra.NoArgs}
	set := cmd.Flags()
	set.IntVar(&h.Port, "port", 0, "UDP and TCP port (default: 7777, or another if that is taken)")
	set.Uint64Var(&seed, "seed", 0, "the run's seed (default: random)")
	set.IntVar(&h.StartWith, "pilots", 2, "start when this many seats are ready, the host's included")
	set.IntVar(&f.localPilots, "local-pilots", 1, "pilots on this device, 0 to 4; with 0 it is only a screen")
	set.Uint32Var(&h.Ticks, "ticks", 0, "end the run at this tick")
	set.StringVar(&h.Password, "password", "", "make newcomers give this password")
	set.StringVar(&resume, "resume", "", "go on from the saved run in this `file`")
	options.RegisterDifficulty(set, &h.Flags)
	f.register(set)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		err = cmp.Or(
			checkRange("--port", h.Port, 0, math.MaxUint16), checkRange("--pilots", h.StartWith, 1, session.Seats),
			checkRange("--local-pilots", f.localPilots, 0, session.Seats),
		)
		if err != nil {
			return err
		}
		h.Screen = f.localPilots == 0
		if c.options.Listed && !c.options.Relay.IsSet() {
			return usageError{errors.New("--relay-list needs a relay. Name one with --relay.")}
		}
		if set.Changed("seed") {
			h.Seed = &seed
		}
		if resume != "" && set.Changed("difficulty") {
			return usageError{errors.New("A saved run keeps its difficulty. Leave out --difficulty or --resume.")}
		}
		if resume != "" {
			if h.Resume, err = saves.Read(resume); err != nil {
				return usageError{err}
			}
		}
		return c.fly(cmd.Context(), f, func(o station.Options) (*station.Station, error) { return station.Host(o, h) })
	}
	return cmd
}

func checkRange(flag string, value, low, high int) error {
	if value < low || value > high {
		return usageError{fmt.Errorf("%s must be from %d to %d, not %d.", flag, low, high, value)}
	}
	return nil
}
