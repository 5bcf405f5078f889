package app

import (
	"fmt"
	"image/color"
	"slices"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
)

// hostList is the rooms nearby. It browses only while the device is in none.
type hostList struct {
	browser *discovery.Browser
	// fault says why there is no browser.
	fault      error
	rows       []hostRow
	remembered []known.Host
	// lostSeat is the room that may still keep a seat for this pilot, or 0.
	lostSeat uint64
}

type hostRow struct {
	discovery.Host
	mismatch *lobby.Refusal
}

// maxSilentHosts is how many remembered hosts are listed though they do not answer.
const maxSilentHosts = 2

func (l *hostList) startBrowsing(u *ui) {
	if l.browser == nil {
		if l.browser, l.fault = discovery.Browse(u.options.Discovery); l.fault != nil {
			return
		}
	}
	for _, h := range l.remembered {
		l.browser.Remember(h.Address)
	}
}

func (l *hostList) stopBrowsing(u *ui) {
	if l.browser != nil {
		u.closing.Go(l.browser.Close)
	}
	l.browser, l.rows = nil, nil
}

func (l *hostList) refresh(u *ui) {
	if l.browser == nil {
		return
	}
	select {
	case <-l.browser.Changed():
	default:
		return
	}
	before := l.rows
	l.rows = nil
	for _, h := range l.browser.Hosts() {
		row := hostRow{Host: h}
		if h.Reachable {
			row.mismatch = station.Mismatch(h.Room, u.options.Content)
		}
		if l.rows = append(l.rows, row); !slices.ContainsFunc(before, func(old hostRow) bool { return old.Room == h.Room }) {
			u.printer.Print("listed", "", "name", h.Name, "address", h.Where(), "reachable", h.Reachable)
		}
	}
}

func (l *hostList) withLostSeat() (discovery.Host, bool) {
	for _, row := range l.rows {
		if row.ID == l.lostSeat && row.Reachable && row.Phase == discovery.Running {
			return row.Host, true
		}
	}
	return discovery.Host{}, false
}

// changed warns of a host that passes for a remembered one with another certificate.
func (l *hostList) changed(h discovery.Host) string {
	return when(h.Reachable, known.Changed(l.remembered, known.Host{Name: h.Name, Address: h.Where(), Fingerprint: h.Fingerprint}))
}

func hostID(h discovery.Host) string { return fmt.Sprintf("host %x %x", h.ID, h.Fingerprint[:4]) }

func (u *ui) hostRows() kit.Element {
	l := &u.home.hostList
	var rows []kit.Element
	for _, row := range l.rows {
		rows = append(rows, u.hostRow(row))
	}
	switch {
	case l.fault != nil:
		rows = append(rows, kit.Panel{Edge: kit.Alarm, Child: kit.Body(fmt.Sprintf("Can't look for games: %v. Typing an address may still work.", l.fault))})
	case len(rows) == 0 && inBrowser:
		rows = append(rows, kit.Panel{Roomy: true, Child: kit.Lines(
			kit.Body("Ask the host for the room code."), kit.Note("A game shows here only if its host lists it, under Internet play in the settings."),
		)})
	case len(rows) == 0:
		rows = append(rows, kit.Panel{Roomy: true, Child: kit.Lines(
			kit.Body("Looking for games…"), kit.Note("One shows here as soon as someone presses Host. If it doesn't, type its "+u.joinWords()+"."),
		)})
	}
	silent := 0
	for _, old := range l.remembered {
		listed := func(r hostRow) bool {
			return r.Addr.String() == old.Address || r.Name == old.Name && r.Fingerprint == old.Fingerprint
		}
		if silent < maxSilentHosts && !slices.ContainsFunc(l.rows, listed) {
			silent++
			rows = append(rows, kit.Control{
				ID: "remembered " + old.Address, Press: func() { u.joinTyped(old.Address, station.GuestOptions{}) },
				Child: kit.Lines(kit.Strong(old.Name).In(kit.Muted).Clipped(1), kit.Note(dotted("Played here before", "not answering now", old.Address))),
			})
		}
	}
	return kit.Column(rows...)
}

func (u *ui) hostRow(row hostRow) kit.Element {
	h := row.Host
	name := kit.Strong(h.Label).Clipped(3)
	if !h.Reachable {
		return kit.Control{
			ID: hostID(h), Press: func() { u.openDoctor(h.Addr.String()) },
			Child: kit.Lines(name.In(kit.Muted), kit.Note(h.Problem).In(kit.Gold)),
		}
	}
	phase, action := "In the lobby", "Join"
	if h.Phase == discovery.Running {
		phase = "Flying"
	}
	var edge color.Color
	mine := h.ID == u.home.lostSeat && h.Phase == discovery.Running
	switch {
	case mine:
		action, edge = "Rejoin", kit.Good
	case h.Closed:
		action = "Closed"
	case h.Pilots >= h.MaxPilots:
		action = "Full"
	}
	facts := dotted(fmt.Sprintf("%d/%d pilots", h.Pilots, h.MaxPilots), phase, when(h.Addr.IsValid(), millis(h.Ping)), h.Where(),
		when(h.Password, "🔒\u00a0Password"), when(h.Token, "🔒\u00a0Sign-in"), when(h.Remembered, "Played here before"))
	lines := []kit.Element{
		name, kit.Note(facts), kit.Note(when(mine, "You were in this run. Rejoin to get your ship back.")).In(kit.Good),
		kit.Note(when(u.home.changed(h) != "", "Its certificate has changed since you last joined.")).In(kit.Alarm),
	}
	if row.mismatch != nil {
		lines = append(lines, kit.Note(sentence(row.mismatch.Text)).In(kit.Gold))
	}
	return kit.Row(
		kit.Control{
			ID: hostID(h), Edge: edge, Press: func() { u.joinListed(h, false) },
			Child: kit.Row(kit.Lines(lines...), kit.Fixed(60, kit.Strong(action).In(kit.Accent).Right())),
		},
		kit.Fixed(84, kit.Button("Watch", func() { u.joinListed(h, true) }).As("watch "+hostID(h))),
	)
}
