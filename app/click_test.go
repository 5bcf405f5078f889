//go:build ci

package app

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/driver/mobile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/station"
)

// deliberately is longer than a double click.
const deliberately = 550 * time.Millisecond

func mouseAt(at fyne.Position) *desktop.MouseEvent {
	return &desktop.MouseEvent{Button: desktop.MouseButtonPrimary, PointEvent: fyne.PointEvent{Position: at}}
}

// release is followed by a tap, wherever the press began.
func (p *player) release(at fyne.Position) {
	p.widget.MouseUp(mouseAt(at))
	p.widget.Tapped(&fyne.PointEvent{Position: at})
}

func (p *player) click(at fyne.Position) {
	p.widget.MouseDown(mouseAt(at))
	p.release(at)
}

// middle needs a window in which a unit is one of Fyne's.
func (p *player) middle(id string) fyne.Position {
	placed := p.stage.Placed()
	t := placed.Find(id)
	require.NotNil(p.t, t, id)
	return fyne.NewPos(t.X+t.W/2, t.Y+t.H/2)
}

func (p *player) unscaled() *player {
	p.window.Resize(fyne.NewSize(960, 590))
	p.frame(time.Now())
	return p
}

func TestOnlyAPressThatBeganOnAControlCounts(t *testing.T) {
	p := fly(t, t.TempDir(), calm...).unscaled()
	p.widget.MouseDown(mouseAt(fyne.NewPos(480, 40)))
	require.NoError(t, p.room.node.Stop())
	p.await("results")
	p.pass(deliberately)
	p.release(p.middle("go"))
	require.Equal(t, "results", p.stage.Page().ID)
	p.click(p.middle("go"))
	require.Equal(t, "lobby", p.stage.Page().ID)

	p.pass(deliberately)
	p.widget.MouseDown(mouseAt(p.middle("Shop")))
	p.release(p.middle("Leave"))
	assert.Equal(t, "lobby", p.stage.Page().ID)
}

func TestADoubleClickBuysNothingByAccident(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, datafile.Replace(dir+"/profile.toml", []byte("format = 1\ngold = 1000\n")))
	p := start(t, dir).unscaled()
	shop := p.middle("Shop")
	p.click(shop)
	p.click(shop)
	require.Equal(t, "shop", p.stage.Page().ID)
	assert.EqualValues(t, 1000, p.wallet.Gold)

	for _, left := range []int{960, 880} {
		p.pass(deliberately)
		armour := p.middle("item armour")
		p.click(armour)
		p.click(armour)
		assert.EqualValues(t, left, p.wallet.Gold)
	}
}

func TestAFingerSteersAndLeavesAimingToTheGame(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	p.window.Canvas().Capture() // steering refers to the latest picture
	p.widget.TouchDown(&mobile.TouchEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(100, 40)}})
	p.until("flight", func() bool { return p.room.view.Last.Inputs[0].Moving })
	in := p.room.view.Last.Inputs[0]
	assert.Equal(t, [2]int8{}, [2]int8{in.AimX, in.AimY})
}

func TestEnterAfterARefusalTriesAgain(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{})
	require.NoError(t, host.SetClosed(true))
	p := start(t, t.TempDir(), host.address)
	p.await("refused")
	p.key(fyne.KeyReturn)
	require.NotNil(t, p.room, "from the question")
	p.await("refused")
	require.NoError(t, host.SetClosed(false))
	p.key(fyne.KeyEscape, fyne.KeyReturn)
	p.await("lobby")
	assert.False(t, p.room.view.Hosting, "from the home screen")
}

func TestTVModeIsFullScreen(t *testing.T) {
	assert.True(t, start(t, t.TempDir(), "--tv").window.FullScreen())
	p := start(t, t.TempDir())
	p.choose("Settings")
	for _, full := range []bool{true, false} {
		p.choose("TV mode")
		assert.Equal(t, full, p.window.FullScreen())
	}
}
