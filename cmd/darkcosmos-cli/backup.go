package main

import (
	"context"

	"github.com/spf13/cobra"

	"darkcosmos/internal/server/store"
)

func (c *cli) backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup FILE", Short: "Copy a server's database to a new SQLite file, also while it runs", Args: cobra.ExactArgs(1)}
	return c.databaseCommand(cmd, store.ReadOnly, func(ctx context.Context, db *store.Store, args []string) error {
		if err := checkFolder("backup", args[0]); err != nil {
			return err
		}
		warn := func(table string) {
			c.options.Log.Warn("a table is damaged, so the copy has only those of its rows that can be read", "table", table)
		}
		if err := db.Backup(ctx, args[0], warn); err != nil {
			return err
		}
		c.printer.Print("backup", "Copied "+db.String()+" to "+args[0], "file", args[0])
		return nil
	})
}
