//go:build unix

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/session"
)

const countSounds = `window.sounds = window.notes = 0;
	const start = AudioBufferSourceNode.prototype.start;
	AudioBufferSourceNode.prototype.start = function (when) {
		if (this.buffer.getChannelData(0).some((sample) => sample > 0.01)) when ? notes++ : sounds++;
		start.call(this, when);
	}`

func TestTheKeysDoWhatTheCardSays(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRun(t, laptop, countSounds)
	p.see("W A S D or arrows move")
	for way, keys := range map[uint8][]string{
		north: {"KeyW", "ArrowUp"}, west: {"KeyA", "ArrowLeft"}, south: {"KeyS", "ArrowDown"}, east: {"KeyD", "ArrowRight"},
	} {
		for _, key := range keys {
			p.down(key)
			r.awaitFlight(way)
			p.up(key)
			r.awaitRest()
		}
	}
	r.dashes(func() { p.press("Space") })
	p.until("sounds > 0 && notes > 0")
	r.dashes(func() { p.press("Enter") })
	r.dropsDecoy(func() { p.press("KeyE") })
	r.dropsDecoy(func() { p.down("Enter") })
	p.up("Enter")
	p.press("KeyB")
	p.at("drone-bay")
	p.press("Escape")
	r.sendsDrones(func() { p.press("KeyQ") })

	p.press("KeyT")
	p.at("say")
	p.write("wasd qe")
	p.press("Enter")
	r.awaitChat("wasd qe")
	p.press("KeyN")
	p.until(`document.getElementById("labels").innerText.includes("Round trip")`)
	p.press("KeyM")
	p.see("Sound is off.")
	before := p.eval("sounds + notes")
	r.dashes(func() { p.press("Space") })
	p.frames()
	assert.Equal(t, before, p.eval("sounds + notes"))

	// Arrows and Enter alone lead through the menus, and a letter can be bound.
	p.press("Escape")
	r.await("a pause", func() bool { return r.view.Last.Pause&session.PausedBy(guest) != 0 })
	p.press("ArrowDown", "ArrowDown")
	require.Equal(t, "Settings", p.focus())
	p.pause() // Enter is ignored just after a line of chat
	p.press("Enter", "Tab")
	require.Equal(t, "TV mode", p.focus())
	p.press("Space")
	p.until("document.fullscreenElement")
	p.press("Enter")
	p.until("!document.fullscreenElement")
	p.activate("Keys")
	p.press("Enter")
	p.at("bind")
	p.press("KeyI")
	p.at("keys")
	p.press("Escape", "Escape", "Escape")
	p.at("run")
	p.down("KeyI")
	r.awaitFlight(north)

	// A key's release goes elsewhere once another tab is in front.
	p.eval(`dispatchEvent(new Event("blur"))`)
	r.awaitRest()
}

func TestTheMouseDoesWhatTheCardSays(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRun(t, laptop)
	above, beside := point{480, 100}, point{200, 300}
	p.mouse("mouseMoved", "none", beside)
	p.mouse("mouseMoved", "none", above)
	r.await("aim upwards", func() bool { return r.input() == session.Input{AimY: -127} })
	click := func(button string) func() {
		return func() {
			p.mouse("mousePressed", button, above)
			p.mouse("mouseReleased", button, above)
		}
	}
	r.dashes(click("right"))
	r.dropsDecoy(click("middle"))
	p.mouse("mouseMoved", "none", beside)
	p.mouse("mousePressed", "left", beside)
	r.awaitFlight(west)

	r.levelUp()
	p.at("level-up")
	card := p.find("pick")
	p.pause()
	p.mouse("mouseMoved", "left", card)
	p.mouse("mouseReleased", "left", card)
	p.pause()
	require.Equal(t, "level-up", p.screen(), "letting go takes no card")
	p.choose("pick", "run")

	p.pause()
	p.mouse("mouseMoved", "none", above)
	p.tap(p.middleOf("Menu")) // at once, since it goes when the mouse rests
	p.at("pause")
	p.choose("Drone Bay", "drone-bay")
	r.sendsDrones(func() { p.choose("Deploy", "pause") })
}

