package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/server/admin"
	"darkcosmos/internal/server/store"
	"darkcosmos/session"
)

// adminCall is one run of an admin command.
type adminCall struct {
	*cli
	ctx  context.Context
	db   *store.Store
	args []string
	// server picks the servers of one name, unless it is empty.
	server, reason string
	last           int
	// id and all say which of several namesakes are meant.
	id  string
	all bool
}

func (c *cli) adminCommand() *cobra.Command {
	a := &adminCall{cli: c}
	command := func(use, short string, args cobra.PositionalArgs, mode store.Mode, run func() error) *cobra.Command {
		return c.databaseCommand(&cobra.Command{Use: use, Short: short, Args: args}, mode, func(ctx context.Context, db *store.Store, args []string) error {
			ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
			defer cancel()
			a.ctx, a.db, a.args = ctx, db, args
			return run()
		})
	}
	status := command("status", "Show the servers, their rooms and the bans", cobra.NoArgs, store.Existing, a.status)
	say := command("say TEXT", "Send a line to every room, and show it on the page", cobra.MinimumNArgs(1), store.Existing, a.say)
	kick := command("kick NAME", "Remove a user or a pilot, who may come back", cobra.ExactArgs(1), store.Existing, a.kick)
	ban := command("ban USER", "Remove a user, and keep it off every server of this database", cobra.ExactArgs(1), store.Existing, a.ban)
	chat := command("chat", "Show the latest chat", cobra.NoArgs, store.ReadOnly, a.chat)
	results := command("results", "Show the latest runs", cobra.NoArgs, store.ReadOnly, a.results)
	for _, cmd := range []*cobra.Command{status, say, kick} {
		cmd.Flags().StringVar(&a.server, "server", "", "only the server with this `name` (default: all that share the database)")
	}
	for _, cmd := range []*cobra.Command{chat, results} {
		cmd.Flags().IntVar(&a.last, "last", 50, "how many")
	}
	for _, cmd := range []*cobra.Command{kick, ban} {
		cmd.Flags().BoolVar(&a.all, "all", false, "if several have that name, all of them")
	}
	kick.Flags().StringVar(&a.id, "id", "", "if several have that name, the one with this `id`")
	ban.Flags().StringVar(&a.reason, "reason", "", "what the user is told")
	cmd := group("admin", "Look at and steer dedicated servers, through their database")
	cmd.AddCommand(status, say, kick, ban, chat, results,
		command("unban USER", "Lift a ban", cobra.ExactArgs(1), store.Existing, a.unban),
		command("pilots", "Show the stored pilots and their gold", cobra.NoArgs, store.ReadOnly, a.pilots))
	return cmd
}

var errNoServer = errors.New("No server is running on this database.")

// send adds up the answers. Its error is errNoServer if there was nobody to ask.
func (a *adminCall) send(kind, argument string) (replies []admin.Reply, reached int, err error) {
	if replies, err = admin.Send(a.ctx, a.db, a.server, kind, argument); err != nil {
		return nil, 0, fmt.Errorf("The database %s did not take the command: %w.", a.db, err)
	}
	if len(replies) == 0 && a.server != "" {
		return nil, 0, fmt.Errorf("No server named %q has used this database.", a.server)
	}
	if !slices.ContainsFunc(replies, admin.Reply.Alive) {
		err = errNoServer
	}
	for _, r := range replies {
		switch {
		case !r.Alive():
		case r.Answer == nil:
			err = errors.Join(err, fmt.Errorf("The server %s did not answer within %v.", r.Name, store.CommandLife))
		case r.Answer.Error != "":
			err = errors.Join(err, fmt.Errorf("%s says: %s", r.Name, r.Answer.Error))
		default:
			reached += r.Answer.Reached
		}
	}
	return replies, reached, err
}

func (a *adminCall) status() error {
	replies, _, sendErr := a.send(admin.Status, "")
	for _, r := range replies {
		a.printServer(r)
	}
	bans, err := a.db.Bans(a.ctx)
	for _, name := range slices.Sorted(maps.Keys(bans)) {
		a.printer.Print("ban", fmt.Sprintf("Banned: %s %s", name, bans[name]), "user", name, "reason", bans[name])
	}
	return cmp.Or(sendErr, err)
}

