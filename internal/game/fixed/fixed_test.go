package fixed

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPolarMatchesFloatsAndAngleUndoesIt(t *testing.T) {
	for a := range 256 {
		v := Polar(Angle(a), 100_000)
		sin, cos := math.Sincos(float64(a) * math.Pi / 128)
		assert.InDelta(t, cos*100_000, v.X, 5)
		assert.InDelta(t, sin*100_000, v.Y, 5)
		assert.Equal(t, Angle(a), v.Angle())
	}
}

func TestLenAndAngleOfAnyVector(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		shift := 1 + random.IntN(31)
		v := Vec{int32(random.Uint32()) >> shift, int32(random.Uint32()) >> shift}
		n := int64(v.Len())
		require.True(t, n*n <= v.Square() && v.Square() < (n+1)*(n+1), "%v", v)
		exact := math.Atan2(float64(v.Y), float64(v.X)) * 128 / math.Pi
		require.InDelta(t, 0, math.Remainder(float64(v.Angle())-exact, 256), 0.85, "%v", v)
	}
	assert.NotPanics(t, func() {
		v := Vec{math.MinInt32, math.MinInt32}
		assert.Zero(t, Polar(v.Angle(), v.Len()).Scale(1, 0))
	})
}

func TestTowardTakesTheShortWay(t *testing.T) {
	assert.Equal(t, []Angle{4, 252, 9}, []Angle{Angle(250).Toward(20, 10), Angle(6).Toward(200, 10), Angle(6).Toward(9, 10)})
}

func TestRandom(t *testing.T) {
	var zero Random
	assert.EqualValues(t, 0xe220a839>>2, zero.Below(1<<30), "SplitMix64's first output from 0")
	assert.NotEqual(t, NewRandom(1, 2), NewRandom(2, 1))
	r, counts := NewRandom(5, 1), [6]int{}
	for range 60000 {
		counts[r.Below(6)]++
	}
	for _, n := range counts {
		assert.InDelta(t, 10000, n, 400)
	}
	assert.Zero(t, r.Below(-3))
}
