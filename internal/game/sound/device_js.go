package sound

import (
	"syscall/js"
	"unsafe"
)

// playOnDevice leaves the mixing to the browser, off the one thread that draws and simulates. The page's side is
// internal/page/src/speaker.ts.
func playOnDevice(p *Player) {
	speaker := js.Global().Get("darkcosmos").Get("speaker")
	var sent [effectCount]bool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hush = func() { speaker.Call("hush") }
	p.sound = func(e Effect) {
		if !sent[e] {
			sent[e] = true
			made := recipes[e].synthesize()
			array := js.Global().Get("Uint8Array").New(2 * len(made))
			js.CopyBytesToJS(array, unsafe.Slice((*byte)(unsafe.Pointer(&made[0])), 2*len(made)))
			speaker.Call("keep", int(e), array, sampleRate)
		}
		speaker.Call("play", int(e), maxVoices)
	}
}
