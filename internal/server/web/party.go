package web

import (
	"cmp"
	"slices"
	"time"

	"darkcosmos/internal/server/store"
)

const (
	// Tonight is how long a result counts. A party goes on past midnight, so it is no calendar day.
	Tonight   = 12 * time.Hour
	bestShown = 5
	// announcementLife is long enough for everyone to look up from a run.
	announcementLife = 5 * time.Minute
)

// Crew is one of tonight's best.
type Crew struct {
	Room   string   `json:"room"`
	Pilots []string `json:"pilots"`
	Gold   int32    `json:"gold"`
	Ticks  uint32   `json:"ticks"`
	Reason string   `json:"reason"`
	ended  time.Time
}

// BestCrews ranks results by their gold, and then by their length. It belongs to one goroutine.
type BestCrews struct {
	all []Crew // best first
	// shown is nil after a change, and is never changed itself.
	shown []Crew
}

// Add takes results in any order.
func (b *BestCrews) Add(results ...store.Result) {
	for _, r := range results {
		crew := Crew{Room: r.Room, Gold: r.Gold, Ticks: r.Ticks, Reason: r.Outcome, ended: r.Ended}
		for _, p := range r.Pilots {
			crew.Pilots = append(crew.Pilots, p.Name)
		}
		slices.Sort(crew.Pilots)
		if crew.Gold > 0 {
			b.all = append(b.all, crew)
		}
	}
	slices.SortStableFunc(b.all, func(x, y Crew) int { return cmp.Or(cmp.Compare(y.Gold, x.Gold), cmp.Compare(y.Ticks, x.Ticks)) })
	b.shown = nil
}

// At returns the best few, each crew with its best run only.
func (b *BestCrews) At(now time.Time) []Crew {
	old := func(c Crew) bool { return now.Sub(c.ended) > Tonight }
	if b.shown != nil && !slices.ContainsFunc(b.shown, old) {
		return b.shown
	}
	b.all, b.shown = slices.DeleteFunc(b.all, old), []Crew{}
	for _, crew := range b.all {
		listed := slices.ContainsFunc(b.shown, func(other Crew) bool { return slices.Equal(other.Pilots, crew.Pilots) })
		if !listed && len(b.shown) < bestShown {
			b.shown = append(b.shown, crew)
		}
	}
	return b.shown
}

// Announcement is the admin's latest line.
type Announcement struct {
	Text  string `json:"text"`
	until time.Time
}

// Announce returns one that is shown from now on.
func Announce(text string, now time.Time) *Announcement {
	return &Announcement{text, now.Add(announcementLife)}
}

// At returns nil once its time is over, and for nil.
func (a *Announcement) At(now time.Time) *Announcement {
	if a == nil || now.After(a.until) {
		return nil
	}
	return a
}
