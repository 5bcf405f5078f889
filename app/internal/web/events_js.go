package web

import (
	"strings"
	"syscall/js"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/pads"
)

// event is a kind of call from the script. internal/page/src/app.ts has the same list, with the arguments.
type event int

const (
	onFrame event = iota
	onResize
	onLayout
	onBlur
	onKeyDown
	onKeyUp
	onEdit
	onFocus
	onPoint
	onButton
	onPressBegin
	onPressEnd
	onActivate
	onAction
	onStick
	onPad
	onPadGone
	onPicture
	onUsing
)

func (b *browser) handle(kind event, args []js.Value) {
	s := b.stage
	number := func(i int) float32 { return float32(args[i].Float()) }
	stick := func(i int) kit.Stick { return kit.Stick{X: args[i].Float(), Y: args[i+1].Float()} }
	switch kind {
	case onFrame:
		s.Frame(time.Now())
		b.paint()
	case onResize:
		b.resize(args[0])
	case onLayout:
		b.measured = false
	case onBlur:
		clear(s.Held)
		s.Pointer, s.Thumb, b.boundModifier = kit.Pointer{}, kit.Stick{}, false
		b.pads.LetGo()
		s.Blurred()
	case onKeyDown:
		if b.keyDown(kit.Key(args[0].String()), args[1].Bool(), args[2].Bool()) {
			args[3].Call("preventDefault")
		}
	case onKeyUp:
		key := kit.Key(args[0].String())
		s.Hold(key, false)
		b.boundModifier = b.boundModifier && !isModifier(key)
	case onEdit:
		if t := b.placed.Find(args[0].String()); t != nil && t.Field != nil {
			t.Field.Set(args[1].String())
			b.shown = b.shown[:0] // the page has changed by itself
			s.Update()
		}
	case onFocus:
		s.Visit().Focus = args[0].String()
		s.Update()
	case onPoint:
		p := &s.Pointer
		p.X, p.Y, p.Finger, p.Moved = args[0].Float(), args[1].Float(), args[2].Bool(), time.Now()
	case onButton:
		b.button(args[0].Int(), args[1].Bool())
	case onPressBegin:
		age := time.Duration(args[3].Float() * float64(time.Millisecond))
		s.BeginClick(args[0].String(), number(1), number(2), time.Now().Add(-age))
	case onPressEnd:
		s.EndClick(args[0].String(), number(1))
	case onActivate:
		if t := b.placed.Find(args[0].String()); t != nil {
			s.Activate(t.Control)
			s.Update()
		}
	case onAction:
		b.act(args[0].String())
	case onStick:
		s.Thumb = stick(0)
	case onPad:
		b.pads.Set(padReport(args))
	case onPadGone:
		b.pads.Remove(args[0].Int())
	case onPicture:
		b.sendPicture(args[0].String(), args[1].Int(), args[2])
	case onUsing:
		s.Using = kit.Device(args[0].Int())
	}
}

func padReport(args []js.Value) pads.Report {
	r := pads.Report{Slot: args[0].Int(), ID: args[1].String(), Standard: args[2].Bool()}
	for _, digit := range args[3].String() {
		r.Buttons = append(r.Buttons, digit == '1')
	}
	for _, axis := range args[4:] {
		r.Axes = append(r.Axes, axis.Float())
	}
	return r
}

func isModifier(key kit.Key) bool {
	return strings.HasSuffix(string(key), "Control") || strings.HasSuffix(string(key), "Alt")
}

// keyDown reports whether the key is used up. Otherwise the browser types it, or takes it as a shortcut.
func (b *browser) keyDown(key kit.Key, repeat, chord bool) bool {
	s, page := b.stage, b.stage.Page()
	if chord && !isModifier(key) && !b.boundModifier {
		return false
	}
	if !repeat || !s.Held[key] {
		s.Hold(key, true)
	}
	// In flight the browser keeps only its function keys.
	flying := page.Playing && (len(key) == 1 || key[0] != 'F')
	switch {
	case repeat && key.IsArrow() && !page.Playing:
		return s.Press(key)
	case repeat:
		return flying || key == kit.KeyEnter || key == kit.KeySpace
	case key == kit.KeyTab && !page.Playing:
		// The browser's own Tab can also leave the page.
		defer s.Update()
		return page.Key != nil && page.Key(key)
	case key == kit.KeySpace && page.Key == nil:
		// Space presses a button, as on any web page. Pages that come up in flight have a Key, and it dashes there.
		return s.Press(kit.KeyEnter)
	}
	used := s.Press(key)
	b.boundModifier = b.boundModifier || used && isModifier(key)
	return used || flying || key == kit.KeySpace
}

// button takes a mouse's, by the browser's number for it.
func (b *browser) button(number int, down bool) {
	const main, middle, right = 0, 1, 2
	switch p := &b.stage.Pointer; number {
	case main:
		p.Held = down
	case middle:
		p.MiddleClick = p.MiddleClick || down
	case right:
		p.RightClick = p.RightClick || down
	}
}

func (b *browser) act(label string) {
	thumbs := b.stage.Page().Thumbs
	if thumbs == nil {
		return
	}
	for _, a := range thumbs.Actions {
		if a.Label == label {
			a.Press()
		}
	}
}
