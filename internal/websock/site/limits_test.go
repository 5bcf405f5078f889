//go:build !js

package site

import (
	"bytes"
	"net/netip"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/websock/direct"
	"darkcosmos/session"
	"darkcosmos/transport"
)

func TestALinkCarriesEveryLaneButRepeatAndItsLastWords(t *testing.T) {
	s := serve(t, Config{})
	rooms, err := s.dialer().Rooms(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "Den", rooms[0].Name)
	assert.Equal(t, hostID.Fingerprint(), rooms[0].Fingerprint)

	guest, member := s.join()
	remote, _ := member.Remote()
	assert.Equal(t, transport.Remote{Machine: "127.0.0.1", Fingerprint: guestID.Fingerprint()}, remote)
	state := bytes.Repeat([]byte{7}, transport.MaxMessage)
	for range 3 {
		member.Send(session.Bulk, state)
	}
	member.Send(session.Repeat, []byte("copy"))
	member.Send(session.Unreliable, []byte("row"))
	member.Flush()
	for _, want := range [][]byte{[]byte("row"), state, state, state} {
		msg, err := s.next(guest)
		require.NoError(t, err)
		require.True(t, bytes.Equal(want, msg))
	}
	guest.Send(session.Reliable, []byte("bye"))
	guest.Close()
	msg, _ := s.next(member)
	assert.Equal(t, "bye", string(msg))
	_, err = s.next(member)
	assert.ErrorIs(t, err, transport.ErrClosed)
}

func TestAnotherHostNeverLearnsTheGuestsKey(t *testing.T) {
	s := serve(t, Config{})
	_, err := s.next(s.dialer().Dial(s.address, guestID.Fingerprint()))
	require.ErrorIs(t, err, transport.ErrImpostor)
	s.until("the socket's end", func() bool { return s.links.count() == 0 })
	assert.Nil(t, s.Accept())
}

func TestAGuestThatStopsReadingIsDropped(t *testing.T) {
	s := serve(t, Config{})
	_, member := s.join()
	row := make([]byte, 4<<10)
	var err error
	s.until("the end", func() bool {
		for range 16 {
			member.Send(session.Reliable, row)
		}
		member.Flush()
		_, err = member.Poll()
		return err != nil
	})
	assert.ErrorIs(t, err, transport.ErrBacklog)
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	s := serve(t, Config{})
	const get = "GET / HTTP/1.1\r\nHost: den\r\n"
	assert.Contains(t, s.rest(s.raw(get+"Cookie: "+strings.Repeat("x", 2*maxHeader)+"\r\n\r\n")), " 431 ")
	assert.Contains(t, s.rest(s.raw(get+"Content-Length: 1000000000\r\n\r\n")), " 413 ")

	ws, _, err := websocket.Dial(t.Context(), "ws://"+s.address+direct.Path, nil) //nolint:bodyclose // the library owns it
	require.NoError(t, err)
	defer func() { _ = ws.CloseNow() }()
	require.NoError(t, ws.Write(t.Context(), websocket.MessageBinary, make([]byte, 1000)))
	_, _, err = ws.Read(t.Context())
	assert.Equal(t, websocket.StatusMessageTooBig, websocket.CloseStatus(err))

	guest, member := s.join()
	guest.Send(session.Reliable, make([]byte, transport.MaxMessage+1))
	guest.Flush()
	_, err = s.next(member)
	assert.ErrorIs(t, err, transport.ErrTooLarge)
}

// They share one test, since each takes its timeout.
func TestThoseWhoDawdleAreCutOffAndPilotsAreNot(t *testing.T) {
	s := serve(t, Config{})
	guest, member := s.join()
	reader := s.raw("GET /large.c3.png HTTP/1.1\r\nHost: den\r\n\r\n")
	s.raw("GET / HTTP/1.1\r\nHost: den\r\n\r\n")
	s.raw("GET /play HTTP/1.1\r\nHost: den\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	for range maxVisitsPerAddress - 3 {
		s.raw("GET / HTTP/1.1\r\n")
	}
	s.until("all to be let in", func() bool { return s.visits.count() == maxVisitsPerAddress })
	assert.Empty(t, s.rest(s.raw("GET / HTTP/1.1\r\nHost: den\r\n\r\n")), "one too many from this address")

	s.until("all to be cut off", func() bool { return s.visits.count() == 0 })
	assert.Less(t, len(s.rest(reader)), len(large))
	assert.Len(t, s.ask("GET", "/large.c3.png").body, len(large))
	guest.Send(session.Reliable, []byte("still here"))
	guest.Flush()
	msg, _ := s.next(member)
	assert.Equal(t, "still here", string(msg))
}

func TestOneAddressCannotTakeEverySocket(t *testing.T) {
	s := serve(t, Config{Clients: 2})
	for range 2 + spareLinks/2 {
		s.join()
	}
	_, err := s.dialer().Rooms(t.Context())
	assert.ErrorContains(t, err, "status 503")
}

func TestAQuotaCountsInAllToo(t *testing.T) {
	q := newQuota(2, 2)
	release, _ := q.take(netip.MustParseAddr("10.0.0.1"))
	q.take(netip.MustParseAddr("10.0.0.2"))
	_, ok := q.take(netip.MustParseAddr("10.0.0.3"))
	assert.False(t, ok)
	release()
	release()
	assert.Equal(t, 1, q.count())
}
