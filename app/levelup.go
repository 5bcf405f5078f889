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

func (l levelUpScreen) page() kit.Page {
	var cards []kit.Element
	for i, c := range l.offer.Choices {
		words := kit.Lines(kit.Strong(c.Name).Sized(22).Centred(),
			kit.Body(gainOf(c)).In(kit.Accent).Centred(), kit.Note(c.Description).Centred())
		// The roll is in the ID, so that each level-up starts with the focus on its first card.
		cards = append(cards, kit.Control{
			ID: fmt.Sprint("pick ", l.offer.Roll, i), Press: func() { l.room.sofa.pick(ownPlace, i) }, Careful: true,
			Child: kit.Column(kit.Space(0), upgradePicture(c.Upgrade, 64), words, kit.Space(0)),
		})
	}
	how := fmt.Sprintf("%d s to pick one%s", l.offer.SecondsLeft, when(!l.couch, ", or press 1, 2 or 3"))
	return kit.Page{ID: "level-up", Width: 780, Key: l.key, Back: l.room.pause, Body: kit.Column(
		kit.Title("Level up").Sized(40).In(tint(l.room.view.Seat)).Centred(), kit.Body(how).In(kit.Muted).Centred(),
		kit.Space(0), kit.Split(560, cards...), l.room.freshLines(2),
	)}
}

func gainOf(c game.Choice) string {
	return dotted(when(c.Level > 1 && c.Upgrade != game.Supplies, fmt.Sprint("Level ", c.Level)), c.Gain)
}

func (l levelUpScreen) key(key kit.Key) bool {
	if l.room.panelKey(key) {
		return true
	}
	card, numbered := cardNumber(key)
	if numbered {
		l.room.sofa.pick(ownPlace, card)
	}
	return numbered
}

// cardNumber returns the card that a digit stands for.
func cardNumber(key kit.Key) (card int, ok bool) {
	n, err := strconv.Atoi(string(key))
	return n - 1, err == nil && n >= 1 && n <= len(game.Offer{}.Choices)
}
