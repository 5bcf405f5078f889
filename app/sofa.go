package app

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// ownPlace is that of the device's own pilot, who has the bound keys, the mouse and the fingers.
const ownPlace = 0

// sofa knows which controls belong to which of the device's pilots. Phones are the station's business.
type sofa struct {
	room   *room
	input  *input
	wallet *wallet
	hands  [session.Seats]hand // by place
	// shifted is true while Right Shift is down, and has not been used to type with.
	shifted bool
	// flownByHand is true once the own pilot has used a key, the mouse or a finger in flight.
	flownByHand bool
}

// hand is one pilot's controls. The own place's pad works the menus also while that place is empty.
type hand struct {
	pad padID
	// keys is true for the pilot who has the right half of the keyboard.
	keys bool
	// visitor is true for all but the device's own pilot, whose name and hull are in the settings and the profile.
	visitor bool
	// assist is a visitor's wish for it.
	assist bool
	// byPad is false while the own pilot gets along without its pad.
	byPad bool
	presses
	cursor
}

func newSofa(r *room, in *input, w *wallet) *sofa {
	s := &sofa{room: r, input: in, wallet: w}
	if in.stage.Using == kit.Gamepad {
		s.hands[ownPlace] = hand{pad: in.lastPad, byPad: true}
	}
	return s
}

// has reports whether a place has a pilot whom this window steers.
func (s *sofa) has(place int) bool {
	return s.room.view.Locals[place].Here && !s.room.view.Controllers[place]
}

// seat returns the seat of a pilot whom this window steers, or session.NoSeat.
func (s *sofa) seat(place int) uint8 {
	return either(s.has(place), s.room.view.Locals[place].Seat, session.NoSeat)
}

func (s *sofa) name(place int) string { return shortName(s.room.view.Locals[place].Name) }

// placeOf returns the place that has a pad, or -1.
func (s *sofa) placeOf(p *pad) int {
	return slices.IndexFunc(s.hands[:], func(h hand) bool { return h.pad == p.id() })
}

// arrowsPlace is whose ship the arrows and Enter fly.
func (s *sofa) arrowsPlace() int {
	return max(ownPlace, slices.IndexFunc(s.hands[:], func(h hand) bool { return h.keys }))
}

// unplugged reports whether a pilot is without the pad that it needs.
func (s *sofa) unplugged(place int) bool {
	h := &s.hands[place]
	return s.has(place) && h.byPad && s.input.pad(h.pad) == nil
}

// follow frees the controls of pilots who have gone, and parks or wakes ships as their pads come and go.
func (s *sofa) follow() {
	r := s.room
	if r.view.Roster.ID == 0 || r.left || causeOf(&r.view) != linked {
		return
	}
	if pointer := s.input.stage.Pointer; pointer.Held || pointer.RightClick || s.input.stage.Thumb != (kit.Stick{}) {
		s.ownHandUsed()
	}
	for place := range s.hands {
		if !s.has(place) && s.hands[place].visitor {
			s.hands[place] = hand{}
		}
	}
	s.welcomePadsBack()
	if r.view.Phase == netplay.InLobby {
		s.refit()
	}
	for place, local := range r.view.Locals {
		resting := s.unplugged(place)
		if !s.has(place) || local.Resting == resting || r.node.RestPilot(place, resting) != nil {
			continue // the next frame tries again
		}
		if !resting {
			r.notices.tell(s.name(place) + " is back.")
		} else if r.nav.base != flying {
			r.notices.tell(s.unpluggedText())
		}
	}
}

// welcomePadsBack gives a pad that has just been connected to a pilot who misses one of that model.
func (s *sofa) welcomePadsBack() {
	for _, p := range s.input.pads {
		missing := func(h hand) bool { return h.pad.connected && h.pad.guid == p.GUID && s.input.pad(h.pad) == nil }
		if place := slices.IndexFunc(s.hands[:], missing); p.fresh && place >= 0 && s.placeOf(p) < 0 {
			s.hands[place].pad = p.id()
		}
	}
}

// unpluggedText says whose pads are gone, or nothing.
func (s *sofa) unpluggedText() string {
	var names []string
	for place := range s.hands {
		if s.unplugged(place) {
			names = append(names, s.name(place))
		}
	}
	parked := when(s.room.view.Roster.Running, ", so the ship is parked")
	return when(len(names) > 0, fmt.Sprintf("The gamepad of %s is disconnected%s. Connect it again, or press a button on another.",
		strings.Join(names, " and of "), parked))
}

// ownHandUsed notes a key, a click or a touch of the own pilot's.
func (s *sofa) ownHandUsed() {
	s.input.keysUsed, s.hands[ownPlace].byPad = true, false
	s.flownByHand = s.flownByHand || s.input.stage.Page().Playing
}

// hearKey sees every key go down and up, also those that a field takes.
func (s *sofa) hearKey(key kit.Key, down bool) {
	playing := s.input.stage.Page().Playing
	second := key == kit.KeyRightShift || playing && s.arrowsPlace() != ownPlace && (key.IsArrow() || key == kit.KeyEnter)
	switch {
	case key == kit.KeyRightShift && down:
		s.shifted = true
	case key == kit.KeyRightShift && s.shifted:
		s.shifted = false
		s.tapShift()
	case down && !playing:
		s.shifted = false
	}
	if down && !second {
		s.ownHandUsed()
	}
}

