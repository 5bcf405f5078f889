// Command darkcosmos-cli is Dark Cosmos without a window. An autopilot flies its ship.
package main

import (
	"errors"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"darkcosmos/internal/command/console"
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

	console *console.Console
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
	case errors.Is(err, console.ErrInterrupted):
		return exitFailed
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
	terminal := console.Open()
	c := &cli{console: terminal, flags: options.Flags{Stderr: terminal.Stderr}}
	// A wrong flag can stop the parser before it has come to --json.
	c.printer = report.Printer{
		Out: terminal.Stdout, JSON: slices.Contains(os.Args, "--json"),
		Log: slog.New(slog.NewTextHandler(terminal.Stderr, nil)),
	}
	root := c.root()
	root.SetOut(terminal.Stdout)
	root.SetErr(terminal.Stderr)
	code := 0
	if err := terminal.Run(root.ExecuteContext); err != nil {
		c.printer.Failure(terminal.Stderr, err)
		code = c.exitCode(err)
	}
	terminal.Close()
	os.Exit(code)
}
