//go:build ci

package app

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func TestArrowsAndEnterAloneLeadFromStartToARun(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{StartWith: 2})
	p := start(t, t.TempDir(), "--tv")
	p.choose("address")
	for _, key := range host.address {
		p.choose("key " + string(key))
	}
	p.see("Connects to " + host.address)
	p.choose("submit")
	p.await("lobby")
	p.key(fyne.KeyReturn)
	p.await("controls")
	p.key(fyne.KeyReturn)
	p.await("run")

	from := host.view().Sim.Pilot(1).At
	p.down(fyne.KeyDown)
	p.until("the host to see the ship move down", func() bool { return host.view().Sim.Pilot(1).At.Y > from.Y+10_000 })
	assert.Greater(t, p.scene.look.tick, p.room.view.Sim.Status().Tick, "a client draws the world ahead of its rows")
}

func TestHostRowsSayWhatJoiningWouldMeet(t *testing.T) {
	host := hostPeer(t, "Zoë’s Mac", station.HostOptions{Password: "open sesame"}, "enemy.speed_percent=120")
	p := start(t, listing(t, host))
	for _, fact := range []string{"1/4 pilots", "Zoë’s Mac", "In the lobby", " ms", "Password", "Its settings differ."} {
		p.see(fact)
	}
	p.choose("host ")
	p.await("password")
	p.write("wrong")
	p.key(fyne.KeyReturn)
	p.see("the password is wrong")
	p.write("open sesame")
	p.key(fyne.KeyReturn)
	p.see("Speed of all enemies: 120% there, 100% here.")
	p.choose("Use the host's settings")
	p.await("lobby")
	assert.EqualValues(t, 120, p.room.view.Content.Enemy.SpeedPercent)
	assert.EqualValues(t, 100, p.prefs.options.Content.Enemy.SpeedPercent, "they were for this room only")
}

func TestAChangedCertificateIsPointedOutBeforeJoining(t *testing.T) {
	host, dir := hostPeer(t, "Den", station.HostOptions{}), t.TempDir()
	require.NoError(t, known.Remember(dir, known.Host{Name: "Den", Address: host.address, Fingerprint: [32]byte{1}}))
	p := start(t, dir)
	p.see("Its certificate has changed")
	p.choose("host ")
	p.await("certificate")
	assert.Nil(t, p.room)
	p.choose("Join anyway")
	p.await("lobby")
}

func TestAFullRoomCanBeWatched(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{StartWith: 4}, "pilot.invulnerable=true")
	for i := range 3 {
		joinPeer(t, fmt.Sprint("Guest ", i), host.address, netplay.GuestOptions{})
	}
	require.Eventually(t, func() bool { return host.view().Phase == netplay.Flying }, patience, 10*time.Millisecond)
	p := start(t, t.TempDir(), "--set", "pilot.invulnerable=true", "darkcosmos://"+host.address)
	p.choose("Watch instead")
	p.see("Watching Den")
	p.key(fyne.KeyLeft)
	p.see("Watching Guest")
	assert.EqualValues(t, 3, p.scene.look.seat)
	p.key(fyne.KeyEscape)
	p.pass(200 * time.Millisecond)
	assert.Zero(t, host.view().Last.Pause&^session.PausedByGame, "a spectator's menu pauses nobody")
}

func TestTypedAddresses(t *testing.T) {
	p := start(t, t.TempDir())
	p.write("127.0.0.1:99999")
	require.Equal(t, "address", p.focus(), "typing goes to the field")
	p.key(fyne.KeyReturn)
	p.await("failure")
	p.see("65535")
	p.key(fyne.KeyEscape)

	silent := fmt.Sprint("127.0.0.1:", freePort(t))
	p.home.address.Text = ""
	p.app.Clipboard().SetContent(" http://" + silent + "/ ")
	p.widget.TypedShortcut(&fyne.ShortcutPaste{Clipboard: p.app.Clipboard()})
	p.see("Connects to " + silent)
	p.key(fyne.KeyReturn)
	p.await("connecting")
	p.key(fyne.KeyEscape)
	p.await("home")
	assert.Nil(t, p.room)
}

func TestANearMissOffersTheHostThatWasMeant(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{})
	p := start(t, listing(t, host))
	p.write(fmt.Sprint("127ю0ю0ю1Ж", freePort(t)))
	p.see("Connects to 127.0.0.1:")
	p.key(fyne.KeyReturn)
	p.see("Did you mean Den, at " + host.address + "?")
	p.choose("Join Den")
	p.await("lobby")
}

func TestTheDoctorShowsFailuresFirst(t *testing.T) {
	p := start(t, t.TempDir())
	openDoctor(p.nav, p.home.options, "10.77")
	p.see("The address is understood")
	assert.NotRegexp(t, `Packets get past any VPN.*The address is understood`, p.text())
}

func TestATypedAddressCanBeWatched(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{})
	p := start(t, t.TempDir())
	p.write(host.address)
	p.choose("Watch")
	p.see("You are watching")
}

func TestALostSeatIsOnePressAway(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{StartWith: 2})
	dir := t.TempDir()
	first := start(t, dir, "--name", "Ada", "--join", host.address)
	first.await("run")
	require.Eventually(t, func() bool {
		remembered, _ := known.List(dir)
		_, err := os.Stat(filepath.Join(dir, "seat.toml.alive"))
		return len(remembered) == 1 && err == nil
	}, patience, 10*time.Millisecond)
	assert.Zero(t, settings.OpenSeat(dir).Lost("Ada"), "another copy leaves a seat that is in use alone")

	// A copy of the folder has none of the locks, which the system frees when a program dies.
	crashed := t.TempDir()
	require.NoError(t, os.CopyFS(crashed, os.DirFS(dir)))
	p := start(t, crashed, "--name", "Ada")
	p.see("Rejoin")
	p.key(fyne.KeyReturn)
	p.await("run")
	assert.EqualValues(t, 1, p.room.view.Seat)
	pilots, _ := p.room.view.Roster.Count()
	assert.Equal(t, 2, pilots)
}

func TestBadInputAtStartIsShownAndTheAppGoesOn(t *testing.T) {
	taken, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = taken.Close() }()
	port := fmt.Sprint(taken.LocalAddr().(*net.UDPAddr).Port)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "settings.toml"), []byte("format = 1\nname = "), 0o600))

	p := start(t, dir, "--set", "enemy.sped=3", "--host", "--port", port)
	p.see("UDP port " + port + " is taken")
	p.choose("OK")
	p.see("enemy.sped")
	p.choose("Dismiss")
	p.see("damaged-1")
	assert.FileExists(t, filepath.Join(dir, "settings.toml.damaged-1"))
	p.port = freePort(t)
	p.choose("Host a game")
	p.await("lobby")
}

func TestWrongUsageIsRefused(t *testing.T) {
	for args, want := range map[string]string{
		"--host --join a": "only one", "--join a darkcosmos://b": "only one", "a b": "only one", "--port 70000": "65535", "--nope": "nope",
	} {
		_, err := parse(strings.Fields(args), io.Discard, io.Discard)
		assert.ErrorContains(t, err, want, args)
	}
}
