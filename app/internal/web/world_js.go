package web

import (
	"slices"
	"strings"
	"syscall/js"
	"time"
	"unsafe"

	"darkcosmos/internal/game/render"
)

// world is the picture behind the pages.
type world struct {
	surface  render.Surface
	describe func(render.Surface) *render.List
	stale    bool
	// marks is the script's copy of a list's, and texts what it was last given.
	marks     js.Value
	marksSize int
	texts     []string
}

func (b *browser) Repaint(describe func(render.Surface) *render.List) {
	b.describe, b.stale = describe, true
}

// resize takes the Surface of internal/page/src/screen.ts.
func (b *browser) resize(s js.Value) {
	number := func(name string) float32 { return float32(s.Get(name).Float()) }
	b.surface = render.Surface{
		Width: s.Get("width").Int(), Height: s.Get("height").Int(), MinScale: number("density"),
		Left: number("left"), Top: number("top"), Right: number("right"), Bottom: number("bottom"), Font: systemFont{b.script},
	}
	b.stale, b.measured = true, false
}

// maxNewPictures is above all that one frame can show. It ends the tries if they do not fit the script's atlas.
const maxNewPictures = 256

func (b *browser) paint() {
	if !b.stale || b.surface.Width == 0 || b.surface.Height == 0 {
		return
	}
	b.stale = false
	began := time.Now()
	defer func() { b.surface.LastCost = time.Since(began) }()
	list := b.describe(b.surface)
	size := len(list.Marks) * int(unsafe.Sizeof(render.Mark{}))
	if size > b.marksSize {
		b.marksSize = 2 * size
		b.marks = b.script.Call("reserveMarks", b.marksSize)
	}
	js.CopyBytesToJS(b.marks, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list.Marks))), size))
	if !slices.Equal(list.Texts, b.texts) {
		b.texts = append(b.texts[:0], list.Texts...)
		b.script.Call("setTexts", strings.Join(b.texts, "\x00"))
	}
	for range maxNewPictures {
		lacking := b.script.Call("drawMarks", len(list.Marks), list.Resolution).Int()
		if lacking < 0 {
			return
		}
		img := list.Picture(list.Marks[lacking])
		b.script.Call("keepPicture", lacking, img.Rect.Dx(), img.Rect.Dy(), toBytes(img.Pix))
	}
}

// systemFont is the browser's lettering, which falls back on every font of the device.
type systemFont struct{ script js.Value }

func (systemFont) Covers(string, float32) bool { return true }

func (f systemFont) Width(text string, size float32) float32 {
	return size * float32(f.script.Call("textWidth", text).Float())
}
