package app

import (
	"cmp"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/websock/relay"
)

// latecomers is how to join the run under way, or nothing if nobody can reach it.
func (r *room) latecomers() kit.Element {
	roster := &r.view.Roster
	address, code, link, caption := r.waysIn()
	switch {
	case address == "" && code == "":
		return nil
	case roster.Closed:
		return kit.Panel{Child: kit.Note("The room is closed to newcomers.").Centred()}
	}
	pilots, _ := roster.Count()
	heading := either(pilots < len(roster.Seats), "Friends can still join", "Every seat is taken. Friends can watch")
	return kit.Panel{Child: kit.Column(
		kit.Lines(
			kit.Note(dotted(heading, when(roster.HasPassword(), "🔒\u00a0Password"))).Centred(),
			kit.If(address != "", addressLine(address)),
			kit.If(code != "", kit.Banner{Words: "Room code " + code, Color: kit.Gold, Largest: 26}),
		),
		kit.If(link != "", kit.Column(qrPicture(link, 150), kit.Note(caption).Sized(13).Centred())),
	)}
}

// addressLine wraps an address, such as one of IPv6, that would be too small to read on one line.
func addressLine(address string) kit.Element {
	const longestLine = 28
	if len(address) > longestLine {
		return kit.Strong(address).In(kit.Accent).Centred()
	}
	return kit.Banner{Words: address, Color: kit.Accent, Largest: 30}
}

// waysIn is what a newcomer can type or scan. A host's client knows only the way that it came itself.
func (r *room) waysIn() (address, code, link, caption string) {
	view := &r.view
	if view.Hosting || view.Account != nil {
		link, caption = r.invitation()
		return bestAddress(view), when(view.Relay.Problem == "", view.Relay.Code), link, caption
	}
	link, code = r.node.Link(), string(relay.CodeIn(view.Host.Address))
	if code != "" {
		return "", code, link, scanAfar
	}
	return view.Host.Address, "", cmp.Or(link, appLink(view.Host.Address)), either(link != "", scanNearby, scanInApp)
}
