//go:build unix

package render

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	statesDir = flag.String("states", "", "the folder of BenchmarkBesideRelease's states")
	plays     = flag.Bool("plays", false, "make those states")
)

// cpuTime is that of all threads so far, in nanoseconds.
func cpuTime(t testing.TB) int64 {
	var usage syscall.Rusage
	require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// TestDrawer is also compiled into the release. For each line "from step frames" it draws those ticks of a run
// at 1080p, and prints the cpuTime that it took. The release plays the run for both, since the rules have changed.
func TestDrawer(t *testing.T) {
	if *statesDir == "" {
		t.Skip("a part of BenchmarkBesideRelease")
	}
	sc, shown := script(t, 4), script(t, 4).Sim
	r, img := newScreen(), image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	for {
		var from, step, frames uint32
		_, err := fmt.Scan(&from, &step, &frames)
		if err != nil {
			return
		}
		var spent int64
		for i := range frames {
			file := filepath.Join(*statesDir, fmt.Sprint(i))
			if *plays {
				require.NoError(t, os.WriteFile(file, runTo(sc, from+i*step).AppendState(nil), 0o600))
			}
			state, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, shown.Restore(state))
			began := cpuTime(t)
			r.Draw(img, shown, View{})
			spent += cpuTime(t) - began
		}
		fmt.Println(spent)
	}
}
