package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

func (u *ui) levelUpPage(offer game.Offer) kit.Page {
	seat := u.room.view.Seat
	var cards []kit.Element
	var picks []func()
	for i, c := range offer.Choices {
		pick := func() { u.request(game.Pick(seat, offer.Roll, uint8(i))) }
		level := when(c.Level > 1 && c.Upgrade != game.Supplies, fmt.Sprint("Level ", c.Level))
		picks = append(picks, pick)
		// The roll is in the ID, so that each level-up starts with the focus on its first card.
		cards = append(cards, kit.Control{ID: fmt.Sprint("pick ", offer.Roll, i), Press: pick, Child: kit.Column(
			kit.Space(0), upgradePicture(c.Upgrade, 64),
			kit.Lines(
				kit.Strong(c.Name).Sized(22).Centred(), kit.Body(dotted(level, c.Gain)).In(kit.Accent).Centred(),
				kit.Note(c.Description).Centred(),
			),
			kit.Space(0),
		)})
	}
	return kit.Page{ID: "level-up", Width: 780, Key: u.choiceKeys(picks), Back: u.pause, Body: kit.Column(
		kit.Title("Level up").Sized(40).In(tint(seat)).Centred(),
		kit.Body(fmt.Sprintf("%d s to pick one%s", offer.SecondsLeft, when(!u.couch(), ", or press 1, 2 or 3"))).In(kit.Muted).Centred(),
		kit.Space(0), kit.Split(560, cards...),
	)}
}
