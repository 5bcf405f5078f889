package desktop

import (
	"image"
	"image/draw"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"darkcosmos/app/internal/kit"
)

func (w *window) Draw(page kit.Page, v *kit.Visit) kit.Placement {
	if page.ID != w.shownPage {
		w.shownPage, w.spent = page.ID, len(w.stage.Held) > 0
	}
	l := &w.layout
	l.measure(w.Size(), w.tv)
	l.arrange(page, v.Scroll)
	moved := l.Settle(page, v)
	if moved {
		l.arrange(page, v.Scroll)
	}
	rescaled := l.scale != w.shownScale
	if !slices.Equal(l.shapes, w.shown) || rescaled {
		w.showShapes()
	}
	if !slices.Equal(l.spoken, w.shownSpoken) || rescaled {
		w.showSpoken()
	}
	w.holdFocus()
	return l.Placement
}

// holdFocus keeps Fyne's focus on the window's widget or its field, since a click can clear it.
func (w *window) holdFocus() {
	switch c, e := w.native.Canvas(), w.focusedEntry(); {
	case c.Overlays().Top() != nil:
	case e != nil && c.Focused() != e:
		c.Focus(e)
	case e == nil && w.ByTouch() && c.Focused() != nil:
		c.Unfocus()
	case e == nil && !w.ByTouch() && c.Focused() != w:
		c.Focus(w)
	}
}

var alignments = [...]fyne.TextAlign{
	kit.AlignLeft: fyne.TextAlignLeading, kit.AlignCentre: fyne.TextAlignCenter, kit.AlignRight: fyne.TextAlignTrailing,
}

// showShapes turns the shapes into canvas objects. It reuses those, since each may hold a texture.
func (w *window) showShapes() {
	scale := w.layout.scale
	var spare [fieldShape + 1][]fyne.CanvasObject
	for i, old := range w.shown {
		spare[old.kind] = append(spare[old.kind], w.objects[i])
	}
	w.objects = make([]fyne.CanvasObject, 0, len(w.layout.shapes))
	for _, s := range w.layout.shapes {
		var object fyne.CanvasObject
		switch s.kind {
		case plateShape:
			r := reuse[canvas.Rectangle](&spare[s.kind])
			r.FillColor, r.StrokeColor, r.StrokeWidth, r.CornerRadius = s.fill, s.edge, s.stroke*scale, s.radius*scale
			object = r
		case textShape:
			t := reuse[canvas.Text](&spare[s.kind])
			t.Text, t.Color, t.Alignment = s.text, s.fill, alignments[s.align]
			t.TextSize, t.TextStyle.Bold = s.font.size, s.font.bold
			// Fyne centres a line only in a box that is higher than it.
			s.Rect = s.Inset(0, (s.H-t.MinSize().Height/scale)/2)
			object = t
		case pictureShape:
			r := reuse[canvas.Raster](&spare[s.kind])
			r.Generator = w.picture(s.text)
			object = r
		case fieldShape:
			object, s.entry.window = s.entry, w
			object.Resize(fyne.NewSize(s.W*scale, s.H*scale)) // first, so that a refresh scrolls to the cursor
			if scale != w.shownScale || !slices.Contains(spare[fieldShape], object) {
				object.Refresh()
			}
		}
		object.Move(fyne.NewPos(s.X*scale, s.Y*scale))
		object.Resize(fyne.NewSize(s.W*scale, s.H*scale))
		w.objects = append(w.objects, object)
	}
	w.shown, w.shownScale = append(w.shown[:0], w.layout.shapes...), scale
	w.native.Canvas().Refresh(w)
}

func reuse[T any](spare *[]fyne.CanvasObject) *T {
	if len(*spare) == 0 {
		return new(T)
	}
	object := any((*spare)[0]).(*T)
	*spare = (*spare)[1:]
	return object
}

type pictureKey struct {
	name string
	size image.Point
}

// maxPictures bounds the images that are kept, of which resizing a window makes many.
const maxPictures = 128

// picture returns the generator of a raster that shows the named Picture of this layout.
func (w *window) picture(name string) func(width, height int) image.Image {
	paint := w.layout.painters[name]
	return func(width, height int) image.Image {
		key := pictureKey{name, image.Pt(width, height)}
		return remember(w.pictures, maxPictures, key, func() *image.RGBA {
			art, frame := paint(max(1, min(width, height))), image.NewRGBA(image.Rectangle{Max: key.size})
			draw.Draw(frame, art.Rect.Add(key.size.Sub(art.Rect.Size()).Div(2)), art, image.Point{}, draw.Src)
			return frame
		})
	}
}

// remember builds a value unless the cache has it. A cache that is full starts afresh.
func remember[K comparable, V any](cache map[K]V, limit int, key K, build func() V) V {
	value, ok := cache[key]
	if !ok {
		if len(cache) >= limit {
			clear(cache)
		}
		value = build()
		cache[key] = value
	}
	return value
}

func (w *window) CreateRenderer() fyne.WidgetRenderer { return renderer{w} }

type renderer struct{ *window }

func (renderer) Destroy()                       {}
func (renderer) Layout(fyne.Size)               {} // the next frame's Draw does that
func (renderer) MinSize() fyne.Size             { return fyne.NewSize(360, 300) }
func (r renderer) Objects() []fyne.CanvasObject { return r.objects }
func (r renderer) Refresh()                     { r.native.Canvas().Refresh(r.window) }
