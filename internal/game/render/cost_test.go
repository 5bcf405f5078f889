//go:build unix

package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/testkit/release"
	"darkcosmos/session"
)

// releasedDrawer builds the release's tests with TestDrawer added.
func releasedDrawer(b *testing.B) string {
	tree, dir := release.Tree(b), b.TempDir()
	added, overlay, program := filepath.Join(dir, "drawer.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "drawer")
	source, err := os.ReadFile("drawer_test.go")
	require.NoError(b, err)
	require.NoError(b, os.WriteFile(added, bytes.ReplaceAll(source, []byte("newScreen()"), []byte("New()")), 0o600))
	files, err := json.Marshal(map[string]map[string]string{"Replace": {"internal/render/drawer_test.go": added}})
	require.NoError(b, err)
	require.NoError(b, os.WriteFile(overlay, files, 0o600))
	build := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", program, "./internal/render")
	build.Dir = tree
	out, err := build.CombinedOutput()
	require.NoError(b, err, "%s", out)
	return program
}

const framesATurn = 60

// startDrawer returns a function that has a program draw one turn, and gives the milliseconds a frame.
func startDrawer(b *testing.B, program string, flags ...string) func(from, step int) float64 {
	cmd := exec.Command(program, append(flags, "-test.run=^TestDrawer$")...)
	in, err := cmd.StdinPipe()
	require.NoError(b, err)
	out, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	b.Cleanup(func() {
		require.NoError(b, in.Close())
		require.NoError(b, cmd.Wait())
	})
	return func(from, step int) (spent float64) {
		_, err := fmt.Fprintln(in, from, step, framesATurn)
		require.NoError(b, err)
		_, err = fmt.Fscan(out, &spent)
		require.NoError(b, err)
		return spent / 1e6 / framesATurn
	}
}

// BenchmarkBesideRelease has both draw the same frames in short turns, so that a busy machine slows them alike.
// "fight" is the frame at 7:40. "run" is one second in five of a whole run, first sights of sprites included.
func BenchmarkBesideRelease(b *testing.B) {
	released, states := releasedDrawer(b), "-states="+b.TempDir()
	for _, bench := range []struct {
		name                   string
		from, gap, step, turns int
	}{{"fight", 460 * session.TickRate, 0, 0, 40}, {"run", 0, 5 * session.TickRate, 1, 128}} {
		b.Run(bench.name, func(b *testing.B) {
			var then, now float64
			for b.Loop() {
				drawThen, drawNow := startDrawer(b, released, states, "-plays"), startDrawer(b, os.Args[0], states)
				drawThen(bench.from, 0)
				drawNow(bench.from, 0)
				for turn := range bench.turns {
					then += drawThen(bench.from+turn*bench.gap, bench.step)
					now += drawNow(bench.from+turn*bench.gap, bench.step)
				}
			}
			b.ReportMetric(then/float64(b.N*bench.turns), "release-ms/frame")
			b.ReportMetric(now/float64(b.N*bench.turns), "ms/frame")
			b.ReportMetric(now/then, "of-release")
		})
	}
}

// BenchmarkLevels is the fight at 1080p on a TV, at a slow device's resolutions. In "zooming" the camera of
// four pilots moves in or out on every frame.
func BenchmarkLevels(b *testing.B) {
	fight := runTo(script(b, 4), 460*session.TickRate)
	for _, bench := range []struct {
		name       string
		resolution float32
		crew       session.SeatSet
	}{{"100", 1, 0}, {"80", 0.8, 0}, {"64", 0.64, 0}, {"50", 0.5, 0}, {"zooming", 1, everyone}} {
		b.Run(bench.name, func(b *testing.B) {
			r, view := newScreen(), View{Margin: 0.05, Scale: 1.25, Resolution: bench.resolution, Crew: bench.crew}
			on := Surface{Width: 1920, Height: 1080, Font: &r.painter}
			img := image.NewRGBA(image.Rectangle{Max: r.Describe(on, fight, view).PaintedSize()})
			r.painter.Paint(img, r.Describe(on, fight, view))
			began := cpuTime(b)
			for n := int32(0); b.Loop(); n++ {
				for seat := range bench.crew.All() {
					apart := 120 + max(n%180-90, 90-n%180)
					moveShip(fight, int(seat), fight.Pilot(0).At.Add(fixed.Units(0, int32(seat)*apart)))
				}
				r.painter.Paint(img, r.Describe(on, fight, view))
			}
			b.ReportMetric(float64(cpuTime(b)-began)/1e6/float64(b.N), "cpu-ms/frame")
			if *framesDir != "" {
				save(b, "level-"+bench.name, img)
			}
		})
	}
}
