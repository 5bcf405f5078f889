package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/server/admin"
	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
)

func (a *adminCall) user() (string, error) {
	user := a.args[0]
	err := cleanName("The command", &user)
	return user, err
}

func nameOf(p rooms.Person) string {
	name := strings.Join(p.Names, " and ")
	if p.User != "" {
		name += " of " + p.User
	}
	return name
}

// peopleNamed returns those who are signed in as that user, and those with a pilot of that name.
func peopleNamed(replies []admin.Reply, name string) (asUser, asPilot []rooms.Person) {
	same := func(other string) bool { return store.Fold(other) == store.Fold(name) }
	for _, r := range replies {
		if r.Answer == nil {
			continue
		}
		for _, p := range r.Answer.People {
			if same(p.User) {
				asUser = append(asUser, p)
			} else if slices.ContainsFunc(p.Names, same) {
				asPilot = append(asPilot, p)
			}
		}
	}
	return asUser, asPilot
}

// askWhich lists namesakes, each with the flag that picks it.
func askWhich(name string, people []rooms.Person, advice string) error {
	var lines []string
	for _, p := range people {
		lines = append(lines, fmt.Sprintf("--id %s for %s, %s in %s", p.ID, nameOf(p), p.State, p.Room))
	}
	return fmt.Errorf("%d players are named %q, so nobody was removed. %s: %s.", len(people), name, advice, strings.Join(lines, "; "))
}

func (a *adminCall) kick() error {
	name, err := a.user()
	if err != nil {
		return err
	}
	replies, _, statusErr := a.send(admin.Status, "")
	people, asPilot := peopleNamed(replies, name)
	switch {
	case a.id != "":
		people = slices.DeleteFunc(append(people, asPilot...), func(p rooms.Person) bool { return p.ID != a.id })
		if len(people) == 0 {
			return cmp.Or(statusErr, fmt.Errorf("Nobody named %q has the id %.20q. Leave out --id to list them.", name, a.id))
		}
	case len(people) > 0:
	case len(asPilot) > 1 && !a.all:
		return askWhich(name, asPilot, "Repeat the command with --all, or with one of these")
	case len(asPilot) == 0 && statusErr != nil:
		return statusErr
	default:
		people = asPilot
	}
	var ids, removed []string
	for _, p := range people {
		ids, removed = append(ids, p.ID), append(removed, nameOf(p)+" from "+p.Room)
	}
	kind, argument := admin.Remove, strings.Join(ids, " ")
	if len(people) == 0 {
		kind, argument, removed = admin.Kick, name, []string{name} // a server of release 1.0.0 lists nobody
	}
	_, reached, err := a.send(kind, argument)
	if reached == 0 {
		return cmp.Or(err, fmt.Errorf("No user named %q is playing. \"admin status\" lists those who are.", name))
	}
	a.printer.Print("kicked", "Removed "+strings.Join(removed, ", ")+".", "user", name, "reached", reached)
	return err
}

// checkBan refuses a ban that would miss the one who is meant, or hit more than that one.
func (a *adminCall) checkBan(name string) error {
	pilots, err := a.db.Pilots(a.ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pilots, func(p store.Pilot) bool { return store.Fold(p.User) == store.Fold(name) }) {
		return nil
	}
	replies, _, _ := a.send(admin.Status, "") // a ban is also for servers that do not answer
	answers := func(signIn bool) bool {
		return slices.ContainsFunc(replies, func(r admin.Reply) bool { return r.Answer != nil && r.Answer.SignIn == signIn })
	}
	users := usersOf(pilots, name)
	_, playing := peopleNamed(replies, name)
	for _, p := range playing {
		if p.User != "" && !slices.Contains(users, p.User) {
			users = append(users, p.User) // it has brought a guest of that name
		}
	}
	signedIn := func(p rooms.Person) bool { return p.User != "" }
	switch unsigned := slices.DeleteFunc(slices.Clone(playing), signedIn); {
	case len(unsigned) > 1 && !a.all:
		return askWhich(name, unsigned, `A ban is on the name. Repeat it with --all, or use "admin kick" with one of these`)
	case len(unsigned) > 0:
	case len(users) > 0 && (len(playing) > 0 || !answers(false)):
		return fmt.Errorf("Nobody was banned: %s is a pilot, and a ban is on its user. Use %s.", name, commandsFor("ban", users))
	case answers(true) && !answers(false):
		return fmt.Errorf("Nobody was banned: there is no user named %q. \"admin pilots\" lists them.", name)
	case len(pilots) > 0:
		a.options.Log.Warn(`no stored user has that name; "admin pilots" lists each pilot's user`, "user", name)
	}
	return nil
}

// usersOf returns the users that have a pilot of that name.
func usersOf(pilots []store.Pilot, name string) (users []string) {
	for _, p := range pilots {
		if store.Fold(p.Name) == store.Fold(name) {
			users = append(users, p.User)
		}
	}
	return slices.Compact(users)
}

func commandsFor(command string, users []string) string {
	return `"admin ` + command + " " + strings.Join(users, `" or "admin `+command+" ") + `"`
}

func (a *adminCall) ban() error {
	user, err := a.user()
	if err != nil {
		return err
	}
	bans, err := a.db.Bans(a.ctx)
	reason := plaintext.Clip(a.reason, plaintext.MaxChat/2)
	if before, banned := bans[store.Fold(user)]; banned && (reason == "" || reason == before) {
		return fmt.Errorf("%q is banned already.", user)
	}
	if err := cmp.Or(err, a.checkBan(user)); err != nil {
		return err
	}
	if err := a.db.Ban(a.ctx, user, reason); err != nil {
		return err
	}
	reached := a.tell(admin.Ban, user)
	a.printer.Print("banned", fmt.Sprintf("Banned %s. Connections ended: %d.", user, reached), "user", user, "reached", reached)
	return nil
}

func (a *adminCall) unban() error {
	user, err := a.user()
	if err != nil {
		return err
	}
	lifted, err := a.db.Unban(a.ctx, user)
	if err != nil {
		return err
	}
	if !lifted {
		pilots, _ := a.db.Pilots(a.ctx) // they are only for the advice
		if users := usersOf(pilots, user); len(users) > 0 && store.Fold(users[0]) != store.Fold(user) {
			return fmt.Errorf("%q is not banned. It is a pilot, and a ban is on its user: try %s.", user, commandsFor("unban", users))
		}
		return fmt.Errorf("%q is not banned.", user)
	}
	a.tell(admin.Unban, user)
	a.printer.Print("unbanned", user+" may play again.", "user", user)
	return nil
}

// tell waits until the running servers know of a change that is stored already, and so has not failed.
func (a *adminCall) tell(kind, user string) int {
	_, reached, err := a.send(kind, user)
	if err != nil && !errors.Is(err, errNoServer) {
		a.options.Log.Warn(err.Error())
	}
	return reached
}
