package controller

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/websock/socket"
)

const patience = 30 * time.Second

// listen returns a Listener on loopback, and the way to dial it.
func listen(t *testing.T) (*Listener, func() *socket.Socket) {
	l := NewListener()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ws, err := socket.Accept(w, r); err == nil {
			l.Serve(ws, "phone")
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(l.Close)
	return l, func() *socket.Socket {
		ws, err := socket.Dial(t.Context(), server.URL, nil)
		require.NoError(t, err)
		t.Cleanup(ws.Abort)
		return ws
	}
}

func accept(t *testing.T, l *Listener) (k Link) {
	require.Eventually(t, func() bool {
		k = l.Accept()
		return k != nil
	}, patience, time.Millisecond)
	return k
}

func TestALinkDeliversItsLastWordsAndTakesNoLargeMessage(t *testing.T) {
	l, dial := listen(t)
	ws, k := dial(), accept(t, l)
	k.Send([]byte("bye"))
	k.Close()
	frame, err := ws.Read(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "bye", string(frame.Data))

	ws, k = dial(), accept(t, l)
	for _, size := range []int{maxMessage, maxMessage + 1} {
		require.NoError(t, ws.Write(t.Context(), socket.Frame{Data: make([]byte, size)}))
	}
	var sizes []int
	require.Eventually(t, func() bool {
		message, open := k.Receive()
		if message != nil {
			sizes = append(sizes, len(message))
		}
		return !open
	}, patience, time.Millisecond)
	assert.Equal(t, []int{maxMessage}, sizes)
}

func TestPhonesThatDoNotReadHoldUpNothingAndAreBounded(t *testing.T) {
	l, dial := listen(t)
	var k Link
	for range maxLinks {
		dial()
		k = accept(t, l)
	}
	large := make([]byte, 16<<20)
	for range 100 {
		k.Send(large)
	}
	_, err := dial().Read(t.Context())
	require.Error(t, err)
	assert.Nil(t, l.Accept())
	began := time.Now()
	l.Close()
	assert.Less(t, time.Since(began), 8*lastWords)
}
