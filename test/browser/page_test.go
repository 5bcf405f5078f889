//go:build unix

package browser

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// device is a screen, in CSS pixels.
type device struct {
	name          string
	width, height int
	density       float64
	touch         bool
}

// Tests that look at no pixels use few, since WebGL runs on the CPU.
var (
	laptop = device{"laptop", 960, 600, 0.5, false}
	phone  = device{"phone", 844, 390, 0.5, true}
)

// page is a player at a Chromium.
type page struct {
	*chromium
	device device
	// fingers are those that are down, by number.
	fingers map[int]point
}

type point struct{ x, y float64 }

// newPage is for a test that runs Isolated.
func newPage(t testing.TB, d device) *page {
	p := &page{chromium: newChromium(t, exec.Command), fingers: map[int]point{}}
	p.become(d)
	return p
}

func (p *page) become(d device) {
	p.device = d
	p.call(nil, "Emulation.setDeviceMetricsOverride",
		object{"width": d.width, "height": d.height, "deviceScaleFactor": d.density, "mobile": d.touch})
	p.call(nil, "Emulation.setTouchEmulationEnabled", object{"enabled": d.touch, "maxTouchPoints": 5})
}

// open is load by one who wants to play on the device's own screen.
func (p *page) open(url string) {
	p.load(url)
	p.chooseOwnScreen()
}

// chooseOwnScreen answers the question that a host's page asks of a touch screen, if this one does.
func (p *page) chooseOwnScreen() {
	if p.device.touch {
		p.until(`location.href != "about:blank" && document.readyState == "complete"`)
		p.eval(`document.getElementById("own-screen")?.click()`)
	}
}

// load opens a page afresh, also if only its fragment differs from the last.
func (p *page) load(url string) {
	p.call(nil, "Page.navigate", object{"url": "about:blank"})
	p.until(`location.href == "about:blank"`)
	p.call(nil, "Page.navigate", object{"url": url})
}

func (p *page) reload() {
	p.eval(`void (window.stale = true)`)
	p.call(nil, "Page.reload", nil)
	p.until(`!window.stale`)
}

// before runs a script ahead of each page from now on.
func (p *page) before(script string) {
	p.call(nil, "Page.addScriptToEvaluateOnNewDocument", object{"source": "if (location.host) {" + script + "}"})
}

func (p *page) eval(format string, args ...any) any {
	p.t.Helper()
	value, err := p.run(fmt.Sprintf(format, args...))
	require.NoError(p.t, err)
	return value
}

// until waits for a script to be true. It may fail meanwhile, as while a page loads.
func (p *page) until(format string, args ...any) {
	p.t.Helper()
	awaitScript(p.t, p.run, fmt.Sprintf(format, args...))
}

func awaitScript(t testing.TB, run func(string) (any, error), script string) {
	t.Helper()
	for deadline := time.Now().Add(lantest.Patience); ; time.Sleep(20 * time.Millisecond) {
		value, err := run("!!(" + script + ")")
		if value == true {
			return
		}
		if time.Now().After(deadline) {
			text, _ := run("document.body.innerText")
			t.Fatalf("waited for %s (%v) on a page that reads: %q", script, err, text)
		}
	}
}

func onScreen(id string) string {
	return fmt.Sprintf(`document.getElementById("page").dataset.id == %q`, id)
}

func (p *page) at(screen string) {
	p.t.Helper()
	p.until("%s", onScreen(screen))
}

func (p *page) screen() any { return p.eval(`document.getElementById("page").dataset.id`) }
func (p *page) text() any   { return p.eval(`document.getElementById("page").innerText`) }
func (p *page) focus() any  { return p.eval(`document.activeElement.dataset.id`) }
func (p *page) typed() any  { return p.eval(`document.querySelector("input").value`) }

func (p *page) see(text string) {
	p.t.Helper()
	p.until(`document.getElementById("page").innerText.includes(%q)`, text)
}

// frames waits until the app has surely seen all input so far.
func (p *page) frames() {
	p.eval(`(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame) })()`)
}

// pause is as long as a player takes between two deliberate presses.
func (*page) pause() { time.Sleep(550 * time.Millisecond) }

