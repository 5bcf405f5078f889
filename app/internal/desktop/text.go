package desktop

import (
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/rivo/uniseg"

	"darkcosmos/app/internal/kit"
)

func (l *layout) placeText(t kit.Text, r kit.Rect) {
	lines := l.wrap(t, r.W)
	r.Y += (r.H - float32(len(lines))*t.Size*leading) / 2
	r.H = t.Size * leading
	for _, words := range lines {
		l.add(shape{kind: textShape, Rect: r, text: words, font: l.font(t.Size, t.Bold), fill: t.Color, align: t.Align})
		r.Y += r.H
	}
}

func bannerSize(b kit.Banner, width float32) float32 {
	const sample = 100
	return min(b.Largest, 0.98*sample*width/max(1, font{sample, true}.width(b.Words)))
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

func (l *layout) wrap(t kit.Text, width float32) []string {
	key := wrapping{t.Words, l.font(t.Size, t.Bold), width * l.scale, t.MaxLines}
	return remember(l.wrapped, maxRemembered, key, key.wrap)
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
