package app

import (
	"fmt"
	"slices"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/lobby"
)

// agreeKey answers an ask during flight, unless the player has given it another job. It lies far from the steering.
const agreeKey = "Y"

// askPanel is the oldest of the newcomers' wishes for a waiting ship, or nothing. It never takes the
// focus or stops the game, since anyone who may join can bring it up.
func (r *room) askPanel(hint string) kit.Element {
	if len(r.view.Asks) == 0 {
		return nil
	}
	ask := r.view.Asks[0]
	// The peer is in the IDs, so that a second press does not answer the next in line.
	agree := kit.Button(either(ask.SeatOnly, "Give the seat", "Give the ship"), func() { r.answer(ask, true) })
	keep := kit.Button("Keep it", func() { r.answer(ask, false) })
	return kit.Panel{Edge: kit.Gold, Child: kit.Split(700,
		kit.Lines(kit.Body(askText(ask)), kit.Note(hint)),
		kit.Fixed(300, kit.Row(agree.As(fmt.Sprint("agree ", ask.Peer)), keep.As(fmt.Sprint("decline ", ask.Peer)))),
	)}
}

func askText(ask lobby.Ask) string {
	from, owner := shortName(ask.From), shortName(ask.Ship.Name)
	if ask.SeatOnly {
		return fmt.Sprintf("%s wants to join, and the room is full. Giving away the seat of %s drops that saved ship from the run.",
			from, owner)
	}
	return fmt.Sprintf("%s asks for the waiting ship of %s.", from, owner)
}

func (r *room) answer(ask lobby.Ask, agreed bool) { r.try(r.node.Answer(ask, agreed)) }

// followAsks tells of a new ask while the panel may be covered.
func (r *room) followAsks(covered bool) {
	for _, ask := range r.view.Asks {
		if covered && !slices.Contains(r.asks, ask) {
			r.notices.tell(askText(ask))
		}
	}
	r.asks = r.view.Asks
}

// offerShips lets a newcomer ask for one of the ships that wait. The focus is on one only if it has this pilot's name.
func (j *joiner) offerShips(r joinRequest, ships []lobby.Ship) {
	r.Offers = false
	choices := []choice{j.asNewPilot(r)}
	for _, ship := range ships {
		claim := r
		claim.Claim = ship.Name
		ask := choice{"Ask for the ship of " + shortName(ship.Name), func() { j.enter(claim) }}
		if !slices.ContainsFunc(choices, func(c choice) bool { return c.label == ask.label }) {
			choices = slices.Insert(choices, either(strings.EqualFold(ship.Name, j.hosts.options.Name), 0, len(choices)), ask)
		}
	}
	j.nav.ask("ships", either(len(ships) == 1, "A ship is waiting", "Ships are waiting"),
		"If you flew in this run on another device, ask the host for your ship.", append(choices, cancel)...)
}

func (j *joiner) asNewPilot(r joinRequest) choice {
	r.Claim = ""
	return choice{"Join as a new pilot", func() { j.enter(r) }}
}

// askingScreen is the newcomer's wait for the host's answer.
func (r *room) askingScreen(asking lobby.Asking) screen {
	owner := shortName(asking.Ship.Name)
	text := "The host is being asked to give you the ship of " + owner + "."
	if asking.SeatOnly {
		text = "The room is full. The host is being asked to give you the seat that is saved for " + owner + "."
	}
	return waitScreen{"asking", "Asking the host…", text, r.busy(), r.leave}
}
