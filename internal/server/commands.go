package server

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"darkcosmos/internal/server/admin"
	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/server/web"
)

const removedText, bannedText = "The server's admin removed you.", "You are banned from this server."

func (s *server) obey(c store.Command) (answer admin.Answer) {
	named := func(user string) bool { return user == store.Fold(c.Argument) }
	switch c.Kind {
	case admin.Status:
		return s.status()
	case admin.Say:
		var err error
		if answer.Reached, err = s.rooms.Say(c.Argument); err != nil {
			answer.Error = err.Error()
		}
		s.announcement, answer.Banner = web.Announce(c.Argument, time.Now()), s.settings.HTTP != ""
	case admin.Kick:
		answer.Reached = s.expel(removedText, named)
	case admin.Remove:
		ids := strings.Fields(c.Argument)
		answer.Reached = s.rooms.Expel(removedText, func(p rooms.Person) bool { return slices.Contains(ids, p.ID) })
	case admin.Ban:
		answer.Reached = s.expel(bannedText, named)
	case admin.Unban:
	default:
		answer.Error = fmt.Sprintf("This server's version has no command %.40q.", c.Kind)
	}
	s.log.Info("admin command", "kind", c.Kind, "argument", c.Argument, "reached", answer.Reached)
	return answer
}

func (s *server) status() admin.Answer {
	count := s.rooms.Count()
	answer := admin.Answer{
		Players: count.Players, KeptSeats: count.Kept, MaxPlayers: s.settings.MaxClients, SignIn: s.gate != nil,
		Rooms: s.rooms.Snapshots(), People: s.rooms.People(), WritesQueued: s.writer.State().Depth,
	}
	for i := range answer.Rooms {
		room := &answer.Rooms[i]
		room.Enemies, room.Chat = nil, nil
		for p := range room.Pilots {
			room.Pilots[p].User = s.users[room.Pilots[p].Account]
		}
	}
	for i, p := range answer.People {
		answer.People[i].User = s.users[p.Account]
	}
	return answer
}

// expel removes the users that match picks by their folded names. Where nobody signs in, a
// pilot's name stands for its user.
func (s *server) expel(why string, match func(user string) bool) int {
	return s.rooms.Expel(why, func(p rooms.Person) bool {
		names := p.Names
		if p.Account != 0 {
			names = []string{s.users[p.Account]}
		}
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && match(store.Fold(name)) })
	})
}
