package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"darkcosmos/internal/command/report"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

func (c *cli) replayCommand() *cobra.Command {
	cmd := group("replay", "Check or describe a recording")
	cmd.AddCommand(&cobra.Command{
		Use: "verify FILE", Short: "Play a recording and compare every checksum", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.verify(cmd.Context(), args[0]) },
	}, &cobra.Command{
		Use: "info FILE", Short: "Describe a recording", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return c.describe(args[0]) },
	})
	return cmd
}

// group is a command that only holds others. Naming none of them is wrong usage.
func group(use, short string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
		}
		return usageError{fmt.Errorf("%s needs one of these commands: %s.", use, strings.Join(names, ", "))}
	}}
}

func (c *cli) verify(ctx context.Context, path string) error {
	r, result, err := c.play(ctx, path)
	if bad, ok := errors.AsType[*replay.Error](err); ok {
		c.printer.Print("verified", "", "ticks", max(1, bad.Tick)-1, "checksum", "", "complete", false, "first_bad_tick", bad.Tick)
		return fmt.Errorf("%s does not verify: %w.", path, err)
	}
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Verified to tick %d, with checksum %s.", r.LastTick, report.Checksum(result.Checksum))
	if !r.Complete {
		text += " The recording is unfinished."
	}
	c.printer.Print("verified", text, "ticks", r.LastTick, "checksum", report.Checksum(result.Checksum), "complete", r.Complete)
	return nil
}

func (c *cli) play(ctx context.Context, path string) (*replay.Replay, *replay.Verified, error) {
	r, err := recordings.Open(path)
	if err != nil {
		return nil, nil, err
	}
	sim, err := recordings.NewGame(r.Header)
	if err != nil {
		return nil, nil, err
	}
	bar := progressbar.NewOptions(int(max(1, r.LastTick)), progressbar.OptionSetWriter(c.flags.Stderr),
		progressbar.OptionSetDescription("Verifying"), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	defer func() { _ = bar.Finish() }()
	result, err := r.Verify(sim, func(tick uint32) error {
		_ = bar.Set(int(tick)) // progress that cannot be shown is no reason to stop
		return context.Cause(ctx)
	})
	return r, result, err
}

func (c *cli) describe(path string) error {
	r, err := recordings.Open(path)
	if err != nil {
		return fmt.Errorf("Can't read %s: %w.", path, err)
	}
	names := []string{}
	for _, p := range r.Run.Start.Pilots {
		if p != nil {
			names = append(names, p.Name)
		}
	}
	state := "complete"
	if !r.Complete {
		state = "unfinished"
	}
	length := (time.Duration(r.LastTick-min(r.FirstTick, r.LastTick)) * session.Interval).Round(time.Second)
	c.printer.Print("replay", fmt.Sprintf("%s, recorded %s in room %s: ticks %d to %d (%v), %s. Seed %d, rules %d (%s), app %s.",
		strings.Join(names, ", "), r.Recorded.Format(time.DateTime), r.Room, r.FirstTick, r.LastTick, length, state, r.Run.Start.Seed, r.Rules, r.Channel, r.App),
		"room", r.Room, "names", names, "pilots", len(names), "recorded", r.Recorded.UTC().Format(time.RFC3339), "seed", r.Run.Start.Seed,
		"first_tick", r.FirstTick, "ticks", r.LastTick, "complete", r.Complete, "rules", r.Rules, "channel", r.Channel, "app", r.App)
	return nil
}
