//go:build ci

package app

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

func TestTheHostingScreenPassesItsAddressOn(t *testing.T) {
	p := start(t, t.TempDir(), "--host")
	p.see(p.address())
	p.choose("Copy address")
	assert.Equal(t, p.address(), p.app.Clipboard().Content())
	if page := p.room.view.Page; page.Problem == "" {
		assert.Regexp(t, "^http://"+p.address()+"/#[0-9a-f]{32}$", p.scan())
	} else {
		p.see("lacks the browser page")
		assert.Equal(t, "darkcosmos://"+p.address(), p.scan())
	}
}

// scan reads the QR code on the screen.
func (p *player) scan() string {
	lantest.Need(p.t, "zbarimg")
	shot := filepath.Join(p.t.TempDir(), "hosting.png")
	savePicture(p.t, shot, p.window.Canvas().Capture())
	scanned, err := exec.Command("zbarimg", "--quiet", "--raw", shot).Output()
	require.NoError(p.t, err)
	return strings.TrimSpace(string(scanned))
}

func TestTheSwitchForBrowsersIsKeptApartFromTheReleasedSettings(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir)
	p.choose("Settings")
	p.choose("Guests in a browser")
	assert.NoFileExists(t, settings.File(dir).Path)

	p = start(t, dir, "--host")
	p.see(p.address())
	assert.Equal(t, station.Page{}, p.room.view.Page)
	assert.Equal(t, "darkcosmos://"+p.address(), p.scan())
}

func TestTheHostRunsItsLobby(t *testing.T) {
	dir := t.TempDir()
	_, err := profile.Open(dir).Bank("run", 160)
	require.NoError(t, err)
	p := start(t, dir, "--host")
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.see("2 of 2 ready")

	p.write("hello")
	p.key(fyne.KeyReturn)
	p.choose("Hull")
	p.choose("item bulwark")
	p.see("costs 200 gold and you have 160")
	p.choose("item striker")
	p.choose("Arena")
	p.choose("arena 2")
	p.choose("Room options")
	p.choose("Hard mode")
	p.choose("Closed to newcomers")
	p.choose("Password")
	p.write("secret")
	p.key(fyne.KeyReturn)
	p.until("the guest to know it all", func() bool {
		v := guest.view()
		r := v.Roster
		return len(v.Chat) == 1 && v.Chat[0].Text == "hello" && hullOf(v, 0) == game.Striker && r.Arena == 2 && r.Flags == uint32(game.Hard) && r.Closed && r.HasPassword()
	})
	assert.EqualValues(t, 10, p.wallet.Gold)

	p.key(fyne.KeyEscape)
	p.askToQuit()
	p.see("1 other person is in it")
	p.choose("Stay")
	p.choose("Room options")
	p.choose("kick 1")
	p.choose("Kick")
	var departure *netplay.Departure
	require.ErrorAs(t, guest.Wait(), &departure)
	assert.Equal(t, netplay.Kicked, departure.Reason)
}

func TestAGuestIsToldWhyItIsOut(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{})
	p := start(t, t.TempDir(), "--join", host.address)
	p.see("2 of 2 ready")
	p.choose("go")
	p.see("1 of 2 ready")
	require.NoError(t, host.Kick(1))
	p.await("failure")
	p.see("removed")
	p.key(fyne.KeyReturn)
	p.await("home")
}

func TestSettingsAreKeptBetweenStarts(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir)
	p.choose("Settings")
	p.choose("Name")
	p.widget.TypedShortcut(&fyne.ShortcutSelectAll{})
	p.write(strings.Repeat("x", 65))
	p.key(fyne.KeyReturn)
	p.see("the limit is 64")
	p.widget.TypedShortcut(&fyne.ShortcutSelectAll{})
	p.write("客厅🎮")
	p.key(fyne.KeyReturn)
	p.choose("Sound")
	p.choose("TV mode")
	p.choose("Keys")
	p.choose("Dash")
	p.key(fyne.KeyW)

	again := startUnnamed(t, dir)
	want := settings.Default()
	want.Name, want.Muted, want.TV, want.Keys.Dash, want.Keys.Up = "客厅🎮", true, true, "W", "Space"
	assert.Equal(t, want, again.prefs.Settings)
	assert.True(t, again.window.FullScreen())
	again.see("Flying as 客厅🎮")
}

func TestAGuestIsToldThatTheRunIsASavedOne(t *testing.T) {
	host := fly(t, t.TempDir(), calm...)
	host.key(fyne.KeyEscape)
	host.choose("Save and quit")
	host.choose("Continue")
	host.see("A saved run")
	p := start(t, t.TempDir(), "--join", host.address())
	p.choose("Use the host's settings")
	p.await("lobby")
	p.see("A saved run")
	assert.NotContains(t, p.text(), "First arena")
	p.inspect("guest-saved")
}

func TestThePauseScreenShowsALatecomerTheWayIn(t *testing.T) {
	host := fly(t, t.TempDir(), append([]string{"--browser=false"}, calm...)...)
	host.key(fyne.KeyEscape)
	host.see(host.address())
	assert.Equal(t, "darkcosmos://"+host.address(), host.scan())

	guest := start(t, t.TempDir(), append([]string{"--join", host.address(), "--set", "pilot.invulnerable=true"}, calm...)...)
	guest.await("pause")
	guest.see(host.address())
	assert.Equal(t, "darkcosmos://"+host.address(), guest.scan())
	require.NoError(t, host.room.node.SetClosed(true))
	guest.see("closed to newcomers")
	assert.NotContains(t, guest.text(), host.address())
}
