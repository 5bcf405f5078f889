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

// TestDrawer is also compiled into the release. For each line "from step frames" it draws those ticks of a run
// at 1080p, and prints the CPU time of all threads in nanoseconds.
func TestDrawer(t *testing.T) {
	if !*drawer {
		t.Skip("a part of BenchmarkBesideRelease")
	}
	cpu := func() int64 {
		var usage syscall.Rusage
		require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return usage.Utime.Nano() + usage.Stime.Nano()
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
			began := cpu()
			r.Draw(img, sim, View{})
			spent += cpu() - began
		}
		fmt.Println(spent)
	}
}
