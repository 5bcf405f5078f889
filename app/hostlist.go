package app

import (
	"slices"

	"darkcosmos/discovery"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
)

// hostList is the rooms nearby. It browses only while the device is in none.
type hostList struct {
	options *station.Options
	tasks   *tasks
	printer *report.Printer

	browser *discovery.Browser
	// fault says why there is no browser.
	fault      error
	rows       []hostRow
	remembered []known.Host
	// suggested is the ID of a row that can be joined, or empty. It stays on its game as others come and go.
	suggested string
	// lostSeat is the room that may still keep a seat for this pilot, or 0.
	lostSeat uint64
}

type hostRow struct {
	discovery.Host
	mismatch *lobby.Refusal
}

// joinable reports whether there is a seat to get. Other settings are no bar, since the host's can be used.
func (r hostRow) joinable() bool {
	return r.Reachable && !r.Closed && r.Pilots < r.MaxPilots && (r.mismatch == nil || r.mismatch.Reason == lobby.WrongContent)
}

// load reads what the device remembers of earlier rooms.
func (l *hostList) load(seat settings.Seat) (err error) {
	l.remembered, err = known.List(l.options.DataDir)
	l.lostSeat = seat.Lost(l.options.Name)
	return err
}

func (l *hostList) start() {
	if l.browser == nil {
		l.browser, l.fault = discovery.Browse(l.options.Browsing())
	}
	if l.fault != nil {
		return
	}
	for _, h := range l.remembered {
		l.browser.Remember(h.Address)
	}
}

func (l *hostList) stop() {
	if l.browser != nil {
		l.tasks.Go(l.browser.Close)
	}
	l.browser, l.rows, l.suggested = nil, nil, ""
}

func (l *hostList) refresh() {
	if l.browser == nil || !ready(l.browser.Changed()) {
		return
	}
	before := l.rows
	l.rows = nil
	for _, h := range l.browser.Hosts() {
		row := hostRow{Host: h}
		if h.Reachable {
			row.mismatch = station.Mismatch(h.Room, l.options.Content)
		}
		l.rows = append(l.rows, row)
		if !slices.ContainsFunc(before, func(old hostRow) bool { return old.Room == h.Room }) {
			l.printer.Print("listed", "", "name", h.Name, "address", h.Where(), "reachable", h.Reachable)
		}
	}
	l.suggest()
}

func (l *hostList) suggest() {
	before := l.suggested
	l.suggested = ""
	for _, row := range l.rows {
		if id := hostID(row.Host); row.joinable() && (l.suggested == "" || id == before) {
			l.suggested = id
		}
	}
}

// silent is the remembered hosts that do not answer. A room that was handed on is remembered at each of its hosts,
// so a name counts once, and not at all while a game is listed under it.
func (l *hostList) silent() (hosts []known.Host) {
	for _, old := range l.remembered {
		listed := slices.ContainsFunc(l.rows, func(r hostRow) bool { return r.Addr.String() == old.Address || r.Name == old.Name })
		if !listed && !slices.ContainsFunc(hosts, func(newer known.Host) bool { return newer.Name == old.Name }) {
			hosts = append(hosts, old)
		}
	}
	return hosts
}

// forget drops all that is remembered under a name. It is gone from the list even if the file cannot be written.
func (l *hostList) forget(name string) error {
	l.remembered = slices.DeleteFunc(l.remembered, func(old known.Host) bool { return old.Name == name })
	return known.Forget(l.options.DataDir, name)
}

// ready receives from a channel if that takes no waiting.
func ready(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (l *hostList) keepsSeat(h discovery.Host) bool {
	return h.ID == l.lostSeat && h.Phase == discovery.Running
}

// changed warns of a host that passes for a remembered one with another certificate.
func (l *hostList) changed(h discovery.Host) string {
	seen := known.Host{Name: h.Name, Address: h.Where(), Fingerprint: h.Fingerprint}
	return when(h.Reachable, known.Changed(l.remembered, seen))
}
