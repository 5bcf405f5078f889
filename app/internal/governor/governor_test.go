package governor

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const ms = time.Millisecond

// device shows a frame at its display's next refresh. Its costs are those of the full resolution.
type device struct {
	hertz    float64
	cpu, gpu time.Duration
	// hitch is added to one frame a second.
	hitch time.Duration
}

type outcome struct {
	level   Level
	changes int
	// late is the share of the time that went to frames which missed a refresh.
	late float64
}

// play runs in virtual time. Costs vary by a fifth, and a change of level costs 100 ms.
func (d device) play(g *Governor, span time.Duration) (o outcome) {
	random, refresh := rand.New(rand.NewPCG(1, 2)), time.Duration(float64(time.Second)/d.hertz)
	o.level = g.Level()
	for now, nextHitch := time.Duration(0), time.Second; now < span; {
		load := float64(g.Level().Resolution()*g.Level().Resolution()) * (0.8 + 0.4*random.Float64())
		cost := time.Duration(load * float64(d.cpu))
		if g.Level() != o.level {
			o.level, o.changes, cost = g.Level(), o.changes+1, cost+100*ms
		}
		if now >= nextHitch {
			cost, nextHitch = cost+d.hitch, now+time.Second
		}
		interval := ((cost+time.Duration(load*float64(d.gpu)))/refresh + 1) * refresh
		if interval > refresh {
			o.late += float64(interval) / float64(span)
		}
		g.Frame(interval, cost)
		now += interval
	}
	return o
}

func TestAQuickDeviceIsLeftAlone(t *testing.T) {
	for _, d := range []device{
		{hertz: 50, cpu: 3 * ms}, {hertz: 59.94, cpu: 10 * ms}, {hertz: 144, cpu: 8 * ms}, {hertz: 60, cpu: 3 * ms, hitch: 400 * ms},
	} {
		assert.Zero(t, d.play(&Governor{}, 10*time.Minute).changes, "%+v", d)
	}
}

func TestASlowDeviceSettlesAndRecovers(t *testing.T) {
	for cpu, want := range map[time.Duration]Level{15 * ms: 1, 25 * ms: 2, 40 * ms: 3} {
		g, d := &Governor{}, device{hertz: 60, cpu: cpu}
		assert.Equal(t, want, d.play(g, 4*time.Second).level, cpu)
		assert.Equal(t, outcome{level: want}, d.play(g, 10*time.Minute), cpu)
		d.cpu = 4 * ms
		assert.Zero(t, d.play(g, 15*time.Second).level, cpu)
	}
}

func TestNoCostMakesTheLevelSwing(t *testing.T) {
	for cpu := ms; cpu < 120*ms; cpu += ms / 2 {
		assert.LessOrEqual(t, device{hertz: 60, cpu: cpu}.play(&Governor{}, 2*time.Minute).changes, int(MaxLevel), cpu)
	}
}

// Nothing but a try can tell whether a GPU has room again.
func TestASlowGPUIsTriedEverMoreRarely(t *testing.T) {
	g, d := &Governor{}, device{hertz: 60, cpu: 2 * ms, gpu: 26 * ms}
	assert.Less(t, d.play(g, 2*time.Minute).late, 0.06)
	later := d.play(g, 10*time.Minute)
	assert.Equal(t, []int{2, 4}, []int{int(later.level), later.changes})
	d.gpu = 2 * ms
	assert.Zero(t, d.play(g, 5*time.Minute).level)
}

func TestASlowDisplayKeepsItsPixels(t *testing.T) {
	g, d := &Governor{}, device{hertz: 30, cpu: 14 * ms}
	assert.Zero(t, d.play(g, 6*time.Second).level)
	assert.Equal(t, outcome{}, d.play(g, 10*time.Minute))
	device{hertz: 60, cpu: 3 * ms}.play(g, 2*time.Second)
	assert.EqualValues(t, 1, device{hertz: 60, cpu: 2 * ms, gpu: 18 * ms}.play(g, 3*time.Second).level, "it is 60 Hz again")
}
