package app

import (
	"fmt"
	"image/color"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/netplay"
)

// maxSilentHosts is how many remembered hosts are listed though they do not answer.
const maxSilentHosts = 2

func hostID(h discovery.Host) string { return fmt.Sprintf("host %x %x", h.ID, h.Fingerprint[:4]) }

// hostRows is the home screen's list of games.
func (h *homeScreen) hostRows() kit.Element {
	rows := each(h.hosts.rows, h.hostRow)
	switch {
	case h.hosts.fault != nil:
		text := fmt.Sprintf("Can't look for games: %v. Typing an address may still work.", h.hosts.fault)
		rows = append(rows, kit.Panel{Edge: kit.Alarm, Child: kit.Body(text)})
	case len(rows) == 0 && h.options.Home.IsSet():
		note := kit.Note("Its game shows here once it is hosting. To join another host, open that one's address.")
		rows = append(rows, kit.Panel{Roomy: true, Child: kit.Lines(kit.Body("Looking for this page's host…"), note)})
	case len(rows) == 0:
		text := either(inBrowser, "Ask the host for the room code.", "Looking for games…")
		note := either(inBrowser, "A game shows here only if its host lists it, under Internet play in the settings.",
			"One shows here as soon as someone presses Host. If it doesn't, type its "+h.joinWords()+".")
		rows = append(rows, kit.Panel{Roomy: true, Child: kit.Lines(kit.Body(text), kit.Note(note))})
	}
	silent := h.hosts.silent()
	return kit.Column(append(rows, each(silent[:min(len(silent), maxSilentHosts)], h.silentRow)...)...)
}

func (h *homeScreen) silentRow(old known.Host) kit.Element {
	facts := dotted("Played here before", "not answering now", old.Address)
	try := kit.Control{
		ID: "remembered " + old.Address, Press: func() { h.joiner.joinTyped(old.Address, netplay.GuestOptions{}) },
		Child: kit.Lines(kit.Strong(old.Name).In(kit.Muted).Clipped(1), kit.Note(facts)),
	}
	forget := kit.Button("Forget", func() { h.notices.try(h.hosts.forget(old.Name)) }).As("forget " + old.Address)
	forget.Label, forget.Careful = "Forget "+old.Name, true
	return kit.Row(try, kit.Fixed(84, forget))
}

func (h *homeScreen) hostRow(row hostRow) kit.Element {
	id, name := hostID(row.Host), kit.Strong(row.Label).Clipped(3)
	if !row.Reachable {
		doctor := func() { openDoctor(h.nav, h.options, row.Addr.String()) }
		return kit.Control{ID: id, Press: doctor, Child: kit.Lines(name.In(kit.Muted), kit.Note(row.Problem).In(kit.Gold))}
	}
	action, edge, mine := "Join", color.Color(nil), h.hosts.keepsSeat(row.Host)
	switch {
	case mine:
		action, edge = "Rejoin", kit.Good
	case row.Closed:
		action = "Closed"
	case row.Pilots >= row.MaxPilots:
		action = "Full"
	}
	facts := dotted(
		fmt.Sprintf("%d/%d pilots", row.Pilots, row.MaxPilots), either(row.Phase == discovery.Running, "Flying", "In the lobby"),
		when(row.Addr.IsValid(), millis(row.Ping)), row.Where(), when(row.Password, "🔒\u00a0Password"),
		when(row.Token, "🔒\u00a0Sign-in"), when(row.Remembered, "Played here before"),
	)
	lines := []kit.Element{
		name, kit.Note(facts), kit.Note(when(mine, "You were in this run. Rejoin to get your ship back.")).In(kit.Good),
		kit.Note(when(h.hosts.changed(row.Host) != "", "Its certificate has changed since you last joined.")).In(kit.Alarm),
	}
	if row.mismatch != nil {
		lines = append(lines, kit.Note(sentence(row.mismatch.Text)).In(kit.Gold))
	}
	summary := kit.Row(kit.Lines(lines...), kit.Fixed(60, kit.Strong(action).In(kit.Accent).Right()))
	return kit.Row(
		kit.Control{ID: id, Edge: edge, Press: func() { h.joiner.joinListed(row.Host, false) }, Child: summary},
		kit.Fixed(84, kit.Button("Watch", func() { h.joiner.joinListed(row.Host, true) }).As("watch "+id)),
	)
}
