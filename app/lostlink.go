package app

import (
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// cause is why a device is cut off from its room, as the link_lost event names it.
type cause string

const (
	linked       cause = ""
	byNetwork    cause = "network"
	byRelay      cause = "relay"
	byHost       cause = "host"
	byMerge      cause = "merge"
	causeUnknown cause = "unknown"
)

func causeOf(view *station.View) cause {
	switch {
	case !view.Searching && !view.Merging:
		return linked
	case view.Lost == netplay.LostNetwork:
		return byNetwork
	case view.Lost == netplay.LostRelay:
		return byRelay
	case view.Lost == netplay.LostHost:
		return byHost
	case view.Merging:
		return byMerge
	}
	return causeUnknown
}

const networkLost = "This device has lost its network"

// lostLinkScreen shows while a device looks for its host again, or goes over to another.
type lostLinkScreen struct{ room *room }

func (l lostLinkScreen) page() kit.Page {
	r, view := l.room, &l.room.view
	title, text := l.words()
	save := kit.If(view.Phase == netplay.Flying && r.canSave(), kit.Button("Save the run", r.save))
	// It comes last, so that no single stray arrow reaches it.
	offer := kit.Column(
		kit.Button("Go on without the host", func() { r.try(r.node.TakeOver()) }),
		kit.Note("This device then hosts. If the run has gone on elsewhere too, the two join up once they can."),
	)
	return r.guarded(dialog("reconnecting", title, text,
		waitControl("Trying to connect…", r.busy()),
		kit.Grid(200, save, kit.Button("Leave", r.askToLeave)),
		kit.If(view.CanTakeOver, offer),
	), r.askToLeave)
}

func (l lostLinkScreen) words() (title, text string) {
	view := &l.room.view
	switch causeOf(view) {
	case byNetwork:
		return networkLost, "Check its Wi-Fi or cable. It goes back in by itself." +
			when(l.room.seated(), " A seat is kept for two minutes.")
	case byRelay:
		return "The relay can't be reached", "The link to the relay " + view.RelayName + " is down. " +
			"The host may be fine. Trying again for up to two minutes."
	case byMerge:
		return "Joining the others", "This run is under way on another host too, and this device is going over to it."
	case byHost:
		heirs := view.Roster.Running && hasOtherSuccessor(view)
		return "The host can't be reached",
			"Looking for it" + when(heirs, ", or for a pilot who takes over,") + " for up to two minutes."
	}
	return "The connection is lost", "Trying again for up to two minutes."
}

func hasOtherSuccessor(view *station.View) bool {
	successors := view.Roster.Successors()
	return len(successors) > 1 || len(successors) == 1 && !view.Places().Set().Has(successors[0])
}

// linkWarning says that the host, or a pilot, has fallen silent, and why if this device knows.
func linkWarning(view *station.View) kit.Element {
	switch fault := ownFault(view); {
	case fault != nil:
		return fault
	case view.Quiet >= station.SilenceWarning:
		return warning("No word from the host for "+seconds(view.Quiet), nil)
	case view.Syncing:
		return warning("Fetching the host's state…", progress(float32(view.Progress)))
	case view.Picture.Stranded:
		return warning("Waiting for the host…", nil)
	}
	for seat, m := range view.Roster.Seats {
		quiet := view.Health[seat].Quiet
		if m.Taken && !m.Away && !view.Places().Set().Has(uint8(seat)) && quiet >= station.SilenceWarning {
			return warning("No word from "+shortName(m.Name)+" for "+seconds(quiet), nil)
		}
	}
	return nil
}

// ownFault names this device's network or relay while somebody is missed for it. One who flies alone needs neither.
func ownFault(view *station.View) kit.Element {
	missed, missedByRelay := view.Quiet >= station.SilenceWarning, false
	for seat, m := range view.Roster.Seats {
		if view.Hosting && (dropped(m) || view.Health[seat].Quiet >= station.SilenceWarning) {
			missed, missedByRelay = true, missedByRelay || m.Relayed
		}
	}
	switch {
	case missed && view.Lost == netplay.LostNetwork:
		return warning(networkLost, kit.Note("Check its Wi-Fi or cable.").Centred())
	case missedByRelay && view.Relay.Problem != "":
		return warning("Cut off from the relay", kit.Note(view.Relay.Problem).Centred())
	}
	return nil
}

// dropped tells a pilot whose link has ended from one who has yet to come back to a saved run.
func dropped(m lobby.Member) bool { return m.Away && !m.Saved }

func warning(text string, more kit.Element) kit.Element {
	return kit.Panel{Edge: kit.Alarm, Child: kit.Lines(kit.Strong(text).In(kit.Alarm).Centred().Clipped(3), more)}
}
