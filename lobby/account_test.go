package lobby

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTokenGoesOnlyToItsServer(t *testing.T) {
	server := Fingerprint{1}
	c := NewClient(0, Hello{Build: Build{Protocol: Protocol}, Token: "1234567890", Open: "Mine"}, Credentials{}, server)
	c.Receive(0, (&Account{ID: 5, Token: "traded"}).Message())
	for host, want := range map[Fingerprint]string{server: "traded", {2}: ""} {
		messages, _ := c.Again(0, host).Output()
		hello, refusal := ParseHello(messages[0].Data)
		require.Nil(t, refusal)
		assert.Equal(t, want, hello.Token)
		assert.Empty(t, hello.Open, "coming back opens no room")
	}
}

func TestSignedInSeatIsItsPilotsAlone(t *testing.T) {
	h, ticket := NewHost(HostConfig{}, 7, "main"), Ticket{9}
	h.roster.Seats[2] = Member{Taken: true, Away: true, Saved: true, Account: 5, Key: ticket.Key()}
	withTicket := &Hello{claims: []claim{ticket.claim(Fingerprint{})}}
	assert.True(t, h.Holds(&Hello{}, 5))
	assert.False(t, h.Holds(&Hello{Spectator: true}, 5))
	assert.False(t, h.Holds(withTicket, 6), "another pilot on the same device")
	assert.False(t, h.Holds(&Hello{}, 0))
}
