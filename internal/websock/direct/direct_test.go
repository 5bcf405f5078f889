package direct

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/transport"
)

// Package site tests the connections, behind the server that they are made for.

func TestAGreetingHoldsAFullServersRooms(t *testing.T) {
	host := transport.Fingerprint{9}
	var rooms []discovery.Room
	for id := range uint64(200) {
		rooms = append(rooms, discovery.Room{ID: id + 1, Name: strings.Repeat("🎮", 64), MaxPilots: 4, Fingerprint: host})
	}
	said := greeting(rooms)
	assert.LessOrEqual(t, len(said), secure.MaxGreeting)
	read, err := readGreeting(said, host)
	require.NoError(t, err)
	assert.Equal(t, rooms[:maxRooms], read)
}

func FuzzGreeting(f *testing.F) {
	f.Add(greeting([]discovery.Room{{ID: 7, Name: "\x1b[2JDen", MaxPilots: 4, Fingerprint: transport.Fingerprint{1}}}))
	f.Add([]byte{200})
	f.Add([]byte{2, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		rooms, _ := readGreeting(data, transport.Fingerprint{9})
		for _, room := range rooms {
			assert.Equal(t, transport.Fingerprint{9}, room.Fingerprint, "only the proven one counts")
			assert.NotContains(t, room.Name, "\x1b")
		}
	})
}