// tapShift seats a pilot at the right half of the keyboard, and in the lobby marks that pilot as ready.
func (s *sofa) tapShift() {
	r, place := s.room, s.arrowsPlace()
	switch {
	case !s.seatsOnOffer() || r.nav.base == inLobby && !blank(r.chatField.Text):
	case s.input.prefs.isBound(string(kit.KeyRightShift)):
		if r.nav.base == inLobby {
			r.notices.tell("Right Shift can't seat a second pilot while it has another job. See Settings > Keys.")
		}
	case !s.hands[place].keys:
		s.add(hand{keys: true, visitor: true})
	case r.nav.base == inLobby:
		s.setReady(place, !s.ready(place))
	}
}

// seatsOnOffer reports whether a press on free controls asks for a seat. Over a menu it works the menu.
func (s *sofa) seatsOnOffer() bool {
	nav := s.room.nav
	_, listing := nav.top().(pilotsScreen)
	return (nav.base == inLobby || nav.base == flying) && (nav.top() == nil || listing) && causeOf(&s.room.view) == linked
}

// add asks for a seat for whoever has those controls.
func (s *sofa) add(h hand) {
	r := s.room
	regular := s.regularFor(h)
	h.assist = regular.Assist
	place, err := r.node.AddPilot(s.pilot(regular.Name, s.hullNamed(regular.Hull), h.assist))
	if !r.try(err) {
		return
	}
	r.node.Read(&r.view) // the next pad may press in the same frame
	s.hands[place] = h
	s.remember(place, regular.Name)
	if r.nav.base == flying {
		r.notices.tell(s.name(place) + ": " + either(h.keys, secondKeysHint, padHint))
	}
}

// takeOwnSeat seats the device's own pilot, at a host that was only a screen or on a device that watched.
func (s *sofa) takeOwnSeat() {
	r, prefs := s.room, s.input.prefs
	sit := func() {
		r.run.menu = r.run.menu && r.run.paused
		r.try(r.node.AddOwnPilot(s.pilot(prefs.options.Name, s.wallet.Setup().Hull, prefs.comfort.Assist)))
	}
	if prefs.named {
		sit()
		return
	}
	r.nav.askName(nameQuestion{title: "Your name", action: "Take a seat", take: prefs.setName, then: sit})
}

func (s *sofa) pilot(name string, hull game.Hull, assist bool) session.Pilot {
	setup := s.wallet.SetupWith(hull)
	setup.Assist = assist
	return session.Pilot{Name: name, Setup: setup.Encode()}
}

func (s *sofa) hull(place int) game.Hull {
	setup, _ := game.DecodeSetup(s.room.view.Locals[place].Setup) // it was made here
	return setup.Hull
}

func (s *sofa) ready(place int) bool {
	seat := s.seat(place)
	return seat != session.NoSeat && s.room.view.Roster.Seats[seat].Ready
}

// wish tells the room what a pilot wants for the next run, and reports whether that has worked.
func (s *sofa) wish(place int, ready bool, name string, hull game.Hull) bool {
	r := s.room
	if !r.try(r.node.WishFor(place, ready, s.pilot(name, hull, s.assists(place)))) {
		return false
	}
	r.node.Read(&r.view)
	return true
}

func (s *sofa) setReady(place int, ready bool) {
	s.wish(place, ready, s.room.view.Locals[place].Name, s.hull(place))
}

// stepHull goes on to the next hull that the device owns.
func (s *sofa) stepHull(place, step int) {
	hulls := s.wallet.Hulls()
	if len(hulls) == 1 {
		s.room.notices.tell("The shop sells more hulls.")
		return
	}
	name := s.room.view.Locals[place].Name
	next := hulls[(slices.Index(hulls, s.hull(place))+step+len(hulls))%len(hulls)]
	if s.wish(place, s.ready(place), name, next) {
		s.remember(place, name)
	}
}

// refit keeps each pilot's setup in step with the shop, the feats and its assist.
func (s *sofa) refit() {
	for place, local := range s.room.view.Locals {
		if !s.has(place) {
			continue
		}
		hull := either(s.isOwn(place), s.wallet.Setup().Hull, s.hull(place))
		if wanted := s.pilot(local.Name, hull, s.assists(place)); !bytes.Equal(wanted.Setup, local.Setup) {
			_ = s.room.node.WishFor(place, s.ready(place), wanted) // the next frame tries again
		}
	}
}

// isOwn reports whether a place is the own pilot's. The fourth visitor of a host that is only a screen gets that place too.
func (s *sofa) isOwn(place int) bool { return place == ownPlace && !s.hands[place].visitor }

func (s *sofa) askName(place int) {
	r, prefs := s.room, s.input.prefs
	former := r.view.Locals[place].Name
	r.nav.askName(nameQuestion{
		title: "Name of " + s.name(place), current: former, action: "Rename",
		note: when(r.view.Roster.Running, "The ship keeps its name until the next run."),
		take: func(name string) error {
			if name != former && s.inUse(name) {
				return fmt.Errorf("%s is flying here already. Pick another name.", shortName(name))
			}
			switch {
			case !s.wish(place, s.ready(place), name, s.hull(place)):
			case s.isOwn(place):
				r.renameWith(former, name)
				return prefs.setName(name)
			default:
				s.remember(place, former)
			}
			return nil
		},
	})
}

// controlsName is how sofa.toml knows a hand.
func (h hand) controlsName() string { return either(h.keys, settings.SecondKeys, h.pad.guid) }
