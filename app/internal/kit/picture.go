package kit

import (
	"image"
	"image/draw"
)

// Picture is a square image, in the middle of its room.
type Picture struct {
	// Name stands for what Draw draws, which is kept under it.
	Name string
	Size float32
	// Draw returns an image whose longer side has that many pixels.
	Draw func(pixels int) *image.RGBA
}

func (p Picture) height(_ *layout, width float32) float32 { return min(p.Size, width) }

func (p Picture) place(l *layout, r rect) {
	side := min(p.Size, r.w)
	l.painters[p.Name] = p.Draw
	l.add(shape{kind: pictureShape, rect: r.inset((r.w-side)/2, (r.h-side)/2), text: p.Name})
}

type pictureKey struct {
	name string
	size image.Point
}

// maxPictures bounds the images that are kept, of which resizing a window makes many.
const maxPictures = 128

// picture returns the generator of a raster that shows the named Picture of this layout.
func (s *Stage) picture(name string) func(w, h int) image.Image {
	paint := s.layout.painters[name]
	return func(w, h int) image.Image {
		key := pictureKey{name, image.Pt(w, h)}
		if s.pictures[key] == nil {
			if len(s.pictures) >= maxPictures {
				clear(s.pictures)
			}
			art, frame := paint(max(1, min(w, h))), image.NewRGBA(image.Rectangle{Max: key.size})
			draw.Draw(frame, art.Rect.Add(key.size.Sub(art.Rect.Size()).Div(2)), art, image.Point{}, draw.Src)
			s.pictures[key] = frame
		}
		return s.pictures[key]
	}
}
