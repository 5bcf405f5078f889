//go:build unix

package render

import (
	"flag"
	"fmt"
	"image"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

var drawer = flag.Bool("drawer", false, "draw what BenchmarkBesideRelease asks for")

// cpuTime is that of all threads so far, in nanoseconds.
func cpuTime(t testing.TB) int64 {
	var usage syscall.Rusage
	require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// TestDrawer is also compiled into the release. For each line "from step frames" it draws those ticks of a run
// at 1080p, and prints the cpuTime that it took.
func TestDrawer(t *testing.T) {
	if !*drawer {
		t.Skip("a part of BenchmarkBesideRelease")
	}
	sc, r, img := script(t, 4), newScreen(), image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	for {
		var from, step, frames uint32
		_, err := fmt.Scan(&from, &step, &frames)
		if err != nil {
			return
		}
		var spent int64
		for i := range frames {
			sim := runTo(sc, from+i*step)
			began := cpuTime(t)
			r.Draw(img, sim, View{})
			spent += cpuTime(t) - began
		}
		fmt.Println(spent)
	}
}
