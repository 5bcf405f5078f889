package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"darkcosmos/internal/server"
	"darkcosmos/internal/server/audit"
	"darkcosmos/internal/server/store"
)

func (c *cli) auditCommand() *cobra.Command {
	var database server.Database
	var spawn server.DefaultSpawn
	cmd := &cobra.Command{Use: "audit", Short: "Say where each spawn point and saved pilot would really put a ship", Args: cobra.NoArgs, PreRunE: applyEnvironment}
	database.Register(cmd.Flags())
	spawn.Register(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		content, err := spawn.Apply(c.options.Content)
		if err != nil {
			return usageError{err}
		}
		arenas := audit.Arenas(content)
		found := c.printAudit(arenas)
		saved, err := c.auditSaved(cmd.Context(), &database)
		found += c.printAudit(saved)
		if err == nil {
			c.printer.Print("audited", fmt.Sprintf("Spawn points: %d. Saved pilots: %d. With findings: %d.", len(arenas), len(saved), found),
				"spawns", len(arenas), "pilots", len(saved), "with_findings", found)
		}
		return err
	}
	return cmd
}

func (c *cli) auditSaved(ctx context.Context, database *server.Database) ([]audit.Entry, error) {
	db, err := c.openDatabase(ctx, database, store.ReadOnly)
	if errors.Is(err, store.ErrNoDatabase) {
		c.options.Log.Info("no pilots are saved", "because", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	entries, unreadable, err := audit.Saved(ctx, db)
	return entries, errors.Join(append(unreadable, err)...)
}

// printAudit returns how many entries have findings.
func (c *cli) printAudit(entries []audit.Entry) (found int) {
	for _, e := range entries {
		fields := []any{"spawn", e.Spawn}
		if e.Spawn == 0 {
			fields = []any{"room", e.Room, "pilot", e.Pilot}
		}
		c.printer.Print("audit", e.String(), append(fields,
			"arena", e.Arena, "wanted", e.Wanted, "at", e.At, "distance", e.Distance, "findings", e.Findings, "remaining", e.Remaining)...)
		if len(e.Findings)+len(e.Remaining) > 0 {
			found++
		}
	}
	return found
}
