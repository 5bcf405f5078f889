//go:build ci

package app

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

// serve starts a dedicated server that needs a sign-in. grant runs "invite" or "token issue" for it.
func serve(t *testing.T) (address string, grant func(command, pilot string) string) {
	dir, port := t.TempDir(), fmt.Sprint(freePort(t))
	cli := func(args ...string) *exec.Cmd {
		cmd := exec.Command(lantest.CLI(t), append(args, "--data-dir", dir, "--interface", loopback.Interfaces[0], "--discovery", "none")...)
		cmd.Env = append(os.Environ(), "JWT_SECRET="+strings.Repeat("s", 32), "GAMESERVER_DB=")
		return cmd
	}
	lantest.Start(t, cli("serve", "--port", port, "--json")).Await("listening")
	return "127.0.0.1:" + port, func(command, pilot string) string {
		out, err := cli(append(strings.Fields(command), "--user", pilot, "--pilot", pilot)...).Output()
		require.NoError(t, err)
		return string(out)
	}
}

func TestServerFromACouch(t *testing.T) {
	address, grant := serve(t)
	dir := t.TempDir()
	_, err := profile.Open(dir).Bank("at home", 500)
	require.NoError(t, err)
	p := start(t, dir, "--tv")
	p.prefs.markControlsSeen()
	p.joiner.joinTyped(address, netplay.GuestOptions{})
	p.await("sign-in")
	for _, digit := range strings.ReplaceAll(strings.TrimSpace(grant("invite", "Ace")), "-", "") {
		p.choose("key " + string(digit))
	}
	p.choose("submit")
	p.await("lobby")
	p.see("Ace")

	p.choose("Shop")
	p.see("0 gold on this server")
	p.choose("item striker")
	p.see("you have 0")
	p.key(fyne.KeyEscape)

	// The code is spent, so this second join shows that the token is remembered.
	p.choose("Open my own room")
	p.await("own-room")
	p.choose("submit")
	p.await("own-password")
	p.write("sesame")
	p.choose("submit")
	p.until("the own room", func() bool { return p.nav.base == inLobby && p.room.view.Roster.Name == "Ace's room" })
	assert.True(t, p.room.view.Roster.HasPassword())
	p.see("Start alone")
	p.choose("go")
	p.await("run")
	p.room.leave()
	p.await("home")
	assert.EqualValues(t, 500, p.wallet.Gold)
}

func TestSignInThenPassword(t *testing.T) {
	address, grant := serve(t)
	owner := joinPeer(t, "Bob", address, netplay.GuestOptions{Token: grant("token issue", "Bee"), Open: "Attic", Password: "sesame"})
	p := start(t, t.TempDir())
	p.until("the room", func() bool { return owner.view().Roster.ID != 0 })
	p.joiner.joinTyped(address, netplay.GuestOptions{Room: owner.view().Roster.ID})
	answer := func(page, text string) {
		p.await(page)
		p.app.Clipboard().SetContent(text)
		p.window.Canvas().Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutPaste{Clipboard: p.app.Clipboard()})
		p.key(fyne.KeyReturn)
	}
	answer("sign-in", "00000-00000")
	p.see("does not know that invite code")
	answer("sign-in", grant("invite", "Ace"))
	answer("password", "sesame")
	p.until("a seat", func() bool { return owner.view().Roster.Seats[1].Name == "Ace" })

	p.until("the room", func() bool { return p.nav.base == inLobby || p.nav.base == flying })
	p.room.moveOn(netplay.GuestOptions{})
	p.until("the open room", func() bool { return p.nav.base == inLobby && p.room.view.Roster.Name == "main" })
	p.choose("Switch pilot")
	answer("sign-in", grant("token issue", "Cat"))
	p.until("the other pilot", func() bool { return p.nav.base == inLobby && p.room.view.Account.Pilot.Name == "Cat" })
}

func TestAnOwnerHasAHostsControls(t *testing.T) {
	server := lantest.Start(t, exec.Command(lantest.CLI(t), "serve", "--port", fmt.Sprint(freePort(t)), "--json", "--data-dir", t.TempDir(),
		"--interface", loopback.Interfaces[0], "--discovery", "none", "--set", "run.portal_second=1", "--set", "run.portal_open_seconds=0"))
	open := func(name string, address string, guest netplay.GuestOptions) *station.Station {
		j := station.JoinOptions{AdoptContent: true, GuestOptions: guest}
		options := peerOptions(t, name, content.Default())
		require.NoError(t, j.Aim(&options, address))
		node, err := station.Join(options, j)
		return keep(t, node, err, address).Station
	}
	first := peer{Station: open("Bob", server.Await("listening").Text("address"), netplay.GuestOptions{Open: "Attic"})}
	p := start(t, t.TempDir(), "--set", "run.portal_second=1", "--set", "run.portal_open_seconds=0")
	p.prefs.markControlsSeen()
	p.until("the room", func() bool { return first.view().Leading })
	address := first.view().Roster.Invitation.Address
	p.joiner.joinTyped(address, netplay.GuestOptions{})
	p.await("lobby")
	p.see("Attic")
	p.see(address)
	assert.NotContains(t, p.controls(), "Room options")

	eve := peer{Station: open("Eve", address, netplay.GuestOptions{})}
	p.see("Eve")
	first.Leave(false)
	p.see("This room is yours now.")
	p.inspect("owned-lobby")
	p.choose("Arena")
	p.choose(arenaID(1))
	p.until("the arena", func() bool { return eve.view().Roster.Arena == 1 })
	p.choose("Room options")
	assert.NotContains(t, p.controls(), "kick 1")
	p.choose("kick 2")
	p.choose("Kick")
	p.until("the kick", func() bool { return eve.view().Phase == netplay.Gone })
	p.key(fyne.KeyEscape)
	p.choose("go")
	p.await("portal")
	p.pass(time.Second)
	p.choose(arenaID(1))
	p.await("run")
	_, arena := p.room.view.Sim.Arena()
	assert.EqualValues(t, 1, arena)
	p.room.pause()
	p.see(address)
	p.pass(time.Second)
	assert.NotContains(t, p.controls(), "Change the run")
	p.choose("End the run")
	p.await("end-run")
	p.choose("End the run")
	p.await("results")
}
