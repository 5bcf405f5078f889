// Package app is the game's window. Each screen is a type that builds a kit.Page from the state as it
// is now. The shell decides which one shows, and package station does all that crosses the network.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/pflag"

	"darkcosmos/internal/command/console"
	"darkcosmos/internal/command/options"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/station"
)

const exitFailed, exitUsage = 1, 2

// inBrowser has no LAN: the host or relay that served the page is the only way to others.
const inBrowser = runtime.GOOS == "js"

// canQuit is false where only the system ends an app.
const canQuit = !inBrowser && runtime.GOOS != "ios"

// launch is what the command line asks for.
type launch struct {
	flags                     options.Flags
	host, screen, tv, version bool
	port                      int
	// join is the address of --join, and link the one given as an argument.
	join, link string

	options station.Options
	// problem is a fault in the content, which the window shows.
	problem error
}

func parse(args []string, stdout, stderr io.Writer) (l launch, err error) {
	l.flags.Stderr = stderr
	set := pflag.NewFlagSet("darkcosmos", pflag.ContinueOnError)
	set.Usage = func() {
		_, _ = fmt.Fprint(stdout, "Usage: darkcosmos [flags] [darkcosmos://ADDRESS]\n\n", set.FlagUsages())
	}
	l.flags.Register(set)
	set.BoolVar(&l.host, "host", false, "host a room at once")
	set.BoolVar(&l.screen, "screen", false, "host a room at once, and take no seat in it")
	set.IntVar(&l.port, "port", 0, "UDP and TCP port to host on (default: 7777, or another if that is taken)")
	set.StringVar(&l.join, "join", "", "join the host at this `address`, marked as ready")
	set.BoolVar(&l.tv, "tv", false, "full screen, with large type and an on-screen keyboard")
	set.BoolVar(&l.version, "version", false, "print the version")
	if err := set.Parse(args); err != nil || l.version {
		return l, err
	}
	l.link = set.Arg(0)
	switch hosts := l.host || l.screen; {
	case set.NArg() > 1, hosts && l.join != "", l.link != "" && (hosts || l.join != ""):
		return l, errors.New("Give only one of --host, --join ADDRESS and darkcosmos://ADDRESS.")
	case l.port < 0 || l.port > 65535:
		return l, fmt.Errorf("--port must be from 0 to 65535, not %d.", l.port)
	}
	if runtime.GOOS == "android" {
		l.flags.DataDir = os.Getenv("FILESDIR") // the app's own folder; there is no home
	}
	l.options, err = l.flags.Resolve()
	if _, ok := errors.AsType[*options.ContentError](err); ok {
		l.problem, err = err, nil
	}
	return l, err
}

// Run opens the window with those command-line arguments, and returns the exit code once it has closed.
// A signal to end, a hang-up or a closed output closes it too, with the run saved and handed over.
func Run(args []string) int {
	terminal := console.Open()
	defer terminal.Close()
	log := slog.New(slog.NewTextHandler(terminal.Stderr, nil))
	// A wrong flag can stop the parser before it has come to --json.
	printer := &report.Printer{Out: terminal.Stdout, JSON: slices.Contains(args, "--json"), Log: log}
	l, err := parse(args, terminal.Stdout, terminal.Stderr)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err != nil:
		printer.Failure(terminal.Stderr, err)
		return exitUsage
	case l.version:
		_, _ = fmt.Fprintln(terminal.Stdout, "darkcosmos version", options.Version())
		return 0
	}
	stage, err := openStage(&l)
	if err != nil {
		printer.Failure(terminal.Stderr, err)
		return exitFailed
	}
	printer.JSON = l.flags.JSON
	terminal.Play()
	s := newShell(stage, l, printer)
	context.AfterFunc(terminal.Context, func() { s.tasks.post(stage.Platform.Quit) })
	stage.Platform.Run()
	s.shutDown()
	return either(s.goldLost.Load(), exitFailed, 0)
}
