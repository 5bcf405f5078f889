package app

import (
	"sync/atomic"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

// tab is what a browser's page does about being reloaded or closed, which leaves no time for a goodbye.
// Its methods are called from the page's events, and so use none of the shell.
type tab struct {
	node atomic.Pointer[station.Station] // nil outside a room
}

// hostsOthers returns the view of a room in which others depend on this page, or nil.
func (t *tab) hostsOthers() *station.View {
	var view station.View
	if node := t.node.Load(); node != nil {
		node.Read(&view)
	}
	return either(view.Hosting && view.Phase != netplay.Gone && othersPresent(&view) > 0, &view, nil)
}

// hide comes whenever the page goes out of sight, since a phone may end it from there unannounced.
func (t *tab) hide() {
	if node := t.node.Load(); node != nil {
		node.Flush()
	}
}

// unload returns the run that a reload is to resume for its guests, or 0. That run is not handed over, which
// would give up the host's ship. A lobby has no successor, so its guests are sent home.
func (t *tab) unload() (run uint64) {
	t.hide()
	view, node := t.hostsOthers(), t.node.Load()
	switch {
	case view == nil:
	case view.Roster.Running:
		return view.Run.ID
	default:
		node.Leave(false)
	}
	return 0
}

// resume hosts a run at once from its newest save.
func (s *shell) resume(run uint64) {
	entries, _ := saves.List(s.prefs.options.DataDir) // Saved runs says what is wrong
	for _, e := range entries {
		if e.Err == nil && e.Run.Run.ID == run {
			s.host(station.HostOptions{Resume: e.Run, StartWith: 1})
			return
		}
	}
}
