package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/internal/version"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// A probe prints a checksum every probePrintEvery ticks, and records one as often as a host does.
const probePrintEvery, probeCheckEvery = 600, 30

func (c *cli) probeCommand() *cobra.Command {
	var (
		run    session.Run
		pilots int
		record string
		play   bool
		flags  game.Flags
	)
	cmd := &cobra.Command{Use: "probe", Short: "Print the checksums of a scripted offline run, to compare devices", Args: cobra.NoArgs}
	set := cmd.Flags()
	set.Uint64Var(&run.Start.Seed, "seed", 1234, "the run's seed")
	set.Uint32Var(&run.Limit, "ticks", 3600, "end the run at this tick; 0 goes on until the boss falls")
	set.IntVar(&pilots, "pilots", session.Seats, "the number of autopilots")
	set.StringVar(&record, "record", "", "write a replay to this `file`")
	set.BoolVar(&play, "play", false, "fly a run that can be lost, with nothing bought, to its end")
	options.RegisterDifficulty(set, &flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmp.Or(checkRange("--pilots", pilots, 1, session.Seats), c.checkOutputs(record, "")); err != nil {
			return err
		}
		newScript := game.NewScript
		if play {
			newScript = game.NewPlay
		}
		if play && !set.Changed("ticks") {
			run.Limit = 0
		}
		script, err := newScript(c.options.Content, run.Start.Seed, pilots, flags.Difficulty())
		if err != nil {
			return err
		}
		run.Start = script.Start
		if record == "" {
			c.probe(cmd.Context(), script, run.Limit, func(session.Row) {})
			return nil
		}
		if err := c.recordProbe(cmd.Context(), script, run, record); err != nil {
			return fmt.Errorf("Can't record the probe: %w.", err)
		}
		return nil
	}
	return cmd
}

// recordProbe waits for the disk, unlike a live run, since a probe would outrun any queue.
func (c *cli) recordProbe(ctx context.Context, script *game.Script, run session.Run, path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := replay.NewWriter(f, replay.Header{
		Rules: game.RulesVersion, Channel: game.Channel, App: version.App, Recorded: time.Now(),
		Room: "Probe", Seat: session.NoSeat, Run: run, Content: c.options.Content.Encode(),
	})
	c.probe(ctx, script, run.Limit, w.Row)
	return errors.Join(w.Finish(), f.Close())
}

func (c *cli) probe(ctx context.Context, script *game.Script, limit uint32, record func(session.Row)) {
	var (
		row   session.Row
		state []byte
		tick  uint32
	)
	for row.End == session.Running {
		switch {
		case limit > 0 && tick >= limit:
			row = session.Row{Number: row.Number + 1, End: session.Finished}
		case ctx.Err() != nil:
			row = session.Row{Number: row.Number + 1, End: session.Stopped}
		default:
			row = *script.Next()
		}
		tick = script.Sim.Status().Tick
		if row.Checked = row.End != session.Running || row.Ticks() && tick%probeCheckEvery == 0; row.Checked {
			state = script.Sim.AppendState(state[:0])
			row.Checksum = session.Checksum(state)
		}
		if row.Ticks() && tick%probePrintEvery == 0 {
			sum := report.Checksum(row.Checksum)
			c.printer.Print("checkpoint", fmt.Sprint(tick, " ", sum), "tick", tick, "checksum", sum)
		}
		record(row)
	}
	ended := station.Ended{LevelUps: script.Sim.LevelUps()}
	ended.Reason, ended.Tick, ended.Checksum = netplay.Finished, tick, row.Checksum
	text := fmt.Sprintf("Ended at tick %d, with checksum %s.", tick, report.Checksum(row.Checksum))
	switch row.End {
	case session.Stopped:
		ended.Reason = netplay.Left
	case session.GameOver:
		ended.Reason, text = netplay.GameOver, text+" The run was lost."
	}
	if c.printer.JSON {
		c.printer.Event(ended)
	} else {
		c.printer.Print("ended", text)
	}
}
