package lantest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNodesSeeEachOtherAndLeaveNothing(t *testing.T) {
	var name string
	t.Run("LAN", func(t *testing.T) {
		lan := New(t, 2)
		name = lan.Node(1).Name
		lan.Node(1).Avahi("first")
		assert.Contains(t, lan.Node(2).Avahi("second").Sh("avahi-resolve -4 -n first.local"), "10.77.0.1")
		assert.Empty(t, lan.Node(1).Sh("ip route show default"))
		lan.Drop(Broadcast)
		lan.Drop(Multicast)
		lan.Node(1).Drop("udp dport 7777")

		p := lan.Node(1).Start("printf", `text\n{"event":"a","n":1}\n{"event":"b","n":18446744073709551615}\n`)
		assert.Equal(t, "18446744073709551615", p.Await("b|c").Text("n"))
		assert.Len(t, p.Events("a", "n=1"), 1)
		assert.Empty(t, p.Events("a", "n=2"))
		assert.Zero(t, p.Wait())
	})
	if name != "" {
		_, err := os.Stat("/run/netns/" + name)
		assert.ErrorIs(t, err, os.ErrNotExist)
	}
}
