//go:build !js

package site

import (
	"bytes"
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	patience = 30 * time.Second
	roomID   = 0x1234
	html     = `<head><style>p{}</style><script type="module" src="load.a1.js"></script></head><p>`
)

var (
	hostID, guestID = transport.Identity{1}, transport.Identity{2}
	wasm            = strings.Repeat("wasm", 1000)
	large           = make([]byte, 16<<20)
)

func gzipped(text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.Bytes()
}

func testFiles() fstest.MapFS {
	return fstest.MapFS{
		"index.html": {Data: []byte(html)}, "app.b2.wasm.gz": {Data: gzipped(wasm)}, "large.c3.png": {Data: large},
		"load.a1.js": {Data: []byte("load()")}, "load.a1.js.gz": {Data: gzipped("load()")},
	}
}

// served is a Site on loopback.
type served struct {
	*Site
	t       *testing.T
	address string
}

func serve(t *testing.T, config Config) served {
	t.Parallel()
	config.Identity, config.Interfaces, config.Wake = hostID, []string{"lo"}, func() {}
	if config.Files == nil {
		config.Files = testFiles()
	}
	s := New(config)
	t.Cleanup(s.Close)
	require.NoError(t, s.Listen(0))
	s.SetRooms([]discovery.Room{{ID: roomID, Name: "Den", MaxPilots: 4}})
	return served{s, t, s.ports[0].Addr().String()}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// ask takes headers as names and values in turn.
func (s served) ask(method, path string, headers ...string) answer {
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.address+path, nil)
	require.NoError(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableCompression: true, DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(s.t, err)
	defer func() { _ = response.Body.Close() }()
	var body []byte
	if response.StatusCode != http.StatusSwitchingProtocols {
		body, err = io.ReadAll(response.Body)
		require.NoError(s.t, err)
	}
	return answer{response.StatusCode, response.Header, string(body)}
}

func (s served) upgrade(path string, headers ...string) int {
	return s.ask("GET", path, append(headers, "Connection", "Upgrade", "Upgrade", "websocket",
		"Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==")...).status
}

// raw connects, and sends that much.
func (s served) raw(text string) net.Conn {
	conn, err := net.Dial("tcp", s.address)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(patience)))
	_, _ = io.WriteString(conn, text) // it may be shut out
	return conn
}

// rest returns all that comes until the host hangs up.
func (s served) rest(conn net.Conn) string {
	data, err := io.ReadAll(conn)
	require.NotErrorIs(s.t, err, os.ErrDeadlineExceeded)
	return string(data)
}

func (s served) dialer() *direct.Dialer {
	d := direct.NewDialer(direct.Home{Address: s.address}, guestID, func() {})
	s.t.Cleanup(d.Close)
	return d
}

func (s served) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), what)
	}
}

// join returns both ends of a link.
func (s served) join() (guest, member transport.Conn) {
	guest = s.dialer().Dial(s.address, hostID.Fingerprint())
	s.until("a link", func() bool {
		member = s.Accept()
		return member != nil
	})
	s.until("the guest's end", func() bool {
		_, established := guest.Remote()
		return established
	})
	return guest, member
}

func (s served) next(conn transport.Conn) (msg []byte, err error) {
	s.until("a message or the end", func() bool {
		msg, err = conn.Poll()
		return msg != nil || err != nil
	})
	return msg, err
}

func (q *quota) count() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.total
}
