//go:build ci

package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/pads"
)

const retroGUID = "03000000790000001100000010010000"

// oddPad is a simulated pad that the platform has no layout for.
type oddPad struct {
	kit.Pad
	p         *player
	unplugged bool
}

func (p *player) plugInOddPad() *oddPad {
	o := &oddPad{p: p, Pad: kit.Pad{Slot: 3, GUID: retroGUID, Name: "Retro Pad"}}
	o.Raw = kit.Raw{Buttons: make([]bool, 10), Axes: make([]float64, 2)}
	p.pads.readPads = func() []kit.Pad {
		pad := o.Pad
		pad.Raw = kit.Raw{Buttons: slices.Clone(o.Raw.Buttons), Axes: slices.Clone(o.Raw.Axes)}
		return either(o.unplugged, nil, []kit.Pad{pad})
	}
	o.rest()
	return o
}

func (o *oddPad) rest() {
	for range 2 {
		o.p.frame(o.p.now.Add(100 * time.Millisecond))
	}
}

func (o *oddPad) tap(buttons ...int) {
	for _, button := range buttons {
		for _, o.Raw.Buttons[button] = range []bool{true, false} {
			o.rest()
		}
	}
}

func (o *oddPad) push(axis int) {
	for _, o.Raw.Axes[axis] = range []float64{1, 0} {
		o.rest()
	}
}

func TestAnUnknownPadIsSetUpByItselfAndRemembered(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir)
	pad := p.plugInOddPad()
	assert.Contains(t, p.text(), "Retro Pad is not set up. Press a button on it")
	require.Equal(t, "home", p.stage.Page().ID)
	pad.tap(5)
	assert.Contains(t, p.text(), "Press A, the bottom button")
	p.inspect("pad-setup")
	pad.tap(2, 1, 1)
	p.inspect("pad-steps")

	pad.unplugged = true
	pad.rest()
	assert.Contains(t, p.text(), "It was unplugged")
	pad.unplugged, pad.Slot = false, 0
	pad.rest()
	assert.Contains(t, p.text(), "Press X, the left button")
	pad.tap(2, 2)
	pad.push(0)
	pad.push(1)
	pad.tap(2, 2, 2, 2, 2, 2, 2, 9)
	assert.Contains(t, p.text(), "Retro Pad is ready.")
	require.Equal(t, "home", p.stage.Page().ID, "the last press did nothing else")
	kept, err := os.ReadFile(filepath.Join(dir, pads.FileName))
	require.NoError(t, err)
	assert.Equal(t, retroGUID+",Retro Pad,a:b2,b:b1,leftx:a0,lefty:a1,start:b9,platform:"+pads.Platform+",\n", string(kept))

	for _, p := range []*player{p, start(t, dir)} {
		p.plugInOddPad().push(1)
		assert.Equal(t, "Be only the screen", p.focus())
	}
}

func TestAnUnknownPadStaysOutOfARun(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	pad := p.plugInOddPad()
	p.notices.passing = nil
	pad.tap(0)
	assert.Equal(t, "run", p.stage.Page().ID)
	assert.Contains(t, p.text(), "Retro Pad is not set up, so it does nothing yet.")
}

func TestADeviceThatIsNoPadCanBeSilenced(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir)
	pad := p.plugInOddPad()
	pad.tap(0)
	p.key(fyne.KeyEscape)
	pad.tap(0)
	require.Equal(t, "home", p.stage.Page().ID, "a cancelled setup does not come back by itself")
	assert.NoFileExists(t, filepath.Join(dir, pads.FileName))
	pad.Name = strings.Repeat("W", 128)
	p.choose("Settings")
	p.choose("Gamepads")
	p.inspect("gamepads")
	p.choose("pad 3")
	p.choose("Not a gamepad")

	p = start(t, dir)
	p.plugInOddPad().tap(0)
	assert.Equal(t, "home", p.stage.Page().ID)
	assert.Empty(t, p.notices.passing)
	assert.Empty(t, p.pads.usable())
}

func TestTheVariableOverridesTheFileAndAKnownPadCanBeSetUpAgain(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, pads.FileName), []byte(retroGUID+",Retro,a:b0,\nnonsense"), 0o600))
	t.Setenv(pads.Variable, retroGUID+",Retro,a:b4,b:b5,\n")
	p := start(t, dir)
	assert.Contains(t, strings.Join(p.notices.problems, ""), `gamecontrollerdb.txt, line 2: "nonsense" is not a GUID`)
	pad := p.plugInOddPad()
	p.choose("Settings")
	p.choose("Gamepads")
	p.step(fyne.KeyDown)
	pad.tap(4)
	require.Equal(t, "pad-setup", p.stage.Page().ID)
	pad.tap(5, 5, 5, 5)
	require.Equal(t, "pad-steps", p.stage.Page().ID, "its old B does not cancel")
	pad.push(0)
	pad.push(1)
	pad.tap(5, 5, 5, 5, 5, 5, 5, 5)
	assert.Contains(t, p.text(), "Unset SDL_GAMECONTROLLERCONFIG")
}
