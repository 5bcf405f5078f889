package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

// flight holds the flags that host and join share.
type flight struct {
	record, save string
	linkEvery    time.Duration
	giveShips    bool
	localPilots  int
}

func (f *flight) register(set *pflag.FlagSet) {
	set.StringVar(&f.record, "record", "", "write the replay to this `file` instead of the data folder")
	set.StringVar(&f.save, "save", "", "when asked to end, save the run to this `file` before leaving")
	set.BoolVar(&f.giveShips, "give-ships", false, "as the host, agree when a pilot asks for a waiting ship from another device")
	set.DurationVar(&f.linkEvery, "link-every", 0, "print the link's figures this often during the run")
}

// fly opens a node with the autopilot, and leaves after one run or on a signal.
func (c *cli) fly(ctx context.Context, f flight, open func(station.Options) (*station.Station, error)) error {
	if err := c.checkOutputs(f.record, f.save); err != nil {
		return err
	}
	c.console.Play()
	var result station.Ended
	ended := make(chan struct{})
	o := c.options
	o.Autopilot, o.GiveShips, o.Record = true, f.giveShips, f.record
	o.MorePilots = max(0, f.localPilots-1)
	o.OnEvent = func(event station.Event) {
		// After the run everyone leaves, which is no news.
		if _, left := event.(netplay.PilotLeft); !left || result.Reason == "" {
			c.printer.Event(event)
		}
		if e, ok := event.(station.Ended); ok && result.Reason == "" {
			result = e
			close(ended)
		}
	}
	node, err := open(o)
	if err != nil {
		return err
	}
	if f.linkEvery > 0 {
		go c.watchLink(node, f.linkEvery)
	}
	select {
	case <-ctx.Done():
		if f.save != "" {
			_, err = node.Save(f.save)
		}
		node.Leave(true)
		lost := node.LostGold()
		if lost != nil && err != nil {
			return fmt.Errorf("%w %w", err, lost)
		}
		return cmp.Or(lost, err)
	case <-ended:
		node.Leave(false)
	case <-node.Done():
	}
	err = node.Wait()
	if lost := node.LostGold(); lost != nil {
		return lost
	}
	// Once the run is played out it does not matter who closed the room first.
	if result.Reason == netplay.Finished || result.Reason == netplay.GameOver {
		return nil
	}
	return cmp.Or(err, errors.New("The run ended while this device was away."))
}
