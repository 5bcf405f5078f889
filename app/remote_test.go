//go:build ci

package app

import (
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/settings"
)

func TestARemoteAloneNamesHostsChatsAndSendsDrones(t *testing.T) {
	dir := t.TempDir()
	p := startUnnamed(t, dir, append([]string{"--tv"}, calm...)...)
	p.key(fyne.KeyReturn)
	p.await("name")
	p.key(fyne.KeyRight)
	picked := p.focus()
	p.key(fyne.KeyReturn)
	p.await("lobby")
	name := p.room.view.Roster.Seats[0].Name
	assert.Equal(t, picked, pickID(name))
	stored, err := settings.File(dir).Load()
	require.NoError(t, err)
	assert.Equal(t, name, stored.Name)

	p.see(p.address())
	assert.NotContains(t, p.text(), "Copy")
	p.choose("chat")
	p.choose(pickID("Let's go!"))
	p.see(name + ": Let's go!")
	p.choose("chat")
	p.choose("Keyboard")
	p.choose("key k")
	p.choose("submit")
	p.see(name + ": k")

	p.choose("go")
	p.see("Remote")
	p.see("OK twice")
	p.key(fyne.KeyReturn)
	p.await("run")
	deployed := func() bool { return p.room.view.Sim.DroneBay(0).Deployed }
	for range 2 {
		p.key(fyne.KeyReturn)
		p.pass(twiceForDrones * 3 / 2)
	}
	require.False(t, deployed(), "two dashes are not a double press")
	p.key(fyne.KeyReturn, fyne.KeyReturn)
	p.until("the drones", deployed)

	p.key(fyne.KeyEscape)
	p.choose("Chat")
	p.choose("chat")
	p.choose(pickID("Help!"))
	p.see(name + ": Help!")
}
