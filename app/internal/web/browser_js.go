package web

import (
	"errors"
	"image"
	"syscall/js"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/pads"
)

// browser is the platform. Its script is the Bridge of internal/page/src/bridge.ts.
type browser struct {
	script js.Value
	stage  *kit.Stage
	// events holds the arguments of each call from the script, for Run.
	events chan []js.Value
	quit   bool
	pads   pads.Browser
	pages
	world
	// boundModifier is true while Control or Alt is held as one of the game's keys, and makes no shortcut.
	boundModifier bool
}

// maxEvents is reached only if Run waits long for something. Frames and moves are then plenty.
const maxEvents = 1024

// Open takes over the page that loaded the program, and returns its stage.
func Open() (*kit.Stage, error) {
	script := js.Global().Get("darkcosmos")
	if script.IsUndefined() {
		return nil, errors.New("This program runs only in its own page.")
	}
	b := &browser{script: script, events: make(chan []js.Value, maxEvents)}
	b.tree.painters = map[string]func(int) *image.RGBA{}
	b.stage = kit.NewStage(b)
	if script.Call("startsByTouch").Bool() {
		b.stage.Using = kit.Touch
	}
	return b.stage, nil
}

// Run handles each event before the browser goes on, since Go returns to it only once every goroutine waits.
// A screen may still wait for the network, which a callback could not.
func (b *browser) Run() {
	b.script.Call("start", js.FuncOf(func(_ js.Value, args []js.Value) any {
		select {
		case b.events <- args:
		default:
		}
		return nil
	}))
	b.stage.Frame(time.Now())
	for !b.quit {
		args := <-b.events
		b.handle(event(args[0].Int()), args[1:])
	}
}

func (b *browser) Quit()               { b.quit = true }
func (b *browser) SetTV(on bool)       { b.script.Call("setTV", on) }
func (b *browser) KeepAwake(on bool)   { b.script.Call("keepAwake", on) }
func (b *browser) Copy(text string)    { b.script.Call("copy", text) }
func (b *browser) ReadPads() []kit.Pad { return b.pads.Read() }
func (b *browser) KeyLabel(key kit.Key) string {
	return b.script.Call("keyLabel", string(key)).String()
}
func (b *browser) ByTouch() bool    { return b.stage.Using == kit.Touch }
func (b *browser) CanVibrate() bool { return b.script.Call("canVibrate").Bool() }

func (b *browser) Vibrate(d time.Duration) {
	if using := b.stage.Using; using != kit.KeysOrMouse {
		b.script.Call("vibrate", d.Milliseconds(), using == kit.Gamepad)
	}
}

func toBytes(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
