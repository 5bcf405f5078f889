//go:build !js

package site

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

const (
	// A browser opens six connections, and a few may share an address.
	maxVisits, maxVisitsPerAddress = 256, 32
	// spareLinks are for guests on their way in or out. One address can never take more than half of them.
	spareLinks = 128
	// Four controllers can have a seat, and each may be replacing a link that has not ended yet.
	maxControllers, maxControllersPerAddress = 32, 8
	// maxHeader leaves room for the cookies of other programs on the host, which share its address.
	maxHeader      = 16 << 10
	requestTimeout = 5 * time.Second
	idleTimeout    = 10 * time.Second
	// A download must take a chunk within chunkTimeout, which any Wi-Fi that can carry a game does.
	chunkSize    = 64 << 10
	chunkTimeout = 10 * time.Second
)

// quota counts connections, in all and by address.
type quota struct {
	most, mostEach int

	mu    sync.Mutex
	total int
	each  map[netip.Addr]int
}

func newQuota(most, mostEach int) *quota {
	return &quota{most: most, mostEach: mostEach, each: map[netip.Addr]int{}}
}

// take counts one more, if that is allowed. release may be called more than once.
func (q *quota) take(from netip.Addr) (release func(), ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.total >= q.most || q.each[from] >= q.mostEach {
		return nil, false
	}
	q.total++
	q.each[from]++
	return sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.total--
		q.each[from]--
		if q.each[from] == 0 {
			delete(q.each, from)
		}
	}), true
}

// gate closes the connections that are past the quota.
type gate struct {
	net.Listener
	quota *quota
}

func (g gate) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		tcp := conn.(*net.TCPConn)
		from := tcp.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
		if release, ok := g.quota.take(from); ok {
			// Otherwise the system takes megabytes for a reader that has stopped, and they queue before the rows.
			_ = tcp.SetWriteBuffer(2 * chunkSize)
			return &visit{TCPConn: tcp, from: from, release: release}, nil
		}
		_ = conn.Close()
	}
}

// visit is a connection that the gate has let in.
type visit struct {
	*net.TCPConn
	from    netip.Addr
	release func()
}

func (v *visit) Close() error {
	v.release()
	return v.TCPConn.Close()
}

type visitKey struct{}

func withVisit(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, visitKey{}, conn)
}

func visitOf(r *http.Request) *visit { return r.Context().Value(visitKey{}).(*visit) }
