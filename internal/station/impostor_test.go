package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/netplay"
)

// A relay's operator has the room's secret, and can give the code to a host of their own.
func TestAGuestDoesNotReconnectToAStrangerWhoHasTheCode(t *testing.T) {
	w := newWorld(t, 1, lan)
	w.useRelay = true
	host := w.host(netplay.RoomOptions{StartWith: 2})
	w.until(5*time.Second, "a code", func() bool { return host.code() != "" })
	guest := w.join("Ada", host, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss}, remote)
	w.until(10*time.Second, "the run", flying(guest))

	claim := host.Status().Roster.Relay
	host.kill()
	stranger := w.host(netplay.RoomOptions{})
	stranger.room().Lobby().SetRelay(claim)
	w.until(20*time.Second, "the guest's hello to the stranger", has[netplay.PilotJoined](stranger))
	w.run(10 * time.Second)
	assert.Len(t, all[netplay.Seated](guest), 1)
	assert.True(t, guest.Status().Searching)
}
