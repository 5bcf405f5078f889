//go:build ci

package app

import (
	"io"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/mobile"
	"fyne.io/fyne/v2/test"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/android"
	platform "darkcosmos/app/internal/desktop"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/game/fixed"
)

// phoneDriver is Fyne's test driver, calling itself mobile.
type phoneDriver struct {
	fyne.Driver
	wentBack bool
}

type phoneDevice struct{ fyne.Device }

type phoneApp struct {
	fyne.App
	driver *phoneDriver
}

func (phoneDevice) IsMobile() bool         { return true }
func (d *phoneDriver) Device() fyne.Device { return phoneDevice{d.Driver.Device()} }
func (d *phoneDriver) GoBack()             { d.wentBack = true }
func (a phoneApp) Driver() fyne.Driver     { return a.driver }

// androidBox gets the events that Fyne's patched Android driver produces.
type androidBox struct {
	*player
	driver *phoneDriver
}

func startOnAndroid(t *testing.T, args ...string) androidBox {
	l := testLaunch(t, t.TempDir(), append(append([]string{"--name", "Box"}, calm...), args...)...)
	app := test.NewApp()
	driver := &phoneDriver{Driver: app.Driver()}
	stage := platform.OpenIn(phoneApp{app, driver})
	p := &player{t: t, window: last(app.Driver().AllWindows(), 1)[0], widget: stage.Platform.(inputWidget)}
	p.shell = newShell(stage, l, &report.Printer{Out: io.Discard, Log: quiet})
	t.Cleanup(p.shutDown)
	p.prefs.markControlsSeen()
	p.frame(time.Now())
	return androidBox{p, driver}
}

// The devices, and android.view.KeyEvent's codes.
const (
	overCEC, remote, keyboard, firstPad, secondPad = -1, 3, 4, 7, 9

	dpadUp, dpadDown, dpadLeft, dpadRight, dpadCentre = 19, 20, 21, 22, 23
	backKey, volumeUp, keyD, keyT, enterKey           = 4, 24, 32, 48, 66
	buttonA, buttonX, buttonStart                     = 96, 99, 108
)

func (b androidBox) send(e android.KeyEvent) {
	require.True(b.t, e.IsOurs())
	b.widget.(interface{ AndroidKey(android.KeyEvent) }).AndroidKey(e)
}

func (b androidBox) hold(device, code int, down bool) {
	b.send(android.KeyEvent{Device: device, Code: code, Rune: -1, Down: down})
}

func (b androidBox) tap(device int, codes ...int) {
	for _, code := range codes {
		b.hold(device, code, true)
		b.hold(device, code, false)
		b.frame(time.Now())
		b.frame(time.Now())
	}
}

// typed is how the driver passes on Back and the soft keyboard's keys: once, and with no release.
func (b androidBox) typed(name fyne.KeyName) {
	c, event := b.window.Canvas(), &fyne.KeyEvent{Name: name}
	if c.Focused() != nil {
		c.Focused().TypedKey(event)
	} else {
		c.OnTypedKey()(event)
	}
}

func TestAnAndroidRemoteHostsFliesAndQuits(t *testing.T) {
	for _, device := range []int{remote, overCEC} {
		b := startOnAndroid(t, "--tv")
		assert.Nil(t, b.window.Canvas().Focused(), "a focus would bring up the soft keyboard")
		b.tap(device, dpadDown, dpadUp, dpadCentre)
		b.await("lobby")
		for range 5 { // a key that is held repeats its down
			b.hold(device, dpadCentre, true)
		}
		b.await("run")
		b.hold(device, dpadCentre, true)
		b.hold(device, dpadCentre, false)
		b.pass(100 * time.Millisecond)
		assert.EqualValues(t, 100, b.ship().DashPercent)

		b.hold(device, dpadLeft, true)
		b.until("flight", func() bool { return b.ship().Velocity.X < -fixed.Unit })
		b.hold(device, dpadLeft, false)
		b.awaitRest()
		b.hold(device, dpadCentre, true)
		b.until("a decoy from holding OK", func() bool { return b.ship().DecoyTicks > 0 })
		b.hold(device, dpadCentre, false)
		b.typed(mobile.KeyBack)
		b.await("pause")
		b.room.leave()
		b.await("home")
		b.typed(mobile.KeyBack)
		b.tap(device, dpadRight, dpadCentre)
		assert.True(t, b.driver.wentBack)
	}
}

func TestAndroidKeepsItsOwnKeys(t *testing.T) {
	for _, e := range []android.KeyEvent{{Device: remote, Code: backKey}, {Device: remote, Code: volumeUp}, {Device: overCEC, Code: keyD}} {
		assert.False(t, e.IsOurs(), e.Code)
	}
}

