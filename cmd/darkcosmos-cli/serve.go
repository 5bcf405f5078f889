package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/server"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
)

func (c *cli) serveCommand() *cobra.Command {
	var settings server.Settings
	var seed uint64
	cmd := &cobra.Command{
		Use: "serve", Short: "Host many rooms, with nobody at this machine", Args: cobra.NoArgs, PreRunE: applyEnvironment,
		Long: "Host many rooms, with nobody at this machine.\n\nA flag wins over the environment variable in its brackets. --name is GAMESERVER_NAME, and \"main\" by default.",
	}
	settings.Register(cmd.Flags())
	cmd.Flags().Uint64Var(&seed, "seed", 0, "every run's seed (default: random)")
	options.RegisterDifficulty(cmd.Flags(), &settings.Flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if cmd.Flags().Changed("seed") {
			settings.Seed = &seed
		}
		o := c.options
		if o.Relay.IsSet() {
			o.Log.Warn("a dedicated server does not use --relay; pilots join it by its address")
		}
		if o.Name = "main"; strings.TrimSpace(c.flags.Name) != "" {
			if o.Name, err = options.CheckName(c.flags.Name); err != nil {
				return usageError{err}
			}
		}
		c.console.Play()
		output := server.Output{Log: c.flags.Stderr, Listening: c.printListening, Event: c.printRoomEvent}
		err = server.Run(cmd.Context(), settings, o, output)
		if is[server.SettingsError](err) {
			return usageError{err}
		}
		return err
	}
	return cmd
}

func applyEnvironment(cmd *cobra.Command, _ []string) error {
	if err := server.ApplyEnvironment(cmd.Flags(), os.LookupEnv); err != nil {
		return usageError{err}
	}
	return nil
}

func (c *cli) printListening(addresses []string, port int, page station.Page) {
	text := fmt.Sprintf("Serving on port %d, but this machine has no network yet.", port)
	if len(addresses) > 0 {
		text = "Serving at " + strings.Join(addresses, ", or ")
	}
	c.printer.Listening(text, addresses, port, page)
}

// printRoomEvent serves scripts. People have the log.
func (c *cli) printRoomEvent(room string, e station.Event) {
	if c.printer.JSON {
		printer := report.Printer{Out: c.printer.Out, JSON: true, Log: c.printer.Log, Also: []any{"room", room}}
		printer.Event(e)
	}
}

// databaseTimeout keeps a command from hanging on a database that is frozen.
const databaseTimeout = 15 * time.Second

// databaseCommand gives a command the --db flag, and runs it with the database open and of this
// version's format. Only store.Create makes or migrates one.
func (c *cli) databaseCommand(cmd *cobra.Command, mode store.Mode, run func(ctx context.Context, db *store.Store, args []string) error) *cobra.Command {
	var database server.Database
	database.Register(cmd.Flags())
	if cmd.PreRunE == nil {
		cmd.PreRunE = applyEnvironment
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := c.openDatabase(cmd.Context(), &database, mode)
		if errors.Is(err, store.ErrNoDatabase) {
			return fmt.Errorf("No server has run here: %w. Give the same --db or --data-dir as the server has.", err)
		} else if err != nil {
			return err
		}
		defer db.Close()
		return run(cmd.Context(), db, args)
	}
	return cmd
}

func (c *cli) openDatabase(ctx context.Context, database *server.Database, mode store.Mode) (*store.Store, error) {
	db, err := database.Open(c.options.DataDir, mode)
	if errors.Is(err, store.ErrNoDatabase) {
		return nil, err
	} else if err != nil {
		return nil, usageError{err}
	}
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	prepare := db.Check
	if mode == store.Create {
		prepare = db.Migrate
	}
	if err := prepare(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}
