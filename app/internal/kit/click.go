package kit

import (
	"math"
	"time"
)

const (
	// doubleClick and doubleReach are how soon and how near, in units, the second half of a double click or tap is.
	doubleClick, doubleReach = 500 * time.Millisecond, 40
	// reaction is how long a press may still be meant for the page before.
	reaction = 400 * time.Millisecond
)

// click is the latest press of the main button or of a finger.
type click struct {
	page, id string
	x, y     float32
	at       time.Time
	// hasty may have been meant for something else, and stray surely was.
	hasty, stray bool
}

// BeginClick notes where the main button or a finger went down: on the control with that ID, or on none.
func (s *Stage) BeginClick(id string, x, y float32, at time.Time) {
	before := s.click
	near := math.Hypot(float64(x-before.x), float64(y-before.y)) < doubleReach
	double := near && at.Sub(before.at) < doubleClick
	s.click = click{
		page: s.page.ID, id: id, x: x, y: y, at: at,
		hasty: double || at.Sub(s.turned) < reaction,
		stray: double && before.page != s.page.ID && !before.stray,
	}
}

// EndClick presses the control under a click, at that share of its width, if the click also began on it.
func (s *Stage) EndClick(id string, share float32) {
	defer s.Update()
	c, t := s.click, s.placed.Find(id)
	s.click.id = ""
	switch {
	case t == nil, t.Field != nil, c.id != id, c.page != s.page.ID:
	case c.stray, c.hasty && t.Careful:
	case t.Point != nil:
		s.Visit().SetFocus(id)
		t.Point(max(0, min(1, share)))
	default:
		s.Activate(t.Control)
	}
	// What was clicked is in sight, and scrolling to it would put something else under the pointer.
	if v := s.Visit(); v.Focus == id {
		v.browsing = true
	}
}