const countBuzzes = `window.buzzes = 0; navigator.vibrate = () => buzzes++`

func TestThumbsDoWhatTheCardSays(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRun(t, phone, countBuzzes)
	p.see("Drag anywhere to fly")
	const thumb = 1
	p.touch(thumb, point{150, 200})
	p.touch(thumb, point{150, 120})
	r.awaitFlight(north)
	assert.Equal(t, session.Input{Moving: true, Move: north}, r.input(), "the game still aims")
	// The stick has followed the thumb, so a short way back turns the ship.
	p.touch(thumb, point{150, 190})
	r.awaitFlight(south)
	r.dashes(func() { p.tap(p.find("Dash")) })
	r.dropsDecoy(func() { p.tap(p.find("Decoy")) })
	r.sendsDrones(func() { p.tap(p.find("Drones")) })
	r.awaitFlight(south)

	// The other thumb picks a card, and the first flies on.
	r.levelUp()
	p.at("level-up")
	p.choose("pick", "run")
	r.awaitFlight(south)
	p.choose("Menu", "pause")
	p.touch(thumb, p.find("Resume"))
	p.lift(thumb)
	p.pause()
	require.Equal(t, "pause", p.screen(), "letting go presses nothing")
	p.choose("Chat", "chat")
	assert.Equal(t, "chat", p.focus(), "the phone's own keyboard comes up")
	p.activate("Back", "Resume")
	r.awaitRest()

	p.call(nil, "Emulation.setSafeAreaInsetsOverride", object{"insets": object{"left": 47, "right": 47, "bottom": 21}})
	p.until(`[...document.querySelectorAll(".thumbs button, #labels span")].every((e) => {
		const box = e.getBoundingClientRect();
		return box.left >= 47 && box.right <= innerWidth - 47 && box.bottom <= innerHeight - 21;
	})`)
	p.become(sizes[0])
	r.dashes(func() { p.tap(p.find("Dash")) })
	p.become(phone)

	assert.Zero(t, p.eval("buzzes"))
	r.patch("pilot.invulnerable", 0)
	r.patch("enemy.chaser.health", 5000)
	r.patch("enemy.chaser.damage", 1)
	r.patch("wave.first_per_minute", 600)
	p.until("buzzes > 0")

	// Help and buttons follow the input in use.
	p.press("KeyW")
	p.until(`!document.querySelector(".action")`)
	p.press("Escape")
	p.activate("Controls")
	p.see("W A S D")
	p.tap(point{5, 5})
	p.see("Drag anywhere to fly")
}

// No real gamepad can be plugged into a headless browser, so this stands in for the browser's side of one.
const plugInPad = `window.pad = {
		index: 1, id: "Simulated pad", mapping: "standard",
		axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })),
	};
	navigator.getGamepads = () => [null, pad];
	dispatchEvent(new Event("gamepadconnected"))`

func TestAGamepadDoesWhatTheCardSays(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRun(t, laptop)
	p.eval("%s", plugInPad)
	const a, b, x, y, leftShoulder, rightShoulder, back, start, down = 0, 1, 2, 3, 4, 5, 8, 9, 13
	button := func(number int) func() {
		return func() {
			for _, pressed := range []bool{true, false} {
				p.eval("pad.buttons[%d].pressed = %t", number, pressed)
				p.frames()
			}
		}
	}
	p.eval("pad.axes = [-1, 0, 0, 1]")
	r.await("both sticks", func() bool { return r.input() == session.Input{Moving: true, Move: west, AimY: 127} })
	p.see("Left stick moves")
	p.eval("pad.axes = [0, 0, 0, 0]")
	r.dashes(button(a))
	r.dropsDecoy(button(x))
	r.dashes(button(rightShoulder))
	r.dropsDecoy(button(leftShoulder))
	button(back)()
	p.at("drone-bay")
	button(b)()
	r.sendsDrones(button(y))
	button(start)()
	p.at("pause")
	button(down)()
	assert.Equal(t, "Drone Bay", p.focus())
	button(a)()
	p.at("drone-bay")
}
