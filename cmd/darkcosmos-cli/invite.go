package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/store"
)

func (c *cli) inviteCommand() *cobra.Command {
	var who grantee
	cmd := &cobra.Command{Use: "invite --user NAME --pilot NAME", Short: "Print a one-time code that the app trades for a token", Args: cobra.NoArgs}
	who.register(cmd, 24*time.Hour)
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error { return cmp.Or(applyEnvironment(cmd, args), who.check()) }
	return c.databaseCommand(cmd, store.Create, func(ctx context.Context, db *store.Store, _ []string) error {
		pilot, err := who.ensure(ctx, db, c.options.Log)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
		defer cancel()
		code := auth.NewCode()
		digits, _ := auth.ParseCode(code)
		if err := db.Invite(ctx, digits, pilot.ID, who.life); err != nil {
			return err
		}
		c.options.Log.Info("invite made", "user", pilot.User, "pilot", pilot.Name, "character_id", pilot.ID, "valid_for", who.life, "database", db.String())
		c.printer.Print("invite", code, "code", code, "user", pilot.User, "pilot", pilot.Name, "character_id", pilot.ID)
		return nil
	})
}
