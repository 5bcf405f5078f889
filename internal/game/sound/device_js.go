package sound

import (
	"syscall/js"
	"time"
	"unsafe"
)

// lookAhead is how much music the browser has in hand. It outlasts a slow frame.
const lookAhead = 600 * time.Millisecond

// playOnDevice leaves the mixing to the browser, off the one thread that draws and simulates. The page's side is
// internal/page/src/speaker.ts.
func playOnDevice(p *Player) {
	speaker := js.Global().Get("darkcosmos").Get("speaker")
	// The instruments are numbered after the effects. Each is made when it is first needed.
	var sent [int(effectCount) + int(instrumentCount)]bool
	send := func(id int, synthesize func() []int16) int {
		if !sent[id] {
			sent[id] = true
			made := synthesize()
			array := js.Global().Get("Uint8Array").New(2 * len(made))
			js.CopyBytesToJS(array, unsafe.Slice((*byte)(unsafe.Pointer(&made[0])), 2*len(made)))
			speaker.Call("keep", id, array, sampleRate)
		}
		return id
	}
	p.mu.Lock()
	p.adjust = func() { speaker.Call("setGains", p.gain(p.effectsDown), p.gain(p.musicDown)) }
	p.sound = func(e Effect) { speaker.Call("play", send(int(e), recipes[e].synthesize), maxVoices) }
	p.adjust()
	p.mu.Unlock()

	for range time.Tick(lookAhead / 3) {
		p.mu.Lock()
		for speaker.Call("wantsBeat", lookAhead.Seconds()).Bool() {
			notes, seconds := p.nextBeat()
			for _, n := range notes {
				id := send(int(effectCount)+int(n.instrument), timbres[n.instrument].synthesize)
				speaker.Call("note", id, n.rate, n.level, n.delay)
			}
			speaker.Call("endBeat", seconds)
		}
		p.mu.Unlock()
	}
}
