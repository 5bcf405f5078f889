//go:build ci

package app

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
)

func TestANameIsAskedForOnce(t *testing.T) {
	host, dir := hostPeer(t, "Den", station.HostOptions{}), t.TempDir()
	flagged := startUnnamed(t, dir, "--host")
	flagged.await("lobby") // a command line waits for no answer
	flagged.shutDown()
	p := startUnnamed(t, dir)
	p.write(host.address)
	p.key(fyne.KeyReturn)
	p.await("name")
	assert.Contains(t, callSigns, p.nav.top().(*promptScreen).field.Text, "Enter alone does not give the machine's name")
	p.key(fyne.KeyEscape)
	require.Nil(t, p.room)

	p.choose("Host a game")
	p.await("name")
	p.write("Mia")
	p.key(fyne.KeyReturn)
	p.await("lobby")
	assert.Equal(t, "Mia", p.room.view.Roster.Seats[0].Name)

	again := startUnnamed(t, dir, "--join", host.address)
	again.await("lobby")
	assert.Equal(t, "Mia", again.room.view.Roster.Seats[1].Name)
}

func TestADeviceThatHasPlayedIsOfferedItsOldName(t *testing.T) {
	p := startUnnamed(t, listing(t, hostPeer(t, "Den", station.HostOptions{})))
	old := p.prefs.options.Name
	p.choose("Host a game")
	p.await("name")
	p.key(fyne.KeyReturn)
	p.await("lobby")
	assert.Equal(t, old, p.prefs.Name)
}

func TestTheFocusGoesToAGameThatCanBeJoined(t *testing.T) {
	closed, open := hostPeer(t, "Attic", station.HostOptions{}), hostPeer(t, "Den", station.HostOptions{})
	require.NoError(t, closed.SetClosed(true))
	p := start(t, listing(t, closed, open))
	p.see("Closed")
	p.see("Join Watch")
	game := p.focus()
	p.key(fyne.KeyReturn)
	p.await("lobby")
	assert.Equal(t, "Den", p.room.view.Roster.Name)
	p.key(fyne.KeyEscape)
	p.await("home")

	p.see("Join Watch")
	p.choose("Host a game")
	p.await("lobby")
	p.key(fyne.KeyEscape)
	p.until("the focus to be on the game again", func() bool { return p.focus() == game })
}

func TestARoomThatWasHandedOnLeavesOneRowWhichCanBeForgotten(t *testing.T) {
	dir := listing(t, hostPeer(t, "Den", station.HostOptions{}))
	for i, name := range []string{"Den", "Attic", "Attic"} {
		address := fmt.Sprint("127.0.0.1:", freePort(t))
		require.NoError(t, known.Remember(dir, known.Host{Name: name, Address: address, Fingerprint: [32]byte{byte(i)}}))
	}
	p := start(t, dir)
	p.see("1/4 pilots")
	assert.Equal(t, 1, strings.Count(p.text(), "not answering"), p.text())
	p.choose("forget ")
	assert.NotContains(t, p.text(), "not answering")
	left, err := known.List(dir)
	require.NoError(t, err)
	require.Len(t, left, 2)
	assert.Equal(t, []string{"Den", "Den"}, []string{left[0].Name, left[1].Name})
}

func TestTypingReplacesADefault(t *testing.T) {
	p := start(t, t.TempDir())
	onScreen := func(thenTyped string, keys ...string) func() {
		return func() {
			p.choose("Keyboard")
			for _, key := range keys {
				p.choose(key)
			}
			p.write(thenTyped)
		}
	}
	for name, c := range map[string]struct {
		edit func()
		want string
	}{
		"keys":          {func() { p.write("25") }, "25"},
		"after Right":   {func() { p.key(fyne.KeyRight, fyne.Key5) }, "1005"},
		"on the screen": {onScreen("", "key 2", "key 5"), "25"},
		"both":          {onScreen("5", "key 2"), "25"},
		"after Delete":  {onScreen("5", "key Delete"), "105"},
	} {
		p.nav.prompt(prompt{id: "number", action: "Set", initial: "100", numeric: true})
		p.stage.Update()
		c.edit()
		assert.Equal(t, c.want, p.nav.top().(*promptScreen).field.Text, name)
		p.key(fyne.KeyEscape)
	}

	p.write("127.0.0.1:99999")
	p.key(fyne.KeyReturn)
	p.await("failure")
	p.key(fyne.KeyEscape)
	p.write("den")
	assert.Equal(t, "den", p.home.address.Text, "an address that failed is a default too")
}

func TestDifferingSettingsAreSaidOnceAndInWords(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{}, "enemy.speed_percent=120", "enemy.chaser.health=7", "pilot.invulnerable=true",
		"dash.recharge_ticks=90", "wave.seconds=11")
	p := start(t, t.TempDir(), "--join", host.address)
	p.await("differences")
	for _, want := range []string{
		"Speed of all enemies: 120% there, 100% here.", "Chaser, health: 7 there", "Pilots take no damage: on there, off here.",
		"Time between dashes: 1.5\u00a0s there, 2.5\u00a0s here.", "Length of a wave: 11\u00a0s there",
	} {
		assert.Equal(t, 1, strings.Count(p.text(), want), "%q in %q", want, p.text())
	}
	assert.NotContains(t, p.text(), "_")
	p.inspect("many-differences")
}

func TestEverySettingHasWordsOfItsOwn(t *testing.T) {
	seen := map[string]string{}
	for _, key := range content.Keys() {
		name := settingName(key)
		assert.Empty(t, seen[name], "%s is also called %q", key.Name, name)
		seen[name] = key.Name
	}
	theirs, own := content.Default(), content.Default()
	theirs.Arenas = []content.Arena{own.Arenas[0]}
	theirs.Arenas[0].Rocks = nil
	theirs.Arenas[0].Width++
	differences := content.Diff(theirs, own)
	require.Len(t, differences, 3)
	for i, want := range []string{"Arenas: ", "The width of the arena ", "has other rocks there."} {
		assert.Contains(t, differenceText(differences[i]), want)
	}
}
