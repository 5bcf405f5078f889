package app

import (
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
)

// lostLinkScreen shows while a client looks for its host again.
type lostLinkScreen struct{ room *room }

func (l lostLinkScreen) page() kit.Page {
	r, view := l.room, &l.room.view
	text := "Looking for it" + when(view.Roster.Running, ", or for a pilot who takes over,") + " for up to two minutes." +
		when(view.CanTakeOver, " If you go on without it, this device becomes the host and the others follow.")
	save := kit.If(view.Roster.Running && r.seated(), kit.Button("Save the run", r.save))
	page := dialog("reconnecting", "Host disconnected", text, progress(r.busy()),
		kit.If(view.CanTakeOver, kit.Primary("Go on without the host", func() { r.try(r.node.TakeOver()) })),
		kit.Grid(200, save, kit.Button("Leave", r.askToLeave)),
	)
	page.Back, page.Key = r.askToLeave, r.lateDash
	return page
}

// linkWarning says that the host, or a pilot, has fallen silent.
func linkWarning(view *station.View) kit.Element {
	warn := func(text string, more kit.Element) kit.Element {
		return kit.Panel{Edge: kit.Alarm, Child: kit.Lines(kit.Strong(text).In(kit.Alarm).Centred().Clipped(3), more)}
	}
	switch {
	case view.Quiet >= station.SilenceWarning:
		return warn("No word from the host for "+seconds(view.Quiet), nil)
	case view.Syncing:
		return warn("Fetching the host's state…", progress(float32(view.Progress)))
	}
	for seat, m := range view.Roster.Seats {
		quiet := view.Health[seat].Quiet
		if m.Taken && !m.Away && uint8(seat) != view.Seat && quiet >= station.SilenceWarning {
			return warn("No word from "+shortName(m.Name)+" for "+seconds(quiet), nil)
		}
	}
	return nil
}