func TestAndroidGamepadsEachFlyAShip(t *testing.T) {
	b := startOnAndroid(t, "--tv")
	b.tap(firstPad, buttonA)
	b.await("lobby")
	b.hold(secondPad, dpadLeft, true) // it passes for a remote until its first button
	b.tap(secondPad, buttonA)
	b.hold(secondPad, dpadLeft, false)
	assert.Empty(t, b.stage.Held)
	b.awaitCrew("Box", "Apollo")
	b.tap(secondPad, buttonStart, buttonStart)
	b.await("run")
	b.hold(firstPad, dpadUp, true)
	b.hold(secondPad, dpadRight, true)
	b.tap(secondPad, buttonX)
	b.until("two ways and a decoy", func() bool {
		return b.shipAt(0).Velocity.Y < -fixed.Unit && b.shipAt(1).Velocity.X > fixed.Unit && b.shipAt(1).DecoyTicks > 0
	})
}

func TestAndroidKeyboardsFlyAndType(t *testing.T) {
	b := startOnAndroid(t, "--host")
	b.await("lobby")
	b.tap(keyboard, enterKey)
	b.await("run")
	b.hold(keyboard, keyD, true)
	b.until("flight", func() bool { return b.ship().Velocity.X > fixed.Unit })
	b.hold(keyboard, keyD, false)
	press := func(code int, r rune) {
		b.send(android.KeyEvent{Device: keyboard, Code: code, Rune: r, Down: true})
		b.send(android.KeyEvent{Device: keyboard, Code: code, Rune: r})
	}
	press(keyT, 't')
	press(keyD, 'D')
	require.NotNil(t, b.window.Canvas().Focused(), "a field does get the focus")
	for _, r := range "ub" { // the soft keyboard
		b.typed(fyne.KeyName(r - 'a' + 'A'))
		b.window.Canvas().Focused().TypedRune(r)
	}
	b.typed(fyne.KeyBackspace)
	b.typed(fyne.KeyReturn)
	b.until("the line", func() bool { return len(b.room.view.Chat) == 1 })
	assert.Equal(t, "Du", b.room.view.Chat[0].Text)
	assert.Nil(t, b.window.Canvas().Focused())
}

func TestFingersThatIOSRenumbersOrLosesStillSteer(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	p.window.Canvas().Capture() // aiming refers to the latest picture
	size := p.widget.Size()
	top, left := fyne.NewPos(size.Width/2, 40), fyne.NewPos(10, size.Height/2)
	touch := func(id int, at fyne.Position) *mobile.TouchEvent {
		return &mobile.TouchEvent{ID: id, PointEvent: fyne.PointEvent{Position: at}}
	}
	// Once any finger has lifted, the next to be heard is number 0.
	p.widget.TouchDown(touch(0, top))
	p.widget.TouchDown(touch(1, left))
	p.widget.TouchUp(touch(1, left))
	p.widget.TouchDown(touch(0, left))
	p.widget.TouchUp(touch(0, left))
	p.until("flight upwards", func() bool { return p.ship().Velocity.Y < -fixed.Unit })
	p.widget.TouchDown(touch(0, left))
	p.widget.TouchUp(touch(1, top))
	p.widget.TouchUp(touch(0, left))
	p.awaitRest()

	p.widget.TouchDown(touch(0, top)) // and a call comes in
	p.pass(2100 * time.Millisecond)
	p.widget.TouchDown(touch(1, left))
	p.until("flight to the left", func() bool { return p.ship().Velocity.X < -fixed.Unit })
	p.widget.TouchUp(touch(1, left))
	p.awaitRest()
}

// readAloud walks the window as Fyne's bridges to screen readers do: through containers alone.
func readAloud(object fyne.CanvasObject) (said []string) {
	if container, ok := object.(*fyne.Container); ok {
		for _, child := range container.Objects {
			said = append(said, readAloud(child)...)
		}
	} else if a, ok := object.(fyne.Accessible); ok && object.Visible() && !object.Size().IsZero() {
		said = append(said, string(a.AccessibilityRole())+": "+a.AccessibilityLabel())
	}
	return said
}

func TestAScreenReaderGetsEveryControlAndText(t *testing.T) {
	p := hostByKeys(t, t.TempDir())
	p.write("hi")
	p.frame(time.Now())
	said := readAloud(p.window.Content())
	assert.Subset(t, said, []string{
		"text: " + p.address(), "button: Start alone", "button: Hull, Scout", "button: Ada, Host · you", "text: QR code", "text: Chat, hi",
	})
	assert.NotContains(t, said, "text: Start alone")

	p.choose("Room options")
	assert.Contains(t, readAloud(p.window.Content()), "button: Closed to newcomers, Off")
	assert.NotContains(t, readAloud(p.window.Content()), "button: Start alone")
}
