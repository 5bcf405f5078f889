package app

import (
	"fmt"
	"image/color"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// featsScreen is what there is to aim for, and the best results so far.
type featsScreen struct {
	nav    *navigator
	wallet *wallet
}

func (f featsScreen) page() kit.Page {
	records, done := f.wallet.Records, 0
	var feats []kit.Element
	for feat := range game.FeatCount {
		has := records.Feats.Has(feat)
		done += either(has, 1, 0)
		title := kit.Row(kit.Strong(feat.String()), kit.Fixed(50, kit.Note(when(has, "Done")).In(kit.Good).Right()))
		// It takes the focus, so that a remote can scroll.
		feats = append(feats, kit.Control{ID: feat.String(), Edge: either[color.Color](has, kit.Good, nil), Child: kit.Lines(
			title, kit.Note(feat.Goal()), kit.Note(feat.Reward()).In(either(has, kit.Good, kit.Gold)),
		)})
	}
	return f.nav.sheet("feats", "Feats and records", fullWidth,
		kit.Control{ID: "records", Child: f.bestResults()},
		kit.Body(fmt.Sprintf("%d of %d feats%s", done, game.FeatCount, when(f.wallet.onServer, " on this server"))).In(kit.Muted),
		kit.Grid(270, feats...),
	).FocusedOn("records")
}

func (f featsScreen) bestResults() kit.Element {
	head := []kit.Element{kit.Note("Pilots")}
	for d := range game.DifficultyCount {
		head = append(head, kit.Strong(d.String()).Sized(15))
	}
	rows := []kit.Element{kit.Row(head...)}
	for crew := uint8(1); crew <= session.Seats; crew++ {
		row := []kit.Element{kit.Note(fmt.Sprint(crew))}
		for d := range game.DifficultyCount {
			best, flown := f.wallet.Records.Best(d, crew)
			row = append(row, kit.Note(either(flown, resultText(best), "–")).In(either(best.Won, kit.Good, kit.Paper)))
		}
		rows = append(rows, kit.Row(row...))
	}
	return kit.Lines(rows...)
}

func resultText(r game.Result) string {
	return either(r.Won, "Won in ", "Lasted ") + clockTime(r.Seconds*session.TickRate)
}
