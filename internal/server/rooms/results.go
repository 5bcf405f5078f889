package rooms

import (
	"fmt"
	"slices"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

const (
	// stopped is the outcome of a run that its room's leader has ended.
	stopped = "stopped"
	// maxDeparted bounds a result, however many come and go.
	maxDeparted = 256
)

// stint is what one pilot has done in a run.
type stint struct {
	store.Score
	// Who tells namesakes apart: it is the account, or else the device.
	Who string `json:"who"`
}

// withStint adds what a seat's ship has done to a list that starts with the departed. A pilot who has left and come back stays one.
func (r *room) withStint(stints []stint, sim *game.Sim, seat uint8) []stint {
	ship, m := sim.Pilot(seat), r.members[seat]
	if !ship.Present || !m.Taken {
		return stints
	}
	next := stint{store.Score{Name: ship.Name, Kills: ship.Kills, Gold: new(ship.Gold)}, fmt.Sprintf("%.8x", m.Device)}
	if m.Account != 0 {
		next.Who = fmt.Sprint(m.Account)
	}
	// A guest's kills are not those of the pilot who brought it.
	if m.Place == 0 {
		next.Pilot = m.Account
	}
	i := slices.IndexFunc(r.departed, func(s stint) bool { return s.Who == next.Who && s.Name == next.Name })
	if i < 0 {
		return append(stints, next)
	}
	stints[i].Kills, stints[i].Gold = stints[i].Kills+next.Kills, next.Gold
	return stints
}

// depart keeps the score of a pilot whose seat has been freed, before another takes it.
func (r *room) depart(seat uint8) {
	if sim := r.sim(); sim != nil && len(r.departed) < maxDeparted {
		r.departed = r.withStint(r.departed, sim, seat)
	}
}

func (r *room) ended(e station.Ended) {
	outcome, roster := string(e.Reason), r.Lobby().Roster()
	switch taken, _ := roster.Count(); {
	case e.End != session.Stopped:
	case taken == 0:
		outcome = string(netplay.Left)
	default:
		outcome = stopped
	}
	for _, m := range r.members {
		if m.Account != 0 {
			r.set.Earned(m.Account)
		}
	}
	r.report(r.tracker.Opened.Run.ID, r.tracker.Sim, outcome)
	r.set.Ledger.DropRoom(r.id)
	r.saveAt = 0
}

// report stores the result of a run that goes no further.
func (r *room) report(run uint64, sim *game.Sim, outcome string) {
	result := store.Result{Run: fmt.Sprintf("%016x", run), Room: r.name, Outcome: outcome, Ended: time.Now(), Ticks: sim.Status().Tick}
	stints := r.departed
	for seat := range uint8(session.Seats) {
		stints = r.withStint(stints, sim, seat)
	}
	for _, s := range stints {
		result.Gold, result.Pilots = max(result.Gold, *s.Gold), append(result.Pilots, s.Score)
	}
	r.departed = nil
	r.set.Ledger.Result(result)
	r.set.Finished(result)
	r.log.Info("run ended", "reason", outcome, "tick", result.Ticks, "gold", result.Gold)
}
