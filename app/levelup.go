package app

import (
	"fmt"
	"strconv"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

type levelUpScreen struct {
	room  *room
	offer game.Offer
	couch bool
}

// rerollKey works unless the player has given it another job.
const rerollKey = "R"

func (l levelUpScreen) page() kit.Page {
	var cards []kit.Element
	for i, c := range l.offer.Choices {
		words := kit.Lines(kit.Strong(c.Name).Sized(22).Centred(), kit.Body(c.Step()).In(kit.Accent).Centred(),
			kit.Note(c.Description).Centred(), kit.Note(c.Hint).Sized(13).In(kit.Gold).Centred())
		// The roll is in the ID, so that each level-up starts with the focus on its first card.
		cards = append(cards, kit.Control{
			ID: fmt.Sprint("pick ", l.offer.Roll, i), Press: func() { l.room.sofa.pick(ownPlace, i) }, Careful: true,
			Child: kit.Column(upgradePicture(c.Upgrade, 56), words),
		})
	}
	reroll := kit.Button(rerollLabel(l.offer), func() { l.room.sofa.pick(ownPlace, rerollCard) }).As(fmt.Sprint("reroll ", l.offer.Roll))
	reroll.Careful = true
	seat := l.room.view.Seat
	pilot := l.room.view.Sim.Pilot(seat)
	how := fmt.Sprintf("%d s to pick one%s", l.offer.SecondsLeft, when(!l.couch, ", or press 1, 2 or 3"))
	return kit.Page{ID: "level-up", Width: 780, Key: l.key, Back: l.room.pause, Body: kit.Column(
		kit.Lines(kit.Title(fmt.Sprint("Level ", pilot.Level)).Sized(36).In(tint(seat)).Centred(), kit.Body(how).In(kit.Muted).Centred()),
		kit.Split(560, cards...), kit.If(l.offer.Rerolls > 0, reroll), kit.Panel{Child: buildTiles(pilot)}, l.room.freshLines(2),
	)}
}

func (l levelUpScreen) key(key kit.Key) bool {
	return l.room.panelKey(key) || l.room.sofa.pickByKey(key)
}

// pickByKey acts on the own pilot's digits and reroll key, and reports whether the key is one.
func (s *sofa) pickByKey(key kit.Key) bool {
	card, known := cardNumber(key)
	if key == rerollKey && !s.input.prefs.isBound(rerollKey) {
		card, known = rerollCard, true
	}
	if known && s.has(ownPlace) {
		s.pick(ownPlace, card)
	}
	return known
}

// cardNumber returns the card that a digit stands for.
func cardNumber(key kit.Key) (card int, ok bool) {
	n, err := strconv.Atoi(string(key))
	return n - 1, err == nil && n >= 1 && n <= len(game.Offer{}.Choices)
}