// find scrolls to the first control whose ID starts so, and returns its middle.
func (p *page) find(id string) point {
	p.t.Helper()
	p.until(`(%s.scrollIntoView({block: "nearest"}), true)`, control(id))
	p.frames()
	return p.middleOf(id)
}

func control(id string) string {
	return fmt.Sprintf(`document.querySelector('#page :is(button, input)[data-id^="%s"]')`, id)
}

// middleOf waits for a control, and returns where it was then.
func (p *page) middleOf(id string) point {
	p.t.Helper()
	p.until(`window.box = %s.getBoundingClientRect()`, control(id))
	middle := p.eval(`[box.x + box.width / 2, box.y + box.height / 2]`).([]any)
	return point{middle[0].(float64), middle[1].(float64)}
}

// choose taps or clicks a control, and waits for the screen that it leads to.
func (p *page) choose(id, screen string) {
	p.t.Helper()
	at := p.find(id)
	p.pause()
	p.tap(at)
	p.at(screen)
}

func (p *page) tap(at point) {
	if p.device.touch {
		p.touch(9, at)
		p.lift(9)
		return
	}
	p.mouse("mouseMoved", "none", at)
	p.mouse("mousePressed", "left", at)
	p.mouse("mouseReleased", "left", at)
}

func (p *page) mouse(kind, button string, at point) {
	p.call(nil, "Input.dispatchMouseEvent", object{"type": kind, "button": button, "x": at.x, "y": at.y, "clickCount": 1})
}

// touch puts a finger down, or moves it.
func (p *page) touch(finger int, at point) {
	kind := "touchStart"
	if _, down := p.fingers[finger]; down {
		kind = "touchMove"
	}
	p.fingers[finger] = at
	var all []object
	for id, at := range p.fingers {
		all = append(all, object{"id": id, "x": at.x, "y": at.y})
	}
	p.call(nil, "Input.dispatchTouchEvent", object{"type": kind, "touchPoints": all})
}

func (p *page) lift(finger int) {
	at := p.fingers[finger]
	delete(p.fingers, finger)
	lifted := []object{{"id": finger, "x": at.x, "y": at.y}}
	p.call(nil, "Input.dispatchTouchEvent", object{"type": "touchEnd", "touchPoints": lifted})
}

var keyNumbers = map[string]int{
	"Enter": 13, "Escape": 27, "Tab": 9, "Space": 32, "Backspace": 8,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
}

// keyEvent is a key of a US keyboard, by its code.
func keyEvent(kind, code string) object {
	event := object{"type": kind, "code": code, "key": code, "windowsVirtualKeyCode": keyNumbers[code]}
	text := map[string]string{"Space": " ", "Enter": "\r"}[code]
	if strings.HasPrefix(code, "Key") || strings.HasPrefix(code, "Digit") {
		text, event["windowsVirtualKeyCode"] = strings.ToLower(code[len(code)-1:]), int(code[len(code)-1])
	}
	if text != "" && code != "Enter" {
		event["key"] = text
	}
	if kind == "keyDown" {
		event["text"] = text
	}
	return event
}

func (p *page) down(code string) { p.call(nil, "Input.dispatchKeyEvent", keyEvent("keyDown", code)) }
func (p *page) up(code string)   { p.call(nil, "Input.dispatchKeyEvent", keyEvent("keyUp", code)) }

func (p *page) press(codes ...string) {
	for _, code := range codes {
		p.down(code)
		p.up(code)
	}
}

// write types as a keyboard of another layout does, on which any key may give any letter.
func (p *page) write(text string) {
	for _, r := range text {
		code := "KeyW"
		if unicode.IsSpace(r) {
			code = "Space"
		}
		p.call(nil, "Input.dispatchKeyEvent", object{"type": "keyDown", "code": code, "key": string(r), "text": string(r)})
		p.call(nil, "Input.dispatchKeyEvent", object{"type": "keyUp", "code": code, "key": string(r)})
	}
}

// arrive opens a link on a first visit, and gives a name.
func (p *page) arrive(link, name string) {
	p.t.Helper()
	p.open(link)
	p.at("name")
	p.call(nil, "Input.insertText", object{"text": name})
	p.press("Enter")
}

// stored is a file of the data folder, as the browser keeps it.
func (p *page) stored(name string) string {
	text, _ := p.eval(`localStorage["darkcosmos.1:/data/%s"]`, name).(string)
	return text
}
