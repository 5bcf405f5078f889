package sound

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

var musicDir = flag.String("music", "", "a folder in which to save each mood's music, as raw 16-bit mono samples at 44.1 kHz")

// listenTo returns what a player sounds like while it observes a game that stands still.
func listenTo(t testing.TB, p *Player, s *game.Sim, seconds int) (all []int16) {
	part := make([]int16, sampleRate/10)
	for range 10 * seconds {
		p.Observe(s, 0)
		require.NoError(t, binary.Read(p, binary.LittleEndian, part))
		all = append(all, part...)
	}
	return all
}

// measure returns shares of full scale. The largest step between two samples is what would click.
func measure(all []int16) (rms, peak, step float64) {
	for i, sample := range all {
		level := float64(sample) / fullScale
		rms, peak = rms+level*level, max(peak, math.Abs(level))
		step = max(step, math.Abs(level-float64(all[max(0, i-1)])/fullScale))
	}
	return math.Sqrt(rms / float64(len(all))), peak, step
}

func gameIn(t testing.TB, m mood) *game.Sim {
	if m == menu {
		return nil
	}
	c, err := content.Load("", []string{"run.boss_second=1"})
	require.NoError(t, err)
	s, err := game.New(c, session.Start{Pilots: [session.Seats]*session.Pilot{{}}})
	require.NoError(t, err)
	for tick := 0; m == battle && tick < 70; tick++ {
		s.Apply(&session.Row{})
	}
	require.Equal(t, m, moodOf(s))
	return s
}

func TestInstrumentsStartAndEndInSilence(t *testing.T) {
	for i, made := range instruments() {
		_, peak, step := measure(made)
		assert.InDelta(t, 0.7, peak, 0.3, "instrument %d", i)
		assert.InDelta(t, 0, made[0], 3, "instrument %d", i)
		assert.InDelta(t, 0, made[len(made)-1], 3, "instrument %d", i)
		if instrument(i) != hat {
			assert.Less(t, step, 0.1, "instrument %d", i)
		}
	}
}

func TestMusicIsQuietAndSmoothThroughEachMood(t *testing.T) {
	p, last := Player{composer: newComposer(1)}, 0.0
	p.SetVolumes(100, 50) // as a new player has them
	levelUp, _, _ := measure(samples()[LevelUp])
	for m := range moodCount {
		all := listenTo(t, &p, gameIn(t, m), 80)
		rms, peak, step := measure(all)
		t.Logf("mood %d: %.1f dB, peak %.1f dB, step %.4f; a level-up is %.1f dB", m, dB(rms), dB(peak), step, dB(levelUp))
		assert.Greater(t, rms, max(0.004, last), "each mood is livelier")
		assert.Less(t, rms, levelUp/3)
		assert.Less(t, peak, 0.15)
		assert.Less(t, step, []float64{0.009, 0.02, 0.02}[m], "only the hat has steep edges")
		last = rms
		if *musicDir != "" {
			raw, err := binary.Append(nil, binary.LittleEndian, all)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(*musicDir, fmt.Sprint("mood-", m, ".raw")), raw, 0o600))
		}
	}
}

func dB(level float64) float64 { return 20 * math.Log10(level) }

func TestTenMinutesKeepToTheKeyAndRepeatFewVerses(t *testing.T) {
	c, verses, count := newComposer(1), map[string]bool{}, 0
	for elapsed := 0.0; elapsed < 600; count++ {
		verse := ""
		for range beatsABar * barsAVerse {
			notes, seconds := c.next(flight)
			verse, elapsed = verse+fmt.Sprint(notes), elapsed+seconds
			for _, n := range notes {
				require.Contains(t, []int{0, 2, 3, 5, 7, 8, 10}, (int(math.Round(12*math.Log2(n.rate)))+24)%12)
			}
		}
		verses[verse] = true
	}
	assert.Greater(t, len(verses), count*3/4)
}

func TestEachVolumeSetsItsOwnSound(t *testing.T) {
	loudness := func(effects, music int) (ofMusic, ofEffect float64) {
		p, q := Player{composer: newComposer(1)}, Player{}
		p.SetVolumes(effects, music)
		q.SetVolumes(effects, music)
		q.Play(Hurt)
		ofMusic, _, _ = measure(listenTo(t, &p, nil, 2))
		ofEffect, _, _ = measure(mix(t, &q, 4000))
		return ofMusic, ofEffect
	}
	fullMusic, fullEffect := loudness(100, 999)
	music, effect := loudness(-5, 50)
	assert.InEpsilon(t, fullMusic/4, music, 0.02)
	assert.Zero(t, effect)
	music, effect = loudness(50, 0)
	assert.Zero(t, music)
	assert.InEpsilon(t, fullEffect/4, effect, 0.02)
}

func TestMusicStopsWhenMutedOrUnobserved(t *testing.T) {
	var p Player
	assert.Positive(t, slices.Max(listenTo(t, &p, nil, 1)))
	p.SetMuted(true)
	assert.Zero(t, slices.Max(listenTo(t, &p, nil, 1)))
	p.SetMuted(false)
	assert.Positive(t, slices.Max(listenTo(t, &p, nil, 4)))
	mix(t, &p, 10*sampleRate)
	assert.Zero(t, slices.Max(mix(t, &p, sampleRate)))
	assert.Empty(t, p.band.voices)
}

// BenchmarkMusic mixes one second of the busiest mood.
func BenchmarkMusic(b *testing.B) {
	var p Player
	s, out := gameIn(b, battle), make([]byte, 2*sampleRate)
	instruments()
	b.ReportAllocs()
	for b.Loop() {
		p.Observe(s, 0)
		_, err := p.Read(out)
		require.NoError(b, err)
	}
}
