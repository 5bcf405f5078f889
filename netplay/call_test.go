package netplay

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhichSideStays(t *testing.T) {
	one, two := []uint64{1}, []uint64{2, 3}
	for name, c := range map[string]struct {
		stays, yields side
		relayed       bool
	}{
		"more pilots":     {stays: side{pilots: two}, yields: side{pilots: one, epoch: 1}},
		"the later epoch": {stays: side{pilots: one, epoch: 2}, yields: side{pilots: []uint64{4}, epoch: 1}},
		"not a sleeper who counts those that left": {
			stays: side{pilots: two, epoch: 1}, yields: side{pilots: []uint64{1, 2, 3}},
		},
		"one whose pilot could not follow to the relay": {
			stays: side{pilots: one, lanOnly: 1, relay: "room"}, yields: side{pilots: two, relay: "room"}, relayed: true,
		},
		"one whose pilot could not follow off it": {
			stays: side{pilots: one, relayOnly: 1, relay: "room"}, yields: side{pilots: two},
		},
	} {
		assert.Positive(t, compareSides(c.stays, c.yields, c.relayed), name)
	}
}

func TestBothSidesComeToOneVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() side {
		s := side{epoch: random.Uint32N(3), lanOnly: uint8(random.IntN(2)), relayOnly: uint8(random.IntN(2))}
		s.relay = []string{"", "room"}[random.IntN(2)]
		for _, pilot := range random.Perm(4)[:random.IntN(5)] {
			s.pilots = append(s.pilots, uint64(pilot))
		}
		return s
	}
	for range 2000 {
		a, b, relayed := draw(), draw(), random.IntN(2) == 0
		require.Equal(t, compareSides(a, b, relayed), -compareSides(b, a, relayed), "%+v %+v", a, b)
	}
}

var sampleSide = side{
	room: 7, proof: bytes.Repeat([]byte{9}, 32), id: 1, run: 2, epoch: 3, pilots: []uint64{4, 5},
	relay: "room ABCDE", lanOnly: 1, relayOnly: 1,
}

func TestSideIsReadWholeOrNotAtAll(t *testing.T) {
	msg := sampleSide.message()
	got, ok := parseSide(msg)
	require.True(t, ok)
	assert.Equal(t, sampleSide, got)
	for n := range msg {
		_, ok := parseSide(msg[:n])
		assert.False(t, ok, "%d bytes", n)
	}
}

func FuzzSide(f *testing.F) {
	f.Add(sampleSide.message())
	f.Fuzz(func(t *testing.T, msg []byte) {
		if s, ok := parseSide(msg); ok {
			_, ok = parseSide(s.message())
			require.True(t, ok)
		}
	})
}