func (a *adminCall) printServer(r admin.Reply) {
	fields := []any{"name", r.Name, "address", r.Address, "running", r.Answer != nil, "heartbeat_age_s", r.Age.Seconds()}
	if r.Answer == nil {
		state := "not answering"
		if r.Stopped {
			state = "stopped"
		}
		a.printer.Print("server", fmt.Sprintf("%s: %s; its last heartbeat was %v ago.", r.Name, state, r.Age), fields...)
		return
	}
	s := r.Answer
	text := fmt.Sprintf("%s at %s: players %d, kept seats %d, free places %d, rooms %d, writes queued %d.", r.Name,
		cmp.Or(r.Address, "no address"), s.Players, s.KeptSeats, max(0, s.MaxPlayers-s.Players-s.KeptSeats), len(s.Rooms), s.WritesQueued)
	a.printer.Print("server", text, append(fields, "players", s.Players, "kept_seats", s.KeptSeats, "max_players", s.MaxPlayers,
		"writes_queued", s.WritesQueued, "rooms", s.Rooms, "people", s.People)...)
	if a.printer.JSON {
		return
	}
	for _, room := range r.Answer.Rooms {
		var pilots []string
		for _, p := range room.Pilots {
			if p.User != "" {
				p.Name += " of " + p.User
			}
			pilots = append(pilots, fmt.Sprintf("%s (%s, %.0f ms)", p.Name, p.State, p.PingMS))
		}
		for _, p := range s.People {
			if p.Room == room.Name && p.State == "watching" {
				pilots = append(pilots, nameOf(p)+" (watching)")
			}
		}
		a.printer.Print("", fmt.Sprintf("- %s, %s: %s", room.Name, room.Phase, cmp.Or(strings.Join(pilots, ", "), "nobody")))
	}
}

func (a *adminCall) say() error {
	text := plaintext.Clean(strings.Join(a.args, " "))
	if length := utf8.RuneCountInString(text); length == 0 || length > plaintext.MaxChat {
		return usageError{fmt.Errorf("The line has %d characters, and must have 1 to %d.", length, plaintext.MaxChat)}
	}
	replies, reached, err := a.send(admin.Say, text)
	banner := slices.ContainsFunc(replies, func(r admin.Reply) bool { return r.Answer != nil && r.Answer.Banner })
	said := fmt.Sprintf("Players reached: %d.", reached)
	switch {
	case err != nil:
		return err
	case banner:
		said += " The page shows it."
	case reached == 0:
		return errors.New("Nobody has heard that: no one is playing, and without --http there is no page to show it.")
	}
	a.printer.Print("said", said, "reached", reached, "banner", banner)
	return nil
}

// sayIfNone words an empty list. In JSON that goes to the log, so that each line is still one item.
func (a *adminCall) sayIfNone(items int, err error, what string) error {
	switch text := fmt.Sprintf("%s stored in %s.", what, a.db); {
	case items > 0 || err != nil:
	case a.printer.JSON:
		a.options.Log.Info(text)
	default:
		a.printer.Print("", text)
	}
	return err
}

func (a *adminCall) pilots() error {
	pilots, err := a.db.Pilots(a.ctx)
	for _, p := range pilots {
		a.printer.Print("pilot", fmt.Sprintf("%s of %s (character_id %d): %d gold, flies a %s.", p.Name, p.User, p.ID, p.Profile.Gold, p.Profile.Hull),
			"user", p.User, "pilot", p.Name, "character_id", p.ID, "gold", p.Profile.Gold, "hull", p.Profile.Hull, "bought", p.Profile.Bought)
	}
	return a.sayIfNone(len(pilots), err, "No pilots are")
}

func (a *adminCall) chat() error {
	if err := checkRange("--last", a.last, 1, math.MaxInt32); err != nil {
		return err
	}
	lines, err := a.db.Chat(a.ctx, a.last)
	for _, l := range lines {
		a.printer.Print("chat", fmt.Sprintf("%s [%s] %s: %s", l.At.Format(time.DateTime), l.Room, l.From, l.Text), "at", l.At, "room", l.Room, "from", l.From, "text", l.Text)
	}
	return a.sayIfNone(len(lines), err, "No chat is")
}

func (a *adminCall) results() error {
	if err := checkRange("--last", a.last, 1, math.MaxInt32); err != nil {
		return err
	}
	results, err := a.db.Results(a.ctx, a.last)
	for _, r := range results {
		var names []string
		for _, p := range r.Pilots {
			if p.Gold != nil {
				p.Name += fmt.Sprintf(" (%d gold)", *p.Gold)
			}
			names = append(names, p.Name)
		}
		length := time.Duration(r.Ticks/session.TickRate) * time.Second
		a.printer.Print("result", fmt.Sprintf("%s [%s] %s after %v with %d gold: %s", r.Ended.Format(time.DateTime), r.Room, r.Outcome, length, r.Gold, strings.Join(names, ", ")),
			"at", r.Ended, "room", r.Room, "reason", r.Outcome, "tick", r.Ticks, "gold", r.Gold, "pilots", r.Pilots)
	}
	return a.sayIfNone(len(results), err, "No results are")
}
