package app

import (
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// openReplays lists the files at once, and fills each row in as its file is read.
func (u *ui) openReplays() {
	files, err := recordings.List(recordings.Dir(u.options.DataDir))
	rows := make([]kit.Element, len(files))
	for i, f := range files {
		rows[i] = u.replayRow(f.Path, date(f.Modified), "Reading…")
	}
	ctx := u.open(func() kit.Page {
		page := u.sheet("replays", "Replays", listWidth, listOrNote(rows, err, "Every run is recorded, and shows here once you have flown one."),
			kit.If(inBrowser, kit.Note("A browser keeps replays only until the page is closed or reloaded.")))
		if len(files) > 0 {
			page.Focus = files[0].Path
		}
		return page
	})
	u.closing.Go(func() {
		for i := 0; i < len(files) && ctx.Err() == nil; i++ {
			var row kit.Element
			if r, err := recordings.Open(files[i].Path); err != nil {
				row = badFile(files[i].Path, err)
			} else {
				row = u.replayRow(files[i].Path, dotted(date(r.Recorded), shortName(r.Room)), describeReplay(r))
			}
			u.post(func() { rows[i] = row })
		}
	})
}

func (u *ui) replayRow(path, title, facts string) kit.Element {
	return kit.Control{ID: path, Press: func() { u.openReplay(path) }, Child: kit.Lines(kit.Strong(title).Clipped(2), kit.Note(facts).Clipped(2))}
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
	return dotted(clockTime(r.LastTick-r.FirstTick), ending, strings.Join(crew, ", "))
}
