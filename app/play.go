package app

import (
	"fmt"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// playScreen lies over the game while that has the controls.
type playScreen struct {
	nav   *navigator
	room  *room
	input *input
	prefs *prefs
}

func (p playScreen) page() kit.Page {
	r := p.room
	var hints, watching kit.Element
	if r.run.hints {
		hints = controlHints(r.sofa)
	}
	if seat := r.followed(); r.crew() == 0 {
		watching = kit.Control{ID: "follow", Press: func() { r.watchNext(1) }, Child: kit.Lines(
			kit.Strong("Watching "+r.view.Sim.Pilot(seat).Name).In(tint(seat)).Centred().Clipped(1),
			kit.Note(either(p.input.stage.Using == kit.Touch, "Tap to follow", "Left and Right follow")+" another pilot").Centred(),
		)}
	}
	menu := kit.Row(kit.Space(0), kit.Fixed(90, kit.Button("Menu", r.pause)), kit.Space(0))
	byMouse := p.input.mouseInUse() && !p.input.thumbs()
	waiting := kit.Strong(p.waiting()).Centred().Clipped(5)
	// The HUD has the corners, so all this stays in the middle and clear of its lowest row.
	const hudRow = 56
	return kit.Page{
		ID: "run", Playing: true, Width: 440, Anchor: kit.Bottom, Back: r.pause, Key: p.key, Thumbs: p.thumbs(),
		Body: kit.Column(
			r.freshLines(recentLines), r.askPanel(p.howToAnswer()), hints, watching, p.wayIn(),
			kit.If(byMouse, menu), kit.Space(hudRow),
		),
		Notices: kit.Column(linkWarning(&r.view), kit.If(waiting.Words != "", kit.Panel{Child: waiting})),
	}
}

func (p playScreen) howToAnswer() string {
	if p.input.couch() || p.input.thumbs() || p.prefs.isBound(agreeKey) {
		return "You can also answer in the pause menu."
	}
	return p.prefs.keyLabel(agreeKey) + " agrees. You can also answer in the pause menu."
}

// waiting says why the game stands still, if it does.
func (p playScreen) waiting() string {
	view := &p.room.view
	if p.room.run.paused {
		return pausedBy(view)
	}
	if portal := view.Sim.Portal(); portal.Stage == game.PortalChoosing {
		return fmt.Sprintf("The host has %d s to choose the next arena", portal.SecondsLeft)
	}
	var names []string
	for _, seat := range view.Sim.Choosing() {
		if !view.Places().Set().Has(seat) {
			names = append(names, shortName(view.Sim.Pilot(seat).Name))
		}
	}
	if len(names) > 0 {
		return "Choosing an upgrade: " + strings.Join(names, ", ")
	}
	return awaitedText(view)
}

func (p playScreen) key(key kit.Key) bool {
	r, keys, name := p.room, &p.prefs.Keys, string(key)
	switch {
	case name == keys.Chat:
		r.openChat()
	case name == keys.Mute:
		p.prefs.setSound(p.prefs.Muted)
		r.notices.tell(either(p.prefs.Muted, "Sound is off.", "Sound is on."))
	case name == keys.Overlay:
		p.prefs.setOverlay(!p.prefs.Overlay)
	case name == agreeKey && !p.prefs.isBound(name) && len(r.view.Asks) > 0:
		r.answer(r.view.Asks[0], true)
	case !r.seated() && (key == kit.KeyLeft || name == keys.Left):
		r.watchNext(-1)
	case !r.seated() && (key == kit.KeyRight || name == keys.Right):
		r.watchNext(1)
	default:
		return r.sofa.flightKey(key)
	}
	return true
}

// wayIn keeps the address of a host that is only a screen in sight, or is nothing.
func (p playScreen) wayIn() kit.Element {
	r := p.room
	if !r.view.Hosting || r.view.Roster.Closed || r.sofa.has(ownPlace) && r.sofa.isOwn(ownPlace) {
		return nil
	}
	address, code, _, _ := r.waysIn()
	ways := dotted(address, when(code != "", "room code "+code))
	return kit.If(ways != "", kit.Panel{Child: kit.Strong("Join at " + ways).Sized(20).In(kit.Accent).Centred()})
}
