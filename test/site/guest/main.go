// Command guest is a host's page without a browser: it joins by the same WebSocket, and its autopilot flies one run.
package main

import (
	"log/slog"
	"os"

	"github.com/spf13/pflag"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

func main() {
	printer := &report.Printer{Out: os.Stdout, JSON: true, Log: slog.Default()}
	if err := fly(printer); err != nil {
		printer.Failure(os.Stderr, err)
		os.Exit(1)
	}
}

func fly(printer *report.Printer) error {
	var flags options.Flags
	j := station.JoinOptions{GuestOptions: netplay.GuestOptions{Ready: true, OnHostLoss: netplay.TakeOverIfConfirmed}}
	flags.Register(pflag.CommandLine)
	pflag.StringVar(&j.Password, "password", "", "the room's password")
	pflag.StringVar(&j.RoomName, "room", "", "the room's name")
	pflag.Parse()
	o, err := flags.Resolve()
	if err != nil {
		return err
	}
	link, err := o.OpenedAt(pflag.Arg(0), true)
	if err == nil {
		err = j.Aim(&o, link)
	}
	if err != nil {
		return err
	}
	o.Autopilot, o.OnEvent = true, printer.Event
	node, err := station.Join(o, j)
	if err != nil {
		return err
	}
	return node.Wait()
}
