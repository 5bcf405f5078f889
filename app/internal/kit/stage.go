package kit

import (
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// Stage is the widget that shows pages and takes all input. It fills its canvas.
type Stage struct {
	widget.BaseWidget
	// TV asks for large type and safe margins.
	TV bool
	// Pressed, if set, hears of each control that is pressed.
	Pressed func()
	// Rename, if set, names a key after its place on the keyboard.
	Rename func(*fyne.KeyEvent) fyne.KeyName
	// Pointer is the mouse.
	Pointer Pointer
	fingers fingers

	canvas   fyne.Canvas
	describe func() Page
	page     Page
	// trail holds the pages that led to this one, which is last.
	trail  []*visit
	layout layout
	keyboard

	// The rest is what Fyne was last given.
	shown      []shape
	shownScale float32
	objects    []fyne.CanvasObject
	pictures   map[pictureKey]*image.RGBA
}

// visit is what the player has done on a page.
type visit struct {
	id     string
	focus  string // empty until it is moved
	scroll float32
	// browsing is true from a scroll until the focus moves. Otherwise the focus is kept in sight.
	browsing bool
}

// NewStage returns a stage for a canvas. It calls describe for the page to show.
func NewStage(c fyne.Canvas, describe func() Page) *Stage {
	s := &Stage{canvas: c, describe: describe, trail: []*visit{{}}, pictures: map[pictureKey]*image.RGBA{}}
	s.layout = layout{scale: 1, painters: map[string]func(int) *image.RGBA{}, wrapped: map[wrapping][]string{}}
	s.held = map[fyne.KeyName]bool{}
	s.ExtendBaseWidget(s)
	return s
}

// Page is the page that is shown.
func (s *Stage) Page() Page { return s.page }

// Focus is the ID of the control that has the focus, if any has.
func (s *Stage) Focus() string { return s.layout.focus }

// Controls lists the page's IDs in reading order.
func (s *Stage) Controls() (ids []string) {
	for _, t := range s.layout.targets {
		ids = append(ids, t.ID)
	}
	return ids
}

// SetFocus moves the focus.
func (s *Stage) SetFocus(id string) { s.visit().focus, s.visit().browsing = id, false }

func (s *Stage) scrollBy(units float32) {
	s.visit().scroll += units
	s.visit().browsing = true
}

func (s *Stage) visit() *visit { return s.trail[len(s.trail)-1] }

// Update shows the page as it is now. Call it on every frame.
func (s *Stage) Update() {
	s.page = s.describe()
	if s.page.ID != s.visit().id {
		if i := slices.IndexFunc(s.trail, func(v *visit) bool { return v.id == s.page.ID }); i >= 0 {
			s.trail = s.trail[:i+1]
		} else {
			s.trail = append(s.trail, &visit{id: s.page.ID})
		}
		s.spent = len(s.held) > 0
	}
	l, v := &s.layout, s.visit()
	l.measure(s.Size(), s.TV)
	l.arrange(s.page, v.scroll)
	focus, scroll := l.focus, v.scroll
	if s.settle(); focus != l.focus || scroll != v.scroll {
		l.arrange(s.page, v.scroll)
	}
	if !slices.Equal(l.shapes, s.shown) || l.scale != s.shownScale {
		s.show()
	}
	s.holdFocus()
}

// settle gives the focus to a control that exists, and scrolls to it.
func (s *Stage) settle() {
	l, v := &s.layout, s.visit()
	t := l.find(v.focus)
	if t == nil {
		t = l.find(s.page.Focus)
	}
	if t == nil && len(l.targets) > 0 {
		t = &l.targets[0]
	}
	if l.focus = ""; t != nil && !s.page.Playing {
		if l.focus = t.ID; !v.browsing {
			const context = 48
			below, above := t.y+t.h+context-l.safe.y-l.safe.h, t.y-context-l.safe.y
			if t.y+v.scroll+t.h < l.safe.y+l.safe.h*0.6 {
				above = -v.scroll // all the way, since a heading takes no focus
			}
			v.scroll += float32(math.Round(float64(min(max(0, below), above))))
		}
	}
	v.scroll = max(0, min(l.overflow, v.scroll))
}

// holdFocus keeps Fyne's focus on the stage or its field, since a click can clear it.
func (s *Stage) holdFocus() {
	var want fyne.Focusable = s
	if f := s.focusedField(); f != nil {
		want = &f.entry
	}
	if s.canvas.Focused() != want && s.canvas.Overlays().Top() == nil {
		s.canvas.Focus(want)
	}
}

func (s *Stage) focusedField() *Field {
	if t := s.layout.find(s.layout.focus); t != nil {
		return t.field
	}
	return nil
}

// show turns the shapes into canvas objects. It reuses those, since each may hold a texture.
func (s *Stage) show() {
	scale := s.layout.scale
	var spare [fieldShape + 1][]fyne.CanvasObject
	for i, old := range s.shown {
		spare[old.kind] = append(spare[old.kind], s.objects[i])
	}
	s.objects = make([]fyne.CanvasObject, 0, len(s.layout.shapes))
	for _, sh := range s.layout.shapes {
		var object fyne.CanvasObject
		switch sh.kind {
		case plateShape:
			r := reuse[canvas.Rectangle](&spare[sh.kind])
			r.FillColor, r.StrokeColor, r.StrokeWidth, r.CornerRadius = sh.fill, sh.edge, sh.stroke*scale, sh.radius*scale
			object = r
		case textShape:
			t := reuse[canvas.Text](&spare[sh.kind])
			t.Text, t.Color, t.TextSize, t.TextStyle.Bold, t.Alignment = sh.text, sh.fill, sh.font.size, sh.font.bold, sh.align
			// Fyne centres a line only in a box that is higher than it.
			sh.rect = sh.inset(0, (sh.h-t.MinSize().Height/scale)/2)
			object = t
		case pictureShape:
			r := reuse[canvas.Raster](&spare[sh.kind])
			r.Generator = s.picture(sh.text)
			object = r
		case fieldShape:
			e := &sh.field.entry
			e.Resize(fyne.NewSize(sh.w*scale, sh.h*scale)) // first, so that a refresh scrolls to the cursor
			if e.stage, e.id = s, sh.field.id; scale != s.shownScale || !slices.Contains(spare[fieldShape], fyne.CanvasObject(e)) {
				e.Refresh()
			}
			object = e
		}
		object.Move(fyne.NewPos(sh.x*scale, sh.y*scale))
		object.Resize(fyne.NewSize(sh.w*scale, sh.h*scale))
		s.objects = append(s.objects, object)
	}
	s.shown, s.shownScale = append(s.shown[:0], s.layout.shapes...), scale
	s.canvas.Refresh(s)
}

func reuse[T any](spare *[]fyne.CanvasObject) *T {
	if len(*spare) == 0 {
		return new(T)
	}
	object := any((*spare)[0]).(*T)
	*spare = (*spare)[1:]
	return object
}

// CreateRenderer implements fyne.Widget.
func (s *Stage) CreateRenderer() fyne.WidgetRenderer { return stageRenderer{s} }

type stageRenderer struct{ *Stage }

func (stageRenderer) Destroy()                       {}
func (stageRenderer) Layout(fyne.Size)               {} // the next frame's Update does that
func (stageRenderer) MinSize() fyne.Size             { return fyne.NewSize(360, 300) }
func (r stageRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r stageRenderer) Refresh()                     { r.canvas.Refresh(r.Stage) }
