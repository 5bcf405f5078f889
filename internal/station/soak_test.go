package station

import (
	"flag"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"darkcosmos/netplay"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var soakFor = flag.Duration("soak", 0, "how long TestSoak runs; without it, one short lap")

type footprint struct{ heapKB, goroutines, descriptors int }

func measureFootprint() footprint {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/dev/fd")
	return footprint{int(memory.HeapAlloc >> 10), runtime.NumGoroutine(), len(descriptors)}
}

// TestSoak keeps one host and one guest up over QUIC on loopback, while runs restart and the
// other two seats change hands. Each lap is one run, and ends in the same situation.
func TestSoak(t *testing.T) {
	const visits = 4
	stay := 200 * time.Millisecond
	if *soakFor > 0 {
		stay = 10 * time.Second
	}
	host := liveHost(t, t.TempDir(), HostOptions{})
	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir()}
	crew := make([]*live, len(dirs))
	arrive := func(i int) {
		l := &live{t: t} // not left to t.Cleanup, which would keep every visitor in memory
		var err error
		l.Station, err = Join(l.optionsIn(dirs[i]), JoinOptions{Candidates: []netip.AddrPort{host.address()}})
		require.NoError(t, err)
		crew[i] = l
		l.await("a seat", func(v *View) bool { return v.Phase == netplay.InLobby || v.Phase == netplay.Flying })
	}
	depart := func(i int) {
		require.NoError(t, crew[i].leave())
		require.Empty(t, crew[i].troubles)
	}
	for i := range crew {
		arrive(i)
	}

	var laps []footprint
	for start := time.Now(); len(laps) == 0 || time.Since(start) < *soakFor; {
		require.NoError(t, host.Start())
		for visit := range visits {
			time.Sleep(stay)
			depart(1 + visit%2)
			arrive(1 + visit%2)
		}
		require.NoError(t, host.Stop())
		want := host.await("the end", func(v *View) bool { return v.Result != nil })
		for _, l := range crew {
			got := l.await("the end", func(v *View) bool { return v.Run.ID == want.Run.ID && v.Result != nil })
			require.Equal(t, want.Result.Checksum, got.Result.Checksum)
		}
		time.Sleep(stay / 4)
		laps = append(laps, measureFootprint())
		t.Logf("lap %d, %d ticks, %d entities: %+v", len(laps), want.Result.Tick, want.Sim.Entities(), laps[len(laps)-1])
	}
	for i := range crew {
		depart(i)
	}
	require.NoError(t, host.leave())
	assert.Empty(t, host.troubles)

	if len(laps) >= 8 {
		early, last := laps[1:len(laps)/2], laps[len(laps)-1]
		assert.LessOrEqual(t, last.descriptors, early[0].descriptors)
		assert.LessOrEqual(t, last.goroutines, early[0].goroutines+2)
		assert.LessOrEqual(t, last.heapKB, slices.MaxFunc(early, func(a, b footprint) int { return a.heapKB - b.heapKB }).heapKB*12/10)
	}
}
