package sound

import (
	"math"
	"math/rand/v2"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// The music is composed as it plays, a beat at a time, so it has no loop and no seam. It keeps to A minor and
// C major, as the effects do.

type mood uint8

const (
	menu mood = iota
	flight
	battle
	moodCount
)

func moodOf(s *game.Sim) mood {
	if s == nil || s.Content() == nil || s.Status().End != session.Running {
		return menu
	}
	if _, phase := s.Boss(); phase > 0 {
		return battle
	}
	return flight
}

// note is an instrument played at a rate, some seconds into its beat.
type note struct {
	instrument  instrument
	rate, level float64
	delay       float64
}

// style is how a mood sounds. A rhythm has a character for each half beat of a bar, and sounds on an x.
type style struct {
	beatsAMinute    float64
	barsAChord      int
	bass, kick, hat string
	// busy is the chance of a note of the tune on a half beat.
	busy float64
	// progressions give each chord's root as a step of the scale.
	progressions [][4]int
}

const beatsABar, barsAVerse = 4, 8

var styles = [moodCount]style{
	menu:   {66, 1, "x.......", "........", "........", 0.3, [][4]int{{2, 6, 0, 5}, {5, 2, 3, 0}, {2, 0, 5, 6}}},
	flight: {108, 2, "x..x..x.", "x...x...", "..x...x.", 0.5, [][4]int{{0, 5, 2, 6}, {2, 6, 0, 5}, {5, 6, 0, 2}, {0, 3, 5, 6}}},
	battle: {138, 2, "xxx.xxxx", "x.x.x.x.", ".x.x.x.x", 0.7, [][4]int{{0, 0, 5, 4}, {0, 3, 0, 4}, {0, 6, 5, 4}}},
}

// key returns the semitones from A to a step of its minor scale.
func key(step int) int { return step/7*12 + [...]int{0, 2, 3, 5, 7, 8, 10}[step%7] }

// pentatonic is the tune's steps between those of the chords. None of them clashes.
var pentatonic = [...]int{0, 2, 3, 4, 6, 7, 9}

// rest is a half beat of a tune that has no note.
const rest = -1

// composer makes verses, each with a tune of two bars that comes four times over four chords.
type composer struct {
	random      *rand.Rand
	mood        mood
	beat, verse int
	chords      [4]int
	tune        [4 * beatsABar]int // of places in pentatonic
	notes       []note
}

func newComposer(seed uint64) *composer { return &composer{random: rand.New(rand.NewPCG(seed, 3))} }

// next returns the notes of a beat, which hold until the next call, and its length. A new mood starts with the next bar.
func (c *composer) next(m mood) (notes []note, seconds float64) {
	if m != c.mood && c.beat%beatsABar == 0 {
		c.mood, c.beat, c.verse = m, 0, 0
	}
	s := &styles[c.mood]
	if c.beat == 0 {
		c.startVerse(s)
	}
	c.notes, seconds = c.notes[:0], 60/s.beatsAMinute
	root := c.chords[c.beat/beatsABar/s.barsAChord%len(c.chords)]
	if c.beat%(beatsABar*s.barsAChord) == 0 {
		for step := root; step <= root+4; step += 2 {
			c.add(pad, key(step%7)-12*(step%7/5), 0.042, 0)
		}
	}
	for half := range 2 {
		c.addHalfBeat(s, root, 2*c.beat+half, float64(half)*seconds/2)
	}
	c.beat = (c.beat + 1) % (beatsABar * barsAVerse)
	return c.notes, seconds
}

func (c *composer) startVerse(s *style) {
	c.verse++
	if c.verse%2 == 1 {
		c.chords = s.progressions[c.random.IntN(len(s.progressions))]
	}
	place := 1 + c.random.IntN(4)
	for i := range c.tune {
		place = max(0, min(len(pentatonic)-1, place+[...]int{-2, -1, -1, 1, 1, 2}[c.random.IntN(6)]))
		c.tune[i] = rest
		// Notes favour the beat, and the tune takes a breath at its end.
		if i == 0 || i < len(c.tune)-3 && c.random.Float64() < s.busy*[...]float64{1.3, 0.7}[i%2] {
			c.tune[i] = place
		}
	}
}

func (c *composer) addHalfBeat(s *style, root, n int, delay float64) {
	// The ear gets a rest: a verse in four has no drums, and the one after it no tune.
	drums, tune, inBar := c.verse%4 != 3 || c.mood == battle, c.verse%4 != 0, n%(2*beatsABar)
	if s.bass[inBar] == 'x' {
		c.add(bass, key(root)-12*(root/4), 0.084, delay)
	}
	if drums && s.kick[inBar] == 'x' {
		c.add(kick, 0, 0.12, delay)
	}
	if drums && s.hat[inBar] == 'x' {
		c.add(hat, 0, 0.021, delay)
	}
	if place := c.tune[n%len(c.tune)]; tune && place != rest {
		step := pentatonic[place]
		if inBar%4 == 0 {
			step = chordToneNear(step, root)
		}
		c.add(bell, key(step), 0.09, delay)
		c.add(bell, key(step), 0.027, delay+45/s.beatsAMinute) // an echo
	}
}

// chordToneNear returns the nearest step, from that one up, that is in the chord on a root.
func chordToneNear(step, root int) int {
	for above := (step + 7 - root) % 7; above != 0 && above != 2 && above != 4; above = (above + 1) % 7 {
		step++
	}
	return step
}

func (c *composer) add(i instrument, semitones int, level, delay float64) {
	c.notes = append(c.notes, note{i, math.Exp2(float64(semitones) / 12), level, delay})
}
