package station

import (
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/render"
)

var framesDir = flag.String("frames", "", "save a guest's frames on wan to this folder")

// TestSaveFramesOnWan saves two seconds of a fight, to be looked at in sequence for popping.
func TestSaveFramesOnWan(t *testing.T) {
	if *framesDir == "" {
		t.Skip("give -frames DIR")
	}
	d := newDuel(t, 1, wan, hardFight...)
	d.run(65 * time.Second)
	renderer, painter, img := render.New(), &render.Painter{}, image.NewRGBA(image.Rect(0, 0, 1280, 720))
	for frame := range 120 {
		on := render.Surface{Width: img.Rect.Dx(), Height: img.Rect.Dy(), Font: painter}
		painter.Paint(img, renderer.Describe(on, &d.guest.frame().Sim, render.View{Seat: 1}))
		file, err := os.Create(filepath.Join(*framesDir, fmt.Sprintf("wan-%03d.png", frame)))
		require.NoError(t, err)
		require.NoError(t, png.Encode(file, img))
		require.NoError(t, file.Close())
	}
}
