//go:build unix

package relay

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

// fails checks a program's last event, its message and its exit code.
func fails(t *testing.T, p *lantest.Process, exit int, message, event string, fields ...string) {
	t.Helper()
	assert.Contains(t, p.Await(event, fields...).Text("message"), message)
	assert.Equal(t, exit, p.Wait())
}

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay("MAX_GUESTS=1")
	join := func(code, relay string) *lantest.Process { return m.cli("join", "--code", code, "--relay", relay) }
	fails(t, join("k7qxm", relay.url()), 3, "No room has the code K7QXM", "rejected", "reason=no_room")

	host, code := m.host(relay.url())
	guest := join(code, relay.url())
	guest.Await("started")
	fails(t, join(code, relay.url()), 3, "Room "+code+" is full", "rejected", "reason=full")

	older := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: relay.address})
		r.Out.URL.RawQuery = "v=0"
	}})
	defer older.Close()
	fails(t, join(code, older.URL), 3, "speaks version 1", "rejected", "reason=protocol")

	site := httptest.NewServer(http.RedirectHandler("http://"+relay.address+"/mp/room/"+code, http.StatusFound))
	fails(t, join(code, site.URL), 1, "status 302, not as a relay", "error")
	site.Close()
	fails(t, join(code, site.URL), 1, "Can't reach the relay", "error")

	frozen, frozenCode := m.host(relay.url())
	frozen.Signal(syscall.SIGSTOP)
	unanswered := join(frozenCode, relay.url())

	host.Kill()
	guest.Await("ended", "reason=host_lost")
	fails(t, guest, 1, "The host of room "+code+" is gone", "error")
	fails(t, join(code, relay.url()), 1, "The host of room "+code+" is gone", "error")
	fails(t, unanswered, 1, "does not answer", "error")
}

func TestAHostsOwnWordsGetThrough(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay()
	host, code := m.host(relay.url(), "--pilots", "4")
	join := func(args ...string) *lantest.Process {
		return m.cli(append([]string{"join", "--code", code, "--relay", relay.url()}, args...)...)
	}
	fails(t, join("--set", "enemy.speed_percent=120"), 3, "enemy.speed_percent is 100 there and 120 here", "rejected", "reason=content")
	guests := []*lantest.Process{join(), join(), join("--set", "enemy.speed_percent=120", "--adopt")}
	for _, guest := range guests {
		guest.Await("started")
	}
	fails(t, join(), 3, "all 4 seats taken", "rejected", "reason=full")
	assert.Zero(t, guests[0].Stop())
	host.Await("pilot_left")
	assert.Zero(t, host.Stop())
	guests[1].Await("host_changed")

	// A lobby has no successor.
	host, code = m.host(relay.url(), "--pilots", "4")
	waiting := join()
	waiting.Await("joined")
	assert.Zero(t, host.Stop())
	fails(t, waiting, 1, "The host closed the room.", "error")
	fails(t, join(), 3, "No room has the code", "rejected", "reason=no_room")
}

func TestWrongUsageIsNamed(t *testing.T) {
	t.Parallel()
	m := machine{t, lantest.New(t, 0).Add()}
	for message, args := range map[string][]string{
		"A room code needs a relay":          {"join", "--code", "K7QXM"},
		"without a relay set nothing leaves": {"join", "https://relay.example/#K7QXM"},
		"--interface lo keeps everything":    {"join", "https://relay.example/#K7QXM", "--relay", "127.0.0.1:9"},
		"Use a relay on 127.0.0.1":           {"host", "--relay", "wss://relay.example"},
		"needs encryption":                   {"host", "--relay", "ws://relay.example"},
		"--relay-list needs a relay":         {"host", "--relay-list"},
		"No room code has 'O' in it":         {"join", "--code", "K7QXO", "--relay", "127.0.0.1:9"},
		"Give either":                        {"join", "--code", "K7QXM", "--find", "Den"},
	} {
		fails(t, m.cli(args...), 2, message, "error")
	}
	fails(t, m.cli("join", "K7QXM"), 1, "If that is a room code: a room code needs a relay", "error")
}
