// Command darkcosmos-cli is Dark Cosmos without a window. An autopilot flies its ship.
package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session/replay"
)

// The exit codes.
const (
	exitFailed    = 1
	exitUsage     = 2
	exitRefused   = 3
	exitOutOfSync = 4
)

// cli is what every command shares.
type cli struct {
	flags options.Flags
	// options is set, from the flags, before a command runs.
	options station.Options
	printer report.Printer
	// running is false while an error can only be one of usage.
	running bool
}

// usageError is a fault in the command line that only the command itself can see.
type usageError struct{ error }

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use: "darkcosmos-cli", Short: "Dark Cosmos without a window", Version: options.Version(),
		SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			c.printer.JSON = c.flags.JSON
			c.options, err = c.flags.Resolve()
			c.running = err == nil
			return err
		},
	}
	c.flags.Register(root.PersistentFlags())
	root.AddCommand(
		c.hostCommand(),
		c.joinCommand(),
		c.discoverCommand(),
		c.doctorCommand(),
		c.probeCommand(),
		c.replayCommand(),
		c.serveCommand(),
		c.tokenCommand(),
		c.inviteCommand(),
		c.adminCommand(),
		c.auditCommand(),
		c.backupCommand(),
	)
	return root
}

func (c *cli) exitCode(err error) int {
	departure, _ := errors.AsType[*netplay.Departure](err)
	switch {
	case !c.running, is[usageError](err):
		return exitUsage
	case is[*netplay.Rejection](err), departure != nil && departure.Reason == netplay.Kicked:
		return exitRefused
	case is[*replay.Error](err), departure != nil && departure.Reason == netplay.Desynced:
		return exitOutOfSync
	}
	return exitFailed
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	// A wrong flag can stop the parser before it has come to --json.
	c := &cli{printer: report.Printer{Out: os.Stdout, JSON: slices.Contains(os.Args, "--json"), Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}}
	if err := c.root().ExecuteContext(ctx); err != nil {
		c.printer.Failure(os.Stderr, err)
		os.Exit(c.exitCode(err))
	}
}
