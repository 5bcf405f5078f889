package pads

import (
	"math"
	"slices"
	"time"

	"darkcosmos/app/internal/kit"
)

const (
	// travel is how far an axis must go from its rest to count, and slack how near it must come back.
	travel, slack = 0.6, 0.3
	// settle outlasts a stick's spring and a button's bounce.
	settle = 120 * time.Millisecond
	// stuck is when a control that stays away from its rest is taken for a switch or a throttle.
	stuck = 5 * time.Second
)

// Setup learns a pad's layout by asking for one control after another. Each counts once it is let go.
type Setup struct {
	mapping Mapping
	step    int
	remark  string
	// rest is where each axis lies untouched, and before is the last reading. Both are empty until the first.
	rest   []float64
	before kit.Raw
	held   *hold
}

// hold is a control that has been pressed, and not yet let go.
type hold struct {
	// source is a half for an axis: the way that it went.
	source
	since time.Time
	// away is when it was last not at rest, and highest is an axis's greatest value.
	away    time.Time
	highest float64
}

// Prompt is what a Setup wants of the player now.
type Prompt struct {
	Ask, Use string
	// Remark says why the last press did not count.
	Remark string
	// Holding is true until the pressed control is let go.
	Holding bool
	// Step counts from 0. The first cannot be skipped.
	Step, Steps int
}

// NewSetup begins with a pad's first control.
func NewSetup(pad kit.Pad) *Setup {
	return &Setup{mapping: Mapping{GUID: pad.GUID, Name: pad.Name, Platform: Platform}}
}

// Result is the mapping, once every step is behind.
func (s *Setup) Result() (m Mapping, done bool) { return s.mapping, s.step == len(steps) }

// Prompt is that of the last step once all are behind.
func (s *Setup) Prompt() Prompt {
	now := steps[min(s.step, len(steps)-1)]
	return Prompt{Ask: now.ask, Use: now.use, Remark: s.remark, Holding: s.held != nil, Step: s.step, Steps: len(steps)}
}

// Skip passes over a control that the pad lacks.
func (s *Setup) Skip() {
	if s.step > 0 && s.step < len(steps) {
		s.advance(1 + steps[s.step].skips)
	}
}

// Undo asks again for the last control that was learnt.
func (s *Setup) Undo() {
	last := len(s.mapping.bindings) - 1
	if last < 0 {
		return
	}
	s.step = slices.IndexFunc(steps, func(t step) bool { return t.target == s.mapping.bindings[last].target })
	s.mapping.bindings, s.held, s.remark = s.mapping.bindings[:last], nil, ""
}

// Feed takes each frame's reading. An empty one, of a pad that is unplugged or out of focus, drops a press under way.
func (s *Setup) Feed(raw kit.Raw, now time.Time) {
	switch {
	case s.step == len(steps):
	case len(raw.Buttons) != len(s.before.Buttons), len(raw.Axes) != len(s.before.Axes):
		s.held, s.rest = nil, slices.Clone(raw.Axes)
	case s.held != nil:
		s.awaitRelease(raw, now)
	default:
		if pressed, ok := s.pressed(raw); ok {
			s.held = &hold{source: pressed, since: now, away: now, highest: at(raw.Axes, pressed.index)}
		}
	}
	s.before = kit.Raw{Buttons: slices.Clone(raw.Buttons), Axes: slices.Clone(raw.Axes), Hats: slices.Clone(raw.Hats)}
}

// pressed finds a control that went down since the last reading. Only a change counts, since some pads have
// buttons that are always on, and some triggers are both a button and an axis.
func (s *Setup) pressed(raw kit.Raw) (source, bool) {
	for i, down := range raw.Buttons {
		if down && !s.before.Buttons[i] {
			return source{kind: 'b', index: i}, true
		}
	}
	for i, ways := range raw.Hats {
		if at(s.before.Hats, i) == 0 && slices.Contains([]uint8{1, 2, 4, 8}, ways) {
			return source{kind: 'h', index: i, way: ways}, true
		}
	}
	found, furthest := source{}, travel
	for i, value := range raw.Axes {
		if gone := math.Abs(value - s.rest[i]); gone > furthest && math.Abs(s.before.Axes[i]-s.rest[i]) <= travel {
			found, furthest = source{kind: 'a', index: i, half: "+"}, gone
			if value < s.rest[i] {
				found.half = "-"
			}
		}
	}
	return found, found.kind != 0
}

func (s *Setup) awaitRelease(raw kit.Raw, now time.Time) {
	h := s.held
	switch resting := s.resting(raw); {
	case resting && now.Sub(h.away) >= settle:
		s.held = nil
		s.take(h.source)
	case resting:
	case now.Sub(h.since) < stuck:
		h.away = now
	default:
		s.held, s.rest = nil, slices.Clone(raw.Axes)
		s.remark = "That one stayed down, so it did not count."
	}
}

// resting reports whether the held control is back.
func (s *Setup) resting(raw kit.Raw) bool {
	h := s.held
	if h.kind != 'a' {
		level, _ := h.level(raw)
		return level == 0
	}
	value := raw.Axes[h.index]
	h.highest = max(h.highest, value)
	// Some systems give 0 for a trigger until it is first pulled, and only then its true rest.
	target := steps[s.step].target
	if (target == "lefttrigger" || target == "righttrigger") && h.highest > travel && value < slack-1 && !s.uses(h.source) {
		s.rest[h.index], h.half = -1, "+"
	}
	return math.Abs(value-s.rest[h.index]) < slack
}

// take acts on a control that was pressed and let go.
func (s *Setup) take(pressed source) {
	now := steps[s.step]
	centred := pressed.kind == 'a' && math.Abs(s.rest[pressed.index]) < 0.5
	if pressed.kind == 'a' && (now.wantsAxis() || !centred) {
		pressed.half, pressed.inverted = "", pressed.half == "-"
	}
	switch {
	case s.step > 0 && pressed == s.mapping.bindings[0].source:
		s.Skip()
	case s.uses(pressed):
		s.remark = "That one is already in use."
	case now.wantsAxis() && !centred:
		s.remark = "That is not a stick."
	default:
		s.mapping.bindings = append(s.mapping.bindings, binding{now.target, pressed})
		s.advance(1)
	}
}

func (s *Setup) uses(other source) bool {
	return slices.ContainsFunc(s.mapping.bindings, func(b binding) bool {
		apart := b.half != "" && other.half != "" && b.half != other.half
		return b.kind == other.kind && b.index == other.index && b.way == other.way && !apart
	})
}

func (s *Setup) advance(by int) {
	s.step, s.held, s.remark = s.step+by, nil, ""
	if s.step != afterMove || s.has("leftx", "lefty") || s.has("dpup", "dpdown", "dpleft", "dpright") {
		return
	}
	s.step, s.remark = firstMove, "To fly, a pad needs the left stick or the whole D-pad."
	s.mapping.bindings = slices.DeleteFunc(s.mapping.bindings, func(b binding) bool {
		return slices.ContainsFunc(steps[firstMove:], func(t step) bool { return t.target == b.target })
	})
}

func (s *Setup) has(targets ...string) bool {
	return !slices.ContainsFunc(targets, func(target string) bool {
		return !slices.ContainsFunc(s.mapping.bindings, func(b binding) bool { return b.target == target })
	})
}
