package relay

import (
	"bytes"
	"encoding/hex"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// tap stands in front of the relay, and keeps every request and frame as the relay's own code gets or sends it.
type tap struct {
	url  string
	mu   sync.Mutex
	seen bytes.Buffer
}

func newTap(t *testing.T, relay *workerd) *tap {
	p := &tap{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := httputil.DumpRequest(r, false)
		p.keep(request)
		offered := strings.FieldsFunc(r.Header.Get("Sec-WebSocket-Protocol"), func(r rune) bool { return r == ',' || r == ' ' })
		inner, _, err := websocket.Dial(t.Context(), relay.url()+r.RequestURI, &websocket.DialOptions{Subprotocols: offered}) //nolint:bodyclose // the library owns it
		if err != nil {
			return
		}
		outer, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: offered})
		if err != nil {
			_ = inner.CloseNow()
			return
		}
		go p.forward(t, outer, inner)
		p.forward(t, inner, outer)
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *tap) forward(t *testing.T, to, from *websocket.Conn) {
	from.SetReadLimit(-1)
	for {
		kind, data, err := from.Read(t.Context())
		if closed, ok := errors.AsType[websocket.CloseError](err); ok {
			_ = to.Close(closed.Code, closed.Reason)
		}
		p.keep(data)
		if err != nil || to.Write(t.Context(), kind, data) != nil {
			_ = to.CloseNow()
			return
		}
	}
}

func (p *tap) keep(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen.Write(data)
}

func TestTheRelaySeesNoNameChatTokenOrKey(t *testing.T) {
	t.Parallel()
	const password, token, line = "a barn owl", "header.payload-of-a-token.signature", "meet behind the portal"
	m, hostDir, guestDir := machine{t: t}, t.TempDir(), t.TempDir()
	tap := newTap(t, m.relay())
	host, code := m.host(tap.url, "--name", "Grandmother", "--password", password, "--data-dir", hostDir, "--pilots", "2")

	rules, err := content.Load("", []string{"pilot.invulnerable=true"})
	require.NoError(t, err)
	seated := make(chan netplay.Seated, 1)
	o := station.Options{
		Name: "Wilhelmina", DataDir: guestDir, Content: rules, Discovery: discovery.Config{Interfaces: []string{"lo"}}, Autopilot: true,
		OnEvent: func(e station.Event) {
			if e, ok := e.(netplay.Seated); ok && !e.Again {
				seated <- e
			}
		},
	}
	o.Relay, _ = station.ParseRelay(tap.url, nil)
	j := station.JoinOptions{GuestOptions: netplay.GuestOptions{Ready: true, Password: password, Token: token}}
	require.NoError(t, j.Aim(&o, host.Events("room")[0].Text("link")))
	guest, err := station.Join(o, j)
	require.NoError(t, err)
	t.Cleanup(func() {
		guest.Leave(false)
		<-guest.Done()
	})
	host.Await("checkpoint")
	require.Eventually(t, func() bool { return guest.Say(line) == nil }, lantest.Patience, 10*time.Millisecond)
	host.Await("chat", "from=Wilhelmina", "text="+line)
	assert.Equal(t, host.Events("room")[0].Text("link"), guest.Link())
	// A latecomer gets the roster, the chat so far and a state.
	m.cli("join", code, "--relay", tap.url, "--name", "Latecomer", "--password", password).Await("checkpoint")

	seat := <-seated
	hostKey, _ := secrets.LoadIdentity(hostDir)
	guestKey, _ := secrets.LoadIdentity(guestDir)
	hostPrint, guestPrint := hostKey.Fingerprint(), guestKey.Fingerprint()
	tap.mu.Lock()
	defer tap.mu.Unlock()
	seen := tap.seen.Bytes()
	require.Contains(t, string(seen), code, "the tap reads what the relay does")
	require.Greater(t, len(seen), 4000)
	for what, secret := range map[string][]byte{
		"the room's name": []byte("Grandmother"), "a name": []byte("Wilhelmina"), "a later name": []byte("Latecomer"),
		"chat": []byte(line), "the token": []byte(token), "the password": []byte(password), "a hello": []byte("DKCM"),
		"the password's key": lobby.PasswordKey(password, seat.RoomID), "the ticket": seat.Ticket[:],
		"the host's fingerprint": hostPrint[:16], "the guest's fingerprint": guestPrint[:16],
	} {
		assert.False(t, bytes.Contains(seen, secret), what)
		assert.False(t, bytes.Contains(seen, []byte(hex.EncodeToString(secret))), what)
	}
}

func TestALinkOutlastsAHandoverAndLeadsToNoOtherHost(t *testing.T) {
	t.Parallel()
	m := machine{t, lantest.New(t, 0).Add()}
	relay := m.relay()
	host, code := m.host(relay.url())
	link := host.Events("room")[0].Text("link")
	other, otherCode := m.host(relay.url())
	forged := strings.Replace(link, code, otherCode, 1)
	refusal := m.cli("join", forged, "--relay", relay.url()).Await("error").Text("message")
	assert.Contains(t, refusal, "not held by the host that made this link")
	assert.Empty(t, other.Events("pilot_joined"))

	// One successor has come by the LAN, and the next by the relay.
	for _, way := range []string{host.Events("listening")[0].Text("address"), link} {
		heir := m.cli("join", way, "--relay", relay.url())
		heir.Await("checkpoint")
		require.Zero(t, host.Stop())
		assert.NotEqual(t, link, heir.Await("room", "code="+code).Text("link"))
		host = heir
	}
	m.cli("join", "Join me! "+link, "--relay", relay.url()).Await("checkpoint")

	ended, endedCode := m.host(relay.url())
	require.Zero(t, ended.Stop())
	assert.Contains(t, m.cli("join", endedCode, "--relay", relay.url()).Await("rejected").Text("message"), "The room may have closed")
}
