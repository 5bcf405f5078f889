package app

import (
	"os"
	"path/filepath"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/station"
)

func (u *ui) openSaves() {
	entries, err := saves.List(u.options.DataDir)
	var rows []kit.Element
	for _, e := range entries {
		remove := choice{"Delete", func() {
			u.try(os.Remove(e.Path))
			u.back()
			u.openSaves()
		}}
		rows = append(rows, kit.Row(u.saveRow(e), kit.Fixed(90, kit.Button("Delete", func() {
			u.ask("delete", "Delete this saved run?", "It can't be brought back.", cancel, remove)
		}).As("delete "+e.Path))))
	}
	u.open(func() kit.Page {
		page := u.sheet("saves", "Saved runs", listWidth, listOrNote(rows, err, "Nothing is saved yet. Pause a run and choose Save the run."))
		if len(entries) > 0 {
			page.Focus = entries[0].Path
		}
		return page
	})
}

func (u *ui) saveRow(e saves.Entry) kit.Element {
	if e.Err != nil {
		return badFile(e.Path, e.Err)
	}
	var crew []string
	for _, m := range e.Run.Roster.Seats {
		if m.Taken {
			crew = append(crew, shortName(m.Name))
		}
	}
	return kit.Control{ID: e.Path, Press: func() { u.host(station.HostOptions{Resume: e.Run}) }, Child: kit.Lines(
		kit.Strong(dotted(date(e.Run.Saved), "at "+clockTime(e.Run.Tick))), kit.Note(strings.Join(crew, ", ")).Clipped(2),
	)}
}

// badFile is a row for a file that cannot be used. It takes the focus, so that a list scrolls evenly.
func badFile(path string, err error) kit.Element {
	return kit.Control{ID: path, Child: kit.Lines(kit.Strong(filepath.Base(path)).In(kit.Muted).Clipped(1), kit.Note(sentence(err.Error())).In(kit.Alarm))}
}

// listOrNote is the rows of a folder, or why it has none.
func listOrNote(rows []kit.Element, err error, empty string) kit.Element {
	switch {
	case err != nil:
		return kit.Panel{Roomy: true, Edge: kit.Alarm, Child: kit.Body(sentence(err.Error()))}
	case len(rows) == 0:
		return kit.Panel{Roomy: true, Child: kit.Body(empty)}
	}
	return kit.Column(rows...)
}
