package desktop

import (
	"cmp"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
)

const (
	padX, padY    = 12, 8
	radius        = 8
	controlHeight = 40
	leading       = 1.35
)

// height is what an element needs at that width.
func (l *layout) height(e kit.Element, width float32) (height float32) {
	switch e := e.(type) {
	case kit.Space:
		return float32(e)
	case kit.Vertical:
		for _, item := range e.Items {
			height += l.height(item, width) + e.Gap
		}
		return max(0, height-e.Gap)
	case kit.Horizontal:
		if width < e.StackBelow {
			return l.height(kit.Vertical{Items: e.Items, Gap: e.Gap}, width)
		}
		for i, w := range widths(e, width) {
			height = max(height, l.height(e.Items[i], w))
		}
	case kit.FixedWidth:
		return l.height(e.Element, width)
	case kit.Tiles:
		return l.height(rows(e, width), width)
	case kit.Panel:
		x, y := padding(e)
		return l.height(e.Child, width-2*x) + 2*y
	case kit.Bar:
		return 14
	case kit.Picture:
		return min(e.Size, width)
	case kit.Text:
		return float32(len(l.wrap(e, width))) * e.Size * leading
	case kit.Banner:
		return bannerSize(e, width) * 1.1
	case kit.Control:
		return max(controlHeight, l.height(e.Child, width-2*sidePadding(e))+2*padY)
	case kit.Knob:
		return 20
	case *kit.Field:
		return controlHeight
	}
	return height
}

// place puts an element in a rectangle, which may be higher than it needs.
func (l *layout) place(e kit.Element, r kit.Rect) {
	switch e := e.(type) {
	case kit.Vertical:
		l.placeVertical(e, r)
	case kit.Horizontal:
		l.placeHorizontal(e, r)
	case kit.FixedWidth:
		l.place(e.Element, r)
	case kit.Tiles:
		l.place(rows(e, r.W), r)
	case kit.Panel:
		l.plate(r, plate, e.Edge, 1)
		l.place(e.Child, r.Inset(padding(e)))
	case kit.Bar:
		r = r.Inset(0, r.H/2-3)
		l.fill(r, line, 3)
		r.W *= max(0, min(1, e.Share))
		if r.W >= 1 {
			l.fill(r, e.Color, 3)
		}
	case kit.Picture:
		side := min(e.Size, r.W)
		l.painters[e.Name] = e.Draw
		l.say(r, fyne.AccessibleRoleText, e.Label)
		l.add(shape{kind: pictureShape, Rect: r.Inset((r.W-side)/2, (r.H-side)/2), text: e.Name})
	case kit.Text:
		l.say(r, fyne.AccessibleRoleText, e.Words)
		l.placeText(e, r)
	case kit.Banner:
		l.say(r, fyne.AccessibleRoleText, e.Words)
		large := l.font(bannerSize(e, r.W), true)
		l.add(shape{kind: textShape, Rect: r, text: e.Words, font: large, fill: e.Color, align: kit.AlignCentre})
	case kit.Control:
		fill := raised
		if e.ID == l.Focus || e.ID == l.hover {
			fill = lit
		}
		l.plate(r, cmp.Or(e.Fill, fill), e.Edge, 1.5)
		l.target(kit.Target{Control: e, Rect: r})
		l.say(r, fyne.AccessibleRoleButton, cmp.Or(e.Label, wordsOf(e.Child)))
		l.inControl = true
		l.place(e.Child, r.Inset(sidePadding(e), padY))
		l.inControl = false
	case kit.Knob:
		r = r.Inset(0, r.H/2-10)
		track, dot, x := kit.Ink, kit.Muted, r.X+3
		if e {
			track, dot, x = kit.Accent, kit.Ink, r.X+r.W-17
		}
		l.fill(r, track, 10)
		l.fill(kit.Rect{X: x, Y: r.Y + 3, W: 14, H: 14}, dot, 7)
	case *kit.Field:
		r = r.Inset(0, (r.H-controlHeight)/2)
		l.say(r, fyne.AccessibleRoleText, fieldWords(e))
		l.add(shape{kind: fieldShape, Rect: r, entry: entryOf(e)})
		l.target(kit.Target{Control: kit.Control{ID: e.ID, Press: e.Submit}, Rect: r, Field: e})
	}
}

func (l *layout) plate(r kit.Rect, fill, edge color.Color, stroke float32) {
	l.add(shape{kind: plateShape, Rect: r, fill: fill, edge: cmp.Or(edge, line), radius: radius, stroke: stroke})
}

func (l *layout) placeVertical(v kit.Vertical, r kit.Rect) {
	if v.Centred {
		r.Y += (r.H - l.height(v, r.W)) / 2
	}
	for _, item := range v.Items {
		r.H = l.height(item, r.W)
		l.place(item, r)
		r.Y += r.H + v.Gap
	}
}

func (l *layout) placeHorizontal(h kit.Horizontal, r kit.Rect) {
	if r.W < h.StackBelow {
		l.placeVertical(kit.Vertical{Items: h.Items, Gap: h.Gap}, r)
		return
	}
	for i, w := range widths(h, r.W) {
		r.W = w
		l.place(h.Items[i], r)
		r.X += w + h.Gap
	}
}

func widths(h kit.Horizontal, total float32) []float32 {
	widths, flexible := make([]float32, len(h.Items)), 0
	total += h.Gap
	for i, item := range h.Items {
		if fixed, ok := item.(kit.FixedWidth); ok {
			widths[i] = fixed.Width
		} else {
			flexible++
		}
		total -= widths[i] + h.Gap
	}
	for i, w := range widths {
		if w == 0 {
			widths[i] = max(1, total/float32(flexible))
		}
	}
	return widths
}

func rows(t kit.Tiles, width float32) kit.Element {
	across := max(1, min(len(t.Items), int((width+kit.Gap)/(t.MinWidth+kit.Gap))))
	var rows []kit.Element
	for cells := range slices.Chunk(t.Items, across) {
		for len(cells) < across {
			cells = append(cells, kit.Space(0))
		}
		rows = append(rows, kit.Row(cells...))
	}
	return kit.Column(rows...)
}

func padding(p kit.Panel) (x, y float32) {
	if p.Roomy {
		return 20, 18
	}
	return padX, padY
}

func sidePadding(c kit.Control) float32 {
	if c.Narrow {
		return 0
	}
	return padX
}
