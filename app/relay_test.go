//go:build ci

package app

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
)

// stubRelay gives every host the code K7QXM, and knows no room for a guest. test/relay has the real one.
func stubRelay(t *testing.T) (server *httptest.Server, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		answer, ok := map[string]string{
			"/mp/room/new": `{"type":"hosting","code":"K7QXM","secret":"5ec2e7"}`, "/mp/nearby": `{"type":"nearby"}`,
		}[r.URL.Path]
		if !ok {
			answer = `{"type":"closing","reason":"unknown_code"}`
		}
		conn, err := websocket.Accept(w, r, nil)
		if err == nil {
			err = conn.Write(t.Context(), websocket.MessageText, []byte(answer))
		}
		for err == nil {
			_, _, err = conn.Read(t.Context())
		}
	}))
	t.Cleanup(server.Close)
	return server, requests
}

func TestTheRelayIsSetKeptAndShown(t *testing.T) {
	relay, requests := stubRelay(t)
	dir := t.TempDir()
	p := start(t, dir)
	p.choose("Settings")
	p.choose("Internet play")
	p.choose("Relay")
	p.await("relay address")
	p.write("ws://relay.example")
	p.key(fyne.KeyReturn)
	p.see("needs encryption")
	assert.Zero(t, requests.Load())
	p.key(fyne.KeyEscape)
	p.choose("Relay")
	p.await("relay address")
	p.write(relay.URL)
	p.key(fyne.KeyReturn)
	p.until("the list of nearby rooms", func() bool { return requests.Load() > 0 })

	p = start(t, dir, "--host")
	p.see("K7QXM")
	p.see(p.address())
	if nearby := p.room.view.Page.Link; nearby != "" {
		assert.Equal(t, nearby, p.scan())
		p.choose("other QR")
		p.see("from anywhere")
	}
	assert.Equal(t, p.room.view.Relay.Link, p.scan())
	p.choose("Copy link")
	assert.Regexp(t, "^"+relay.URL+`/#K7QXM\.[0-9a-f]{32}\.`, p.app.Clipboard().Content())
}

func TestTheCodeCanBePassedOnDuringARun(t *testing.T) {
	relay, _ := stubRelay(t)
	p := fly(t, t.TempDir(), "--relay", relay.URL)
	p.nav.open(roomOptionsScreen{p.nav, p.room})
	p.see("K7QXM")
	p.choose("Copy link")
	assert.Regexp(t, "^"+relay.URL+`/#K7QXM\.[0-9a-f]{32}\.`, p.app.Clipboard().Content())
}

func TestOneFieldTakesACodeOrAnAddress(t *testing.T) {
	relay, _ := stubRelay(t)
	p := start(t, t.TempDir(), "--relay", relay.URL)
	for typed, preview := range map[string]string{
		"192.168.1.20": "Connects to 192.168.1.20:7777", "den.local": "Connects to den.local:7777", "k7qxo": "No room code has 'O'",
		"k7-qx m": "Connects to room K7QXM", relay.URL + "/#AAAAA": "Connects to room AAAAA",
	} {
		p.home.address.Text = typed
		p.see(preview)
	}
	p.home.address.Text = "k7qxm"
	p.choose("Join")
	p.see("No room has the code K7QXM")
}

func TestAHostSaysThatItsRelayIsOutOfReach(t *testing.T) {
	relay, _ := stubRelay(t)
	relay.Close()
	p := start(t, t.TempDir(), "--host", "--relay", relay.URL)
	p.see("- - - - -")
	p.see("Can't reach the relay")
	p.see(p.address())
}
