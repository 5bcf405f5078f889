package kit

import (
	"cmp"
	"math"
	"slices"
)

// Visit is what the player has done on a page.
type Visit struct {
	page   string
	Focus  string // empty until it is moved
	Scroll float32
	// browsing is true from a scroll until the focus moves. Otherwise the focus is kept in sight.
	browsing bool
}

// SetFocus moves the focus.
func (v *Visit) SetFocus(id string) { v.Focus, v.browsing = id, false }

// ScrollBy scrolls down by that many units.
func (v *Visit) ScrollBy(units float32) { v.Scroll, v.browsing = v.Scroll+units, true }

// Rect is a place in the window, in units.
type Rect struct{ X, Y, W, H float32 }

// Inset takes that much off each side.
func (r Rect) Inset(x, y float32) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Target is a Control, or a Field that acts as one, where it was placed.
type Target struct {
	Control
	Rect
	Field *Field
}

// Placement is a page as a platform has laid it out.
type Placement struct {
	// Targets are in reading order, and Focus is the ID of one, or empty.
	Targets []Target
	Focus   string
	// Safe is the window inside its margins, and Overflow how far the body can scroll.
	Safe     Rect
	Overflow float32
}

func (p *Placement) index(id string) int {
	return slices.IndexFunc(p.Targets, func(t Target) bool { return t.ID == id })
}

// Find returns the target with an ID, or nil.
func (p *Placement) Find(id string) *Target {
	if i := p.index(id); i >= 0 {
		return &p.Targets[i]
	}
	return nil
}

// Settle gives the focus to a control that exists, and scrolls to it. It reports whether either has moved.
func (p *Placement) Settle(page Page, v *Visit) bool {
	focus, scroll := p.Focus, v.Scroll
	p.Focus = ""
	if len(p.Targets) > 0 && !page.Playing {
		t := cmp.Or(p.Find(v.Focus), p.Find(page.Focus), &p.Targets[0])
		p.Focus = t.ID
		if !v.browsing {
			const context = 48
			below, above := t.Y+t.H+context-p.Safe.Y-p.Safe.H, t.Y-context-p.Safe.Y
			if t.Y+v.Scroll+t.H < p.Safe.Y+p.Safe.H*0.6 {
				above = -v.Scroll // all the way, since a heading takes no focus
			}
			v.Scroll += float32(math.Round(float64(min(max(0, below), above))))
		}
	}
	v.Scroll = max(0, min(p.Overflow, v.Scroll))
	return focus != p.Focus || scroll != v.Scroll
}

type direction struct{ x, y float32 }

var directions = map[Key]direction{KeyLeft: {-1, 0}, KeyRight: {1, 0}, KeyUp: {0, -1}, KeyDown: {0, 1}}

// IsArrow reports whether the key moves the focus in a direction.
func (k Key) IsArrow() bool { return directions[k] != direction{} }

// move goes to the next control, or scrolls through text that has none.
func (p *Placement) move(v *Visit, from Rect, way direction) {
	next, step := p.neighbour(from, way), p.Safe.H/2
	if next == nil || way.y > 0 && next.Y > p.Safe.Y+p.Safe.H+step || way.y < 0 && next.Y+next.H < p.Safe.Y-step {
		v.ScrollBy(way.y * step)
		return
	}
	v.SetFocus(next.ID)
}

// neighbour returns the nearest target in a direction, favouring those in line, or nil.
func (p *Placement) neighbour(from Rect, way direction) (nearest *Target) {
	// Turning every rectangle leaves only the case of going down.
	turn := func(r Rect) Rect {
		if way.x != 0 {
			r = Rect{r.Y, r.X, r.H, r.W}
		}
		if way.x+way.y < 0 {
			r.Y = -r.Y - r.H
		}
		return r
	}
	from = turn(from)
	var best float32
	for i := range p.Targets {
		to := turn(p.Targets[i].Rect)
		ahead, aside := to.Y-from.Y-from.H, max(0, to.X-from.X-from.W+1, from.X-to.X-to.W+1)
		cost := ahead + 0.05*max(to.X-from.X, from.X-to.X)
		if aside > 0 {
			cost += 40 + 3*aside
		}
		if ahead > -1 && (nearest == nil || cost < best) {
			nearest, best = &p.Targets[i], cost
		}
	}
	return nearest
}
