package app

import (
	"fmt"
	"image"
	"image/color"
	"slices"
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

// each makes an element of every item.
func each[T any](items []T, element func(T) kit.Element) []kit.Element {
	elements := make([]kit.Element, len(items))
	for i, item := range items {
		elements[i] = element(item)
	}
	return elements
}

// card is a picture with lines of text beside it.
func card(picture kit.Picture, lines ...kit.Element) kit.Element {
	return kit.Row(kit.Fixed(picture.Size+4, picture), kit.Lines(lines...))
}

func pilotCard(seat uint8, name string, ship kit.Picture, facts kit.Text) kit.Element {
	return kit.Panel{Edge: tint(seat), Child: card(ship, kit.Strong(name).In(tint(seat)).Clipped(1), facts)}
}

func hullPicture(hull game.Hull, seat uint8, size float32) kit.Picture {
	draw := func(n int) *image.RGBA { return render.HullPicture(hull, seat, n) }
	return kit.Picture{Name: fmt.Sprint("hull", hull, seat), Size: size, Draw: draw}
}

func upgradePicture(upgrade game.Upgrade, size float32) kit.Picture {
	draw := func(n int) *image.RGBA { return render.UpgradePicture(upgrade, n) }
	return kit.Picture{Name: fmt.Sprint("upgrade", upgrade), Size: size, Draw: draw}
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
func chosenEdge(chosen bool) color.Color { return either[color.Color](chosen, kit.Accent, nil) }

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

// seconds goes in halves, since every different text costs a texture.
func seconds(d time.Duration) string {
	return fmt.Sprintf("%.1f s", d.Truncate(time.Second/2).Seconds())
}

func date(t time.Time) string { return t.Local().Format("Mon 2 Jan 2006, 15:04") }

// dotted joins the facts that are not empty.
func dotted(facts ...string) string {
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

// when returns the text, or nothing.
func when(holds bool, text string) string { return either(holds, text, "") }

func either[T any](holds bool, yes, no T) T {
	if holds {
		return yes
	}
	return no
}

func last[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }

// sentence gives a clause from another package its capital and its full stop.
func sentence(clause string) string {
	first, n := utf8.DecodeRuneInString(clause)
	if !unicode.IsLower(first) {
		return clause
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[n:], ".") + "."
}
