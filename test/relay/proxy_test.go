package relay

import (
	"bufio"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// proxy stands between devices and the relay, on loopback. It delays, counts and cuts.
type proxy struct {
	url string
	// messages counts the WebSocket messages to the relay, and connections the sockets.
	messages, connections atomic.Int64
	// down swallows all that is sent on new sockets, as blackHole does on the present ones.
	down atomic.Bool

	mu    sync.Mutex
	conns []net.Conn
	holes map[net.Conn]bool
}

// newProxy delays each direction by delay, give or take jitter.
func newProxy(t testing.TB, target string, delay, jitter time.Duration) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &proxy{url: "ws://" + listener.Addr().String(), holes: map[net.Conn]bool{}}
	t.Cleanup(func() {
		_ = listener.Close()
		p.cut()
	})
	go func() {
		for {
			device, err := listener.Accept()
			if err != nil {
				return
			}
			relay, err := net.Dial("tcp", target)
			if err != nil {
				_ = device.Close()
				continue
			}
			p.connections.Add(1)
			p.mu.Lock()
			p.conns = append(p.conns, device, relay)
			if p.down.Load() {
				p.holes[device], p.holes[relay] = true, true
			}
			p.mu.Unlock()
			seen, tap := io.Pipe()
			go p.count(seen)
			go func() {
				p.forward(relay, io.TeeReader(device, tap), delay, jitter)
				_ = tap.Close()
			}()
			go p.forward(device, relay, delay, jitter)
		}
	}()
	return p
}

func (p *proxy) forward(to net.Conn, from io.Reader, delay, jitter time.Duration) {
	type chunk struct {
		due  time.Time
		data []byte
	}
	chunks := make(chan chunk, 4096)
	defer close(chunks)
	go func() {
		for c := range chunks {
			if time.Sleep(time.Until(c.due)); !p.swallows(to) {
				_, _ = to.Write(c.data)
			}
		}
		if !p.swallows(to) {
			_ = to.Close()
		}
	}()
	for buf := make([]byte, 32<<10); ; {
		n, err := from.Read(buf)
		if err != nil {
			return
		}
		chunks <- chunk{time.Now().Add(delay - jitter + rand.N(2*jitter+1)), append([]byte(nil), buf[:n]...)}
	}
}

// count reads a client's side of a WebSocket, by RFC 6455.
func (p *proxy) count(stream io.Reader) {
	r := bufio.NewReader(stream)
	_, err := http.ReadRequest(r)
	for err == nil {
		var head [2]byte
		var long [8]byte
		if _, err = io.ReadFull(r, head[:]); err != nil {
			break
		}
		switch long[7] = head[1] & 0x7f; long[7] {
		case 126:
			_, _ = io.ReadFull(r, long[6:])
		case 127:
			_, _ = io.ReadFull(r, long[:])
		}
		const mask = 4
		_, err = r.Discard(mask + int(binary.BigEndian.Uint64(long[:])))
		if final, control := head[0]&0x80 != 0, head[0]&0x08 != 0; final && !control {
			p.messages.Add(1)
		}
	}
	_, _ = io.Copy(io.Discard, r)
}

// cut closes every socket.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		_ = c.Close()
	}
}

// blackHole lets nothing more through the present sockets, not even their end, as a router that restarts does.
func (p *proxy) blackHole() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		p.holes[c] = true
	}
}

func (p *proxy) swallows(c net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.holes[c]
}
