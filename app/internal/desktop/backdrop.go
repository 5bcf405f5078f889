package desktop

import (
	"image"
	"math"
	"time"

	"fyne.io/fyne/v2/canvas"

	"darkcosmos/internal/game/render"
	"darkcosmos/internal/game/render/systemfont"
)

const (
	// maxBackdropPixels keeps drawing within a frame on a 4K screen, where the GPU enlarges the result.
	maxBackdropPixels = 2_400_000
	minHUDScale       = 0.9
)

// backdrop is the picture behind the pages, painted in memory.
type backdrop struct {
	raster  *canvas.Raster
	painter *render.Painter
	buffer  *image.RGBA
	cost    time.Duration // of the latest picture
}

func newBackdrop() backdrop {
	b := backdrop{painter: &render.Painter{Spare: new(systemfont.Fonts).Glyph}, buffer: image.NewRGBA(image.Rect(0, 0, 1, 1))}
	b.raster = canvas.NewRasterFromImage(b.buffer)
	b.raster.ScaleMode = canvas.ImageScaleFastest
	return b
}

func (w *window) Repaint(describe func(render.Surface) *render.List) {
	b := &w.backdrop
	b.raster.Generator = func(width, height int) image.Image {
		shrink := max(1, math.Sqrt(float64(width)*float64(height)/maxBackdropPixels))
		began := time.Now()
		list := describe(render.Surface{
			Width: int(float64(width) / shrink), Height: int(float64(height) / shrink),
			MinScale: minHUDScale, Font: b.painter, LastCost: b.cost,
		})
		if size := list.PaintedSize(); size != b.buffer.Rect.Max {
			b.buffer = image.NewRGBA(image.Rectangle{Max: size})
		}
		b.painter.Paint(b.buffer, list)
		b.cost = time.Since(began)
		return b.buffer
	}
	b.raster.Refresh()
}
