package kit

import "image/color"

// The palette, which matches the game's.
var (
	Ink    = color.NRGBA{0x07, 0x0a, 0x16, 0xff}
	Paper  = color.NRGBA{0xe6, 0xed, 0xff, 0xff}
	Muted  = color.NRGBA{0x9d, 0xaa, 0xcc, 0xff}
	Accent = color.NRGBA{0x3c, 0xdc, 0xff, 0xff}
	Good   = color.NRGBA{0x5c, 0xe8, 0x84, 0xff}
	Gold   = color.NRGBA{0xff, 0xd8, 0x4a, 0xff}
	Alarm  = color.NRGBA{0xff, 0x70, 0x84, 0xff}
)

// Text is plain words, wrapped to its width. Empty text takes no room.
type Text struct {
	Words    string
	Size     float32
	Color    color.Color
	Bold     bool
	Heading  bool
	Align    Align
	MaxLines int // 0 is any number
}

// Align is where a line sits in its width.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCentre
	AlignRight
)

// Title is a screen's heading.
func Title(s string) Text { return Text{Words: s, Size: 26, Color: Paper, Bold: true, Heading: true} }

// Strong is a name or a label.
func Strong(s string) Text { return Text{Words: s, Size: 17, Color: Paper, Bold: true} }

// Body is a sentence.
func Body(s string) Text { return Text{Words: s, Size: 16, Color: Paper} }

// Note is a quiet remark.
func Note(s string) Text { return Text{Words: s, Size: 14, Color: Muted} }

// In changes the colour.
func (t Text) In(c color.Color) Text { t.Color = c; return t }

// Sized changes the size.
func (t Text) Sized(size float32) Text { t.Size = size; return t }

// Centred centres each line.
func (t Text) Centred() Text { t.Align = AlignCentre; return t }

// Right ends each line at the right.
func (t Text) Right() Text { t.Align = AlignRight; return t }

// Clipped ends the text with an ellipsis if it needs more lines than that.
func (t Text) Clipped(lines int) Text { t.MaxLines = lines; return t }

// Banner is one line, as large as its width allows.
type Banner struct {
	Words string
	Color color.Color
	// Largest bounds its size.
	Largest float32
}
