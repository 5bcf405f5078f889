package app

import (
	"cmp"
	"fmt"
	"image/color"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

const (
	sharedLevelUpID = "level-ups"
	// rerollCard stands for the reroll, which comes after the cards.
	rerollCard = len(game.Offer{}.Choices)
)

// cursor is where a pilot stands among the cards of its level-up.
type cursor struct {
	choosing bool
	roll     uint32
	card     int
	// offered is when the cards came up.
	offered time.Time
}

// followOffers starts each new level-up at its first card.
func (s *sofa) followOffers() {
	for place := range s.hands {
		offer, choosing := s.room.view.Sim.Offer(s.seat(place))
		if c := &s.hands[place].cursor; choosing != c.choosing || offer.Roll != c.roll {
			*c = cursor{choosing: choosing, roll: offer.Roll, offered: s.room.now}
		}
	}
}

// settled reports whether a pilot has had its cards long enough for a press to be meant for them.
func (s *sofa) settled(place int) bool {
	c := s.hands[place].cursor
	return c.choosing && s.room.since(c.offered) >= choiceGrace
}

func (s *sofa) moveCursor(place, step int) {
	if c := &s.hands[place].cursor; s.settled(place) {
		offer, _ := s.room.view.Sim.Offer(s.seat(place))
		c.card = max(0, min(either(offer.Rerolls > 0, rerollCard, rerollCard-1), c.card+step))
	}
}

func (s *sofa) pickAtCursor(place int) {
	if s.settled(place) {
		s.pick(place, s.hands[place].card)
	}
}

func (s *sofa) pick(place, card int) {
	seat := s.room.view.Locals[place].Seat
	switch offer, choosing := s.room.view.Sim.Offer(seat); {
	case !choosing:
	case card != rerollCard:
		s.room.requestFor(place, game.Pick(seat, offer.Roll, uint8(card)))
	case offer.Rerolls > 0:
		s.room.requestFor(place, game.Reroll(seat, offer.Roll))
	}
}

// sharedLevelUpScreen lets all of a device's pilots pick at the same time, each in a column with its own cursor.
type sharedLevelUpScreen struct{ room *room }

func (l sharedLevelUpScreen) page() kit.Page {
	view := &l.room.view
	var columns []kit.Element
	seconds, places := 0, view.Places()
	for seat := range places.Set().All() {
		if view.Sim.Pilot(seat).Present {
			offer, _ := view.Sim.Offer(seat)
			seconds = max(seconds, offer.SecondsLeft)
			columns = append(columns, l.column(places.Of(seat), seat))
		}
	}
	level, _, _ := view.Sim.Level()
	const columnWidth = 320
	body := kit.Column(
		kit.Title(fmt.Sprintf("Level %d · %d s to pick one each", level, seconds)).Centred(),
		kit.Grid(190, columns...), l.room.freshLines(1),
	)
	width := float32(min(fullWidth, columnWidth*len(columns)))
	return kit.Page{ID: sharedLevelUpID, Playing: true, Width: width, Key: l.key, Back: l.room.pause, Body: body}
}

func (l sharedLevelUpScreen) column(place int, seat uint8) kit.Element {
	s, sim := l.room.sofa, &l.room.view.Sim
	pilot := sim.Pilot(seat)
	heading := kit.Lines(kit.Strong(pilot.Name).Sized(20).In(tint(seat)).Clipped(1), kit.Note(buildText(pilot)).Sized(12).Clipped(2))
	offer, choosing := sim.Offer(seat)
	if !choosing {
		state := kit.Strong(either(pilot.Parked, "Parked", "Done")).In(kit.Muted).Centred()
		return kit.Panel{Child: kit.Column(heading, kit.Space(60), state)}
	}
	control := func(i int, child kit.Element) kit.Element {
		c := kit.Control{ID: fmt.Sprint("pick ", seat, offer.Roll, i), Press: func() { s.pick(place, i) }, Careful: true, Child: child}
		if s.has(place) && i == s.hands[place].card {
			c.Edge, c.Fill = kit.Paper, dimmed(tint(seat))
		}
		return c
	}
	parts := []kit.Element{heading}
	for i, c := range offer.Choices {
		name, gain := kit.Strong(c.Name).Sized(16).Clipped(1), kit.Note(c.Step()).Sized(13).In(kit.Paper).Clipped(2)
		parts = append(parts, control(i, card(upgradePicture(c.Upgrade, 30), name, gain)))
	}
	parts = append(parts, kit.If(offer.Rerolls > 0, control(rerollCard, kit.Note(rerollLabel(offer)).In(kit.Paper).Centred())))
	about := l.how(place)
	if at := s.hands[place].card; s.has(place) && at < rerollCard {
		about = cmp.Or(offer.Choices[at].Hint, offer.Choices[at].Description) + " (" + about + ")"
	}
	return kit.Panel{Edge: tint(seat), Child: kit.Column(append(parts, kit.Note(about).Sized(13).Clipped(3))...)}
}

// dimmed is dark enough for any picture and for light text.
func dimmed(c color.Color) color.Color {
	r, g, b, _ := c.RGBA()
	const share = 0.45 / 256
	return color.NRGBA{uint8(float32(r) * share), uint8(float32(g) * share), uint8(float32(b) * share), 0xff}
}

// how names the controls that work a column.
func (l sharedLevelUpScreen) how(place int) string {
	s := l.room.sofa
	keys := s.input.prefs.keyLabels()
	switch h := s.hands[place]; {
	case !s.has(place):
		return "Pick on the phone"
	case h.byPad:
		return "Up, Down and A"
	case h.keys:
		return "Up, Down and Enter"
	case s.input.stage.Using == kit.Touch:
		return "Tap one"
	case s.input.prefs.tv && s.arrowsPlace() == ownPlace:
		return "Up, Down and OK"
	}
	return fmt.Sprintf("%s, %s and %s", keys.Up, keys.Down, keys.Dash)
}

func (l sharedLevelUpScreen) key(key kit.Key) bool {
	s := l.room.sofa
	keys := &s.input.prefs.Keys
	ownStep := map[string]int{keys.Up: -1, keys.Left: -1, keys.Down: 1, keys.Right: 1}[string(key)]
	switch {
	case key.IsArrow():
		s.moveCursor(s.arrowsPlace(), stepOf(key))
	case key == kit.KeyEnter:
		s.pickAtCursor(s.arrowsPlace())
	case ownStep != 0:
		s.moveCursor(ownPlace, ownStep)
	case string(key) == keys.Dash:
		s.pickAtCursor(ownPlace)
	default:
		return l.room.chatKey(key) || s.pickByKey(key)
	}
	return true
}
