// Package governor decides how much less a slow device should do, so that it keeps its frame rate. It is handed
// the time that each frame took, and has no clock of its own.
package governor

import "time"

// Level is how much to spare, from 0, which is nothing, to MaxLevel.
type Level int

// MaxLevel draws a quarter of the pixels.
const MaxLevel Level = 3

// Resolution is the share of the screen's width and height to draw.
func (l Level) Resolution() float32 { return [MaxLevel + 1]float32{1, 0.8, 0.64, 0.5}[l] }

const (
	// Frames are judged in batches of at least this span and number.
	batchSpan, batchFrames = 500 * time.Millisecond, 8
	// slowBatches in a row raise the level. The first after a change also pays for painting sprites anew.
	slowBatches = 2

	// maxInterval lets a 50 Hz display pass.
	maxInterval = 21 * time.Millisecond
	// maxCost leaves the rest of a 60 Hz frame to the game and to showing the picture.
	maxCost = 12 * time.Millisecond
	// easyCost stays well below maxCost with the 1.6 times as many pixels of the level before.
	easyCost = 6 * time.Millisecond

	// A lower level is tried after this long at ease. Each try that fails makes the wait four times as long.
	minPatience, maxPatience = 4 * time.Second, 256 * time.Second
	// trial is how long a try has to last.
	trial = 30 * time.Second
)

// Governor raises the level while frames are slow, and lowers it when they have been easy for a while.
// Its zero value is ready.
type Governor struct {
	level Level
	batch batch
	// slow counts the batches in a row that were, and ease is the span of those that were easy.
	slow int
	ease time.Duration

	patience time.Duration
	// onTrial is what is left of the latest try.
	onTrial time.Duration

	// before is the interval of the frames that made the level leave 0.
	before time.Duration
	// display, if set, is an interval that no level shortens, as on a 30 Hz TV or a phone that saves power.
	display time.Duration
}

// Level is the one to draw the next frame at.
func (g *Governor) Level() Level { return g.level }

// Frame takes one that was drawn: the interval from its start to that of the next, and the part of it that
// drawing cost. Only the interval shows a slow GPU. Leave out frames that drew nothing, or a pause would look easy.
func (g *Governor) Frame(interval, cost time.Duration) {
	g.batch.add(interval, cost)
	if g.batch.frames < batchFrames || g.batch.intervals < batchSpan {
		return
	}
	g.judge(g.batch)
	g.batch = batch{}
}

func (g *Governor) judge(b batch) {
	interval, cost := b.means()
	if interval <= maxInterval {
		g.display = 0
	}
	// A slower display leaves as much more time to draw.
	stretch := max(1, 1.25*float64(g.display)/float64(maxInterval))
	within := func(d, limit time.Duration) bool { return float64(d) <= stretch*float64(limit) }
	switch {
	case !within(interval, maxInterval) || !within(cost, maxCost):
		g.slow, g.ease = g.slow+1, 0
	case within(cost, easyCost):
		g.slow, g.ease = 0, g.ease+b.intervals
	default:
		g.slow, g.ease = 0, 0
	}
	if g.onTrial > 0 && g.slow == 0 {
		g.onTrial -= b.intervals
		if g.onTrial <= 0 {
			g.patience = 0
		}
	}
	switch {
	case g.slow >= slowBatches:
		g.spare(interval, cost)
	case g.level > 0 && g.ease >= max(minPatience, g.patience):
		g.level, g.ease, g.onTrial = g.level-1, 0, trial
	}
}

func (g *Governor) spare(interval, cost time.Duration) {
	if g.onTrial > 0 {
		g.patience = min(maxPatience, 4*max(minPatience, g.patience))
	}
	g.slow, g.onTrial = 0, 0
	if g.level == 0 {
		g.before = interval
	}
	switch unchanged := (interval - g.before).Abs() < g.before/10; {
	case g.level < MaxLevel:
		g.level++
	case unchanged && cost <= easyCost:
		g.level, g.display = 0, interval
	}
}

// batch sums up frames, all but the longest, since one hitch says nothing of the device.
type batch struct {
	frames           int
	intervals, costs time.Duration
	longest, itsCost time.Duration
}

func (b *batch) add(interval, cost time.Duration) {
	if interval > b.longest {
		interval, cost, b.longest, b.itsCost = b.longest, b.itsCost, interval, cost
	}
	b.frames++
	b.intervals += interval
	b.costs += cost
}

func (b *batch) means() (interval, cost time.Duration) {
	n := time.Duration(b.frames - 1)
	return b.intervals / n, b.costs / n
}
