package app

import (
	"time"

	"darkcosmos/app/internal/kit"
)

// directions are the buttons that do not ask for a seat, since a pad that is picked up or put down presses them.
const directions = kit.Up | kit.Down | kit.Left | kit.Right

// usePad gives a pad's presses to its pilot, or to the menu.
func (s *sofa) usePad(p *pad) {
	r, page := s.room, s.input.stage.Page()
	pairing, pairs := r.nav.top().(pairScreen)
	if pairs && p.hit(^(directions | kit.B)) {
		pairing.take(p)
		return
	}
	place := s.placeOf(p)
	if place < 0 {
		s.useFreePad(p)
		return
	}
	if p.pressed != 0 || p.arrow != "" {
		s.hands[place].byPad = true
	}
	switch {
	case p.fresh: // the press that has woken it
	case page.ID == sharedLevelUpID:
		s.padChooses(place, p)
	case s.flies(place):
		s.padFlies(place, p)
	case page.ID == "lobby" && s.has(place) && !s.isOwn(place):
		s.padWorksCard(place, p)
	default:
		s.padWorksMenu(p)
	}
}

// useFreePad gives a press to a pilot who misses a pad, to an own pilot who has nothing else, or to a new pilot.
func (s *sofa) useFreePad(p *pad) {
	own := &s.hands[ownPlace]
	if !p.hit(^directions) {
		// Whoever has got here by keyboard or mouse, and then steers with a stick, means the ship that is there.
		if p.arrow != "" && s.flies(ownPlace) && !s.flownByHand && !own.pad.connected {
			s.givePad(ownPlace, p)
		} else {
			s.padWorksMenu(p)
		}
		return
	}
	for place := range s.hands {
		if s.unplugged(place) {
			s.givePad(place, p)
			return
		}
	}
	switch {
	case s.has(ownPlace) && !s.input.keysUsed && !own.pad.connected:
		s.givePad(ownPlace, p)
		p.fresh = false
		s.usePad(p)
	case s.seatsOnOffer():
		s.add(hand{pad: p.id(), byPad: true, visitor: true})
	default:
		s.padWorksMenu(p)
	}
}

func (s *sofa) givePad(place int, p *pad) {
	h := &s.hands[place]
	h.pad, h.byPad, h.keys = p.id(), true, false
	s.remember(place, s.room.view.Locals[place].Name)
}

// padWorksMenu leaves out what the game would take for the keyboard's pilot.
func (s *sofa) padWorksMenu(p *pad) {
	if !s.input.stage.Page().Playing || !s.room.seated() {
		s.input.workMenu(p)
	} else if p.hit(kit.Start) {
		s.room.pause()
	}
}

func (s *sofa) padFlies(place int, p *pad) {
	p.again = time.Time{} // a direction that was steering when a menu comes up does not move through it
	for _, bound := range []struct {
		buttons kit.Buttons
		action  action
	}{{kit.A | kit.RightShoulder, dash}, {kit.X | kit.LeftShoulder, dropDecoy}, {kit.Y, sendDrones}, {kit.Back, openBay}} {
		if p.hit(bound.buttons) {
			s.act(place, bound.action)
		}
	}
	if p.hit(kit.Start) {
		s.room.pause()
	}
}

func (s *sofa) padChooses(place int, p *pad) {
	s.moveCursor(place, stepOf(p.step))
	if p.hit(kit.A) {
		s.pickAtCursor(place)
	}
	if p.hit(kit.Start) {
		s.room.pause()
	}
}

// padWorksCard lets a visitor get ready in the lobby, while the own pilot has the menu.
func (s *sofa) padWorksCard(place int, p *pad) {
	r := s.room
	pilots, ready := r.view.Roster.Count()
	switch {
	case p.hit(kit.Start) && r.view.Leading && ready == pilots:
		r.try(r.node.Start())
	case p.hit(kit.A | kit.Start):
		s.setReady(place, p.hit(kit.Start) || !s.ready(place))
	case p.hit(kit.B) && s.ready(place):
		s.setReady(place, false)
	case p.hit(kit.B):
		s.leave(place)
	case p.hit(kit.X):
		s.setAssist(place, !s.assists(place))
	case p.hit(kit.Y):
		s.askName(place)
	case p.step == kit.KeyLeft, p.step == kit.KeyRight:
		s.stepHull(place, stepOf(p.step))
	}
}

// usePhones works the menus with the keys of the phones that may.
func (s *sofa) usePhones() {
	r, stage := s.room, s.input.stage
	if wanted := s.input.prefs.phoneMenus; wanted != r.view.ControllerMenus {
		r.node.LetControllersWorkMenus(wanted)
	}
	for _, pressed := range r.node.ControllerKeys() {
		s.input.padUsed, stage.Using = true, kit.Gamepad
		if key := kit.Key(pressed); key == kit.KeyEscape || !stage.Page().Playing {
			stage.Press(key)
		}
	}
}
