package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/server"
	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/store"
)

// grantee holds the flags that token issue and invite share.
type grantee struct {
	user, pilot string
	life        time.Duration
}

func (g *grantee) register(cmd *cobra.Command, life time.Duration) {
	cmd.Flags().StringVar(&g.user, "user", "", "the user's `name`; made on first use")
	cmd.Flags().StringVar(&g.pilot, "pilot", "", "the `name` of that user's pilot; made on first use")
	cmd.Flags().DurationVar(&g.life, "valid-for", life, "how long it can be used")
}

func (g *grantee) check() error {
	if g.life < time.Second {
		return usageError{fmt.Errorf("--valid-for must be a second or more, not %v.", g.life)}
	}
	return cmp.Or(cleanName("--user", &g.user), cleanName("--pilot", &g.pilot))
}

func (g *grantee) ensure(ctx context.Context, db *store.Store, log *slog.Logger) (store.Pilot, error) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	if servers, err := db.Servers(ctx); err == nil && len(servers) == 0 {
		log.Warn("no server has used this database yet; if one runs, give the same --db or --data-dir as it has", "database", db.String())
	}
	bans, _ := db.Bans(ctx) // EnsurePilot meets the same failures
	if _, banned := bans[store.Fold(g.user)]; banned {
		log.Warn(`this user is banned, and gets in only after "admin unban"`, "user", g.user)
	}
	return db.EnsurePilot(ctx, g.user, g.pilot)
}

func cleanName(what string, name *string) error {
	*name = norm.NFC.String(plaintext.Clean(*name))
	if length := utf8.RuneCountInString(*name); length == 0 || length > plaintext.MaxName {
		return usageError{fmt.Errorf("%s needs a name of 1 to %d characters.", what, plaintext.MaxName)}
	}
	return nil
}

func (c *cli) tokenCommand() *cobra.Command {
	var (
		who    grantee
		signIn server.SignIn
		keys   *auth.Keys
	)
	issue := &cobra.Command{Use: "issue --user NAME --pilot NAME", Short: "Print a token with which a pilot signs in", Args: cobra.NoArgs}
	who.register(issue, 30*24*time.Hour)
	signIn.Register(issue.Flags())
	issue.PreRunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := cmp.Or(applyEnvironment(cmd, args), who.check()); err != nil {
			return err
		}
		if keys, err = signIn.Keys(); keys == nil {
			return usageError{cmp.Or(err, errors.New("JWT_SECRET is not set. Set it to the server's secret."))}
		}
		return nil
	}
	c.databaseCommand(issue, store.Create, func(ctx context.Context, db *store.Store, _ []string) error {
		pilot, err := who.ensure(ctx, db, c.options.Log)
		if err != nil {
			return err
		}
		token := keys.Issue(auth.Claim{User: pilot.User, Pilot: pilot.ID}, time.Now(), who.life)
		c.options.Log.Info("token issued", "user", pilot.User, "pilot", pilot.Name, "character_id", pilot.ID, "secret_fingerprint", keys.Fingerprint(), "database", db.String())
		c.printer.Print("token", token, "token", token, "user", pilot.User, "pilot", pilot.Name, "character_id", pilot.ID)
		return nil
	})
	cmd := group("token", "Make sign-in tokens for a dedicated server")
	cmd.AddCommand(issue)
	return cmd
}
