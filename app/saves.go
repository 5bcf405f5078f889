package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/station"
)

// savesScreen lists the saved runs. Pressing one hosts it.
type savesScreen struct {
	nav     *navigator
	notices *notices
	dataDir string
	host    func(station.HostOptions)
	deleted func()
	list    fileList
}

// open reads the folder, and shows it.
func (s savesScreen) open() {
	entries, err := saves.List(s.dataDir)
	s.list = fileList{err: err}
	for _, e := range entries {
		remove := kit.Button("Delete", func() { s.askToDelete(e.Path) }).As("delete " + e.Path)
		s.list.add(e.Path, kit.Row(s.row(e), kit.Fixed(90, remove)))
	}
	s.nav.open(s)
}

func (s savesScreen) page() kit.Page {
	rows := s.list.element("Nothing is saved yet. A run is saved as you fly it, until it ends.")
	rule := fmt.Sprintf("The newest %d automatic saves are kept. Those that you make yourself stay until you delete them.",
		saves.MaxAutomatic)
	return s.nav.sheet("saves", "Saved runs", listWidth, rows, kit.Note(rule)).FocusedOn(s.list.first)
}

func (s savesScreen) row(e saves.Entry) kit.Element {
	if e.Err != nil {
		return badFile(e.Path, e.Err)
	}
	facts := dotted(date(e.Run.Saved), savedAt(e.Run))
	return kit.Control{ID: e.Path, Press: func() { s.host(station.HostOptions{Resume: e.Run}) }, Child: kit.Lines(
		kit.Strong(facts), kit.Note(dotted(when(e.Automatic, "Automatic"), crewOf(e.Run))).Clipped(2),
	)}
}

func savedAt(run *saves.Run) string { return "at " + clockTime(run.Clock) }

func crewOf(run *saves.Run) string {
	var crew []string
	for _, m := range run.Roster.Seats {
		if m.Taken {
			crew = append(crew, shortName(m.Name))
		}
	}
	return strings.Join(crew, ", ")
}

func (s savesScreen) askToDelete(path string) {
	s.nav.ask("delete", "Delete this saved run?", "It can't be brought back.", cancel, choice{"Delete", func() {
		s.notices.try(os.Remove(path))
		s.deleted()
		s.nav.back()
		s.open()
	}})
}

// fileList is the rows of a folder, or why it has none.
type fileList struct {
	rows  []kit.Element
	first string // the first row's path, which is its ID
	err   error
}

func (l *fileList) add(path string, row kit.Element) {
	l.rows, l.first = append(l.rows, row), cmp.Or(l.first, path)
}

func (l *fileList) element(ifEmpty string) kit.Element {
	switch {
	case l.err != nil:
		return kit.Panel{Roomy: true, Edge: kit.Alarm, Child: kit.Body(sentence(l.err.Error()))}
	case len(l.rows) == 0:
		return kit.Panel{Roomy: true, Child: kit.Body(ifEmpty)}
	}
	return kit.Column(l.rows...)
}

// badFile is a row for a file that cannot be used. It takes the focus, so that a list scrolls evenly.
func badFile(path string, err error) kit.Element {
	name := kit.Strong(filepath.Base(path)).In(kit.Muted).Clipped(1)
	return kit.Control{ID: path, Child: kit.Lines(name, kit.Note(sentence(err.Error())).In(kit.Alarm))}
}
