package app

import (
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

type replaysScreen struct {
	nav  *navigator
	list fileList
}

// openReplays lists the files at once, and fills each row in as its file is read.
func openReplays(nav *navigator, dataDir string) {
	row := func(path, title, facts string) kit.Element {
		lines := kit.Lines(kit.Strong(title).Clipped(2), kit.Note(facts).Clipped(2))
		return kit.Control{ID: path, Press: func() { openReplay(nav, path) }, Child: lines}
	}
	files, err := recordings.List(recordings.Dir(dataDir))
	list := fileList{err: err}
	for _, f := range files {
		list.add(f.Path, row(f.Path, date(f.Modified), "Reading…"))
	}
	ctx := nav.open(replaysScreen{nav, list})
	nav.tasks.Go(func() {
		for i := 0; i < len(files) && ctx.Err() == nil; i++ {
			var read kit.Element
			if r, err := recordings.Open(files[i].Path); err != nil {
				read = badFile(files[i].Path, err)
			} else {
				read = row(files[i].Path, dotted(date(r.Recorded), shortName(r.Room)), describeReplay(r))
			}
			nav.tasks.post(func() { list.rows[i] = read })
		}
	})
}

func (r replaysScreen) page() kit.Page {
	return r.nav.sheet("replays", "Replays", listWidth,
		r.list.element("Every run is recorded, and shows here once you have flown one."),
		kit.If(inBrowser, kit.Note("A browser keeps replays only until the page is closed or reloaded.")),
	).FocusedOn(r.list.first)
}

func describeReplay(r *replay.Replay) string {
	var crew []string
	for _, p := range r.Run.Start.Pilots {
		if p != nil {
			crew = append(crew, shortName(p.Name))
		}
	}
	ending, _ := outcome(r.End)
	switch {
	case !r.Complete:
		ending = "Unfinished"
	case r.End == session.Finished && r.LastTick == r.Run.Limit:
		ending = "Time was up"
	}
	return dotted(clockTime(r.LastTick-r.FirstTick-r.IdleTicks), ending, strings.Join(crew, ", "))
}
