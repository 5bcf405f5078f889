package app

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

// The widths of pages.
const dialogWidth, listWidth, fullWidth = 520, 720, 1000

// dialog is a page with a message, and what follows it.
func dialog(id, title, text string, rest ...kit.Element) kit.Page {
	parts := append([]kit.Element{kit.Title(title).Clipped(3), kit.If(text != "", kit.Body(text)), kit.If(len(rest) > 0, kit.Space(0))}, rest...)
	return kit.Page{ID: id, Width: dialogWidth, Body: kit.Panel{Roomy: true, Child: kit.Column(parts...)}}
}

// choice is one answer to a question.
type choice struct {
	label string
	then  func() // may be nil
}

// ask opens a dialog, which any answer closes. So does Escape.
func (u *ui) ask(id, title, text string, choices ...choice) {
	var buttons []kit.Element
	for _, c := range choices {
		buttons = append(buttons, kit.Button(c.label, func() {
			if u.back(); c.then != nil {
				c.then()
			}
		}))
	}
	answers := kit.Grid(220, buttons...)
	if len(buttons) > 2 {
		answers = kit.Column(buttons...)
	}
	u.open(func() kit.Page { return dialog(id, title, text, answers) })
}

var cancel, understood = choice{label: "Cancel"}, choice{label: "OK"}

// sheet is a page with a heading and a way back.
func (u *ui) sheet(id, title string, width float32, parts ...kit.Element) kit.Page {
	heading := kit.Row(kit.Title(title).Clipped(2), kit.Fixed(90, kit.Lines(kit.Button("Back", u.back))))
	return kit.Page{ID: id, Width: width, Anchor: kit.Top, Body: kit.Column(append([]kit.Element{heading, kit.Space(0)}, parts...)...)}
}

// card is a picture with lines of text beside it.
func card(picture kit.Picture, lines ...kit.Element) kit.Element {
	return kit.Row(kit.Fixed(picture.Size+4, picture), kit.Lines(lines...))
}

func hullPicture(hull game.Hull, seat uint8, size float32) kit.Picture {
	return kit.Picture{Name: fmt.Sprint("hull", hull, seat), Size: size, Draw: func(n int) *image.RGBA { return render.HullPicture(hull, seat, n) }}
}

func upgradePicture(upgrade game.Upgrade, size float32) kit.Picture {
	return kit.Picture{Name: fmt.Sprint("upgrade", upgrade), Size: size, Draw: func(n int) *image.RGBA { return render.UpgradePicture(upgrade, n) }}
}

func tint(seat uint8) color.Color {
	if seat >= session.Seats {
		return kit.Muted
	}
	return render.Tints[seat]
}

// shortName leaves room for the rest of a sentence.
func shortName(name string) string {
	short := plaintext.Clip(name, 16)
	return short + when(short != name, "…")
}

// chosenEdge marks the card that is in use.
func chosenEdge(chosen bool) color.Color {
	if chosen {
		return kit.Accent
	}
	return nil
}

// clockTime is a number of ticks as minutes and seconds.
func clockTime[T int32 | uint32](ticks T) string {
	seconds := ticks / session.TickRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func millis(d time.Duration) string {
	if d < time.Millisecond {
		return "<1 ms"
	}
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

func date(t time.Time) string { return t.Local().Format("Mon 2 Jan 2006, 15:04") }

// dotted joins the facts that are not empty.
func dotted(facts ...string) string {
	var kept []string
	for _, fact := range facts {
		if fact != "" {
			kept = append(kept, fact)
		}
	}
	return strings.Join(kept, " · ")
}

// when returns the text, or nothing.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// sentence gives a clause from another package its capital and its full stop.
func sentence(clause string) string {
	first, n := utf8.DecodeRuneInString(clause)
	if !unicode.IsLower(first) {
		return clause
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[n:], ".") + "."
}
