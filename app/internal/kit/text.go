package kit

import (
	"image/color"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/rivo/uniseg"
)

// Text is plain words, wrapped to its width. Empty text takes no room.
type Text struct {
	words string
	size  float32
	color color.Color
	bold  bool
	align fyne.TextAlign
	lines int // 0 is any number
}

// Title is a screen's heading.
func Title(s string) Text { return Text{words: s, size: 26, color: Paper, bold: true} }

// Strong is a name or a label.
func Strong(s string) Text { return Text{words: s, size: 17, color: Paper, bold: true} }

// Body is a sentence.
func Body(s string) Text { return Text{words: s, size: 16, color: Paper} }

// Note is a quiet remark.
func Note(s string) Text { return Text{words: s, size: 14, color: Muted} }

// In changes the colour.
func (t Text) In(c color.Color) Text { t.color = c; return t }

// Sized changes the size.
func (t Text) Sized(size float32) Text { t.size = size; return t }

// Centred centres each line.
func (t Text) Centred() Text { t.align = fyne.TextAlignCenter; return t }

// Right ends each line at the right.
func (t Text) Right() Text { t.align = fyne.TextAlignTrailing; return t }

// Clipped ends the text with an ellipsis if it needs more lines than that.
func (t Text) Clipped(lines int) Text { t.lines = lines; return t }

const leading = 1.35

func (t Text) height(l *layout, width float32) float32 {
	return float32(len(l.wrap(t, width))) * t.size * leading
}

func (t Text) place(l *layout, r rect) {
	r.y += (r.h - t.height(l, r.w)) / 2
	r.h = t.size * leading
	for _, words := range l.wrap(t, r.w) {
		l.add(shape{kind: textShape, rect: r, text: words, font: l.font(t.size, t.bold), fill: t.color, align: t.align})
		r.y += r.h
	}
}

// Banner is one line, as large as its width allows.
type Banner struct {
	Words string
	Color color.Color
	// Largest bounds its size.
	Largest float32
}

func (b Banner) size(width float32) float32 {
	const sample = 100
	return min(b.Largest, 0.98*sample*width/max(1, font{sample, true}.width(b.Words)))
}

func (b Banner) height(_ *layout, width float32) float32 { return b.size(width) * 1.1 }

func (b Banner) place(l *layout, r rect) {
	l.add(shape{kind: textShape, rect: r, text: b.Words, font: l.font(b.size(r.w), true), fill: b.Color, align: fyne.TextAlignCenter})
}

// font has a size in Fyne's units.
type font struct {
	size float32
	bold bool
}

// font gives a whole size, since the shaper would round any other up.
func (l *layout) font(size float32, bold bool) font {
	return font{max(1, float32(math.Floor(float64(size*l.scale)))), bold}
}

func (f font) width(s string) float32 {
	return fyne.MeasureText(s, f.size, fyne.TextStyle{Bold: f.bold}).Width
}

type wrapping struct {
	words string
	font  font
	width float32
	lines int
}

// maxRemembered bounds the wrapped texts that are kept from frame to frame.
const maxRemembered = 4096

func (l *layout) wrap(t Text, width float32) []string {
	key := wrapping{t.words, l.font(t.size, t.bold), width * l.scale, t.lines}
	lines, ok := l.wrapped[key]
	if !ok {
		if len(l.wrapped) >= maxRemembered {
			clear(l.wrapped)
		}
		lines = key.wrap()
		l.wrapped[key] = lines
	}
	return lines
}

func (w wrapping) wrap() (lines []string) {
	for rest := w.words; rest != ""; {
		n := w.fitting(rest, w.width, uniseg.FirstLineSegmentInString)
		switch {
		case n < len(rest) && len(lines) == w.lines-1:
			n = w.fitting(rest, w.width-w.font.width("…"), firstCharacter)
			return append(lines, strings.TrimSpace(rest[:n])+"…")
		case n == 0:
			first, _, _, _ := firstCharacter(rest, -1)
			n = max(len(first), w.fitting(rest, w.width, firstCharacter))
		}
		lines, rest = append(lines, strings.TrimSpace(rest[:n])), rest[n:]
	}
	return lines
}

type splitter func(s string, state int) (piece, rest string, endsLine bool, next int)

func firstCharacter(s string, state int) (piece, rest string, endsLine bool, next int) {
	piece, rest, _, next = uniseg.FirstGraphemeClusterInString(s, state)
	return piece, rest, false, next
}

// fitting returns the length of the whole pieces at the start of s that fit a width.
func (w wrapping) fitting(s string, width float32, split splitter) (n int) {
	for state, endsLine := -1, false; n < len(s) && !endsLine; {
		var piece string
		piece, _, endsLine, state = split(s[n:], state)
		if w.font.width(strings.TrimSpace(s[:n+len(piece)])) > width {
			break
		}
		n += len(piece)
	}
	return n
}
