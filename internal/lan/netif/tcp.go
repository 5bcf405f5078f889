//go:build !js

package netif

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"
)

// ListenTCP opens a TCP port, on the interfaces that Listen would keep to. Its connections are *net.TCPConn.
func ListenTCP(interfaces []string, port int) (net.Listener, error) {
	addr := &net.TCPAddr{Port: port}
	if LoopbackOnly(interfaces) {
		addr.IP = localhost.AsSlice()
	} else if len(interfaces) > 0 {
		return listenConfined(interfaces, addr)
	}
	return net.Listen("tcp", addr.String())
}

// confinedListener binds each address of the chosen interfaces as it comes and goes, so that the port is closed
// everywhere else. The system answers a TCP handshake by itself, so one socket could not filter as Confine does.
type confinedListener struct {
	names   []string
	addr    *net.TCPAddr
	conns   chan net.Conn
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	bound   map[Link]net.Listener // only follow touches it once that runs
}

func listenConfined(interfaces []string, addr *net.TCPAddr) (net.Listener, error) {
	l := &confinedListener{names: interfaces, addr: addr, conns: make(chan net.Conn), bound: map[Link]net.Listener{}}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	err := l.refresh()
	l.running.Go(l.follow)
	// An IPv6 address that is still being checked fails too, and is bound later.
	if IsPortTaken(err) || errors.Is(err, os.ErrPermission) {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *confinedListener) follow() {
	for polls := time.Tick(PollInterval); ; {
		select {
		case <-polls:
			_ = l.refresh() // tried again at the next poll
		case <-l.ctx.Done():
			l.keepOnly(nil)
			return
		}
	}
}

func (l *confinedListener) keepOnly(links []Link) {
	maps.DeleteFunc(l.bound, func(link Link, listener net.Listener) bool {
		gone := !slices.Contains(links, link)
		if gone {
			_ = listener.Close()
		}
		return gone
	})
}

func (l *confinedListener) refresh() error {
	links, failures := Links(l.names)
	l.keepOnly(links)
	for _, link := range links {
		if l.bound[link] != nil {
			continue
		}
		config := net.ListenConfig{Control: control(func(fd uintptr) error { pin(fd, link); return nil })}
		listener, err := config.Listen(l.ctx, "tcp", netip.AddrPortFrom(link.Addr(), uint16(l.addr.Port)).String())
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		l.bound[link] = listener
		l.running.Go(func() { l.forward(listener) })
	}
	return failures
}

func (l *confinedListener) forward(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(PollInterval / 10) // as when the program has too many files open
			continue
		}
		select {
		case l.conns <- conn:
		case <-l.ctx.Done():
			_ = conn.Close()
		}
	}
}

func (l *confinedListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (l *confinedListener) Addr() net.Addr { return l.addr }

func (l *confinedListener) Close() error {
	l.cancel()
	l.running.Wait()
	return nil
}

// DialTCP connects by one of the named interfaces, or by any with no names.
func DialTCP(ctx context.Context, interfaces []string, to netip.AddrPort) (net.Conn, error) {
	var dialer net.Dialer
	if len(interfaces) > 0 {
		links, _ := Links(interfaces) // with no list nothing passes
		i := linkTo(links, to.Addr())
		if i < 0 {
			return nil, unreachable(to.Addr(), interfaces)
		}
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(links[i].Addr(), 0))
		dialer.Control = control(func(fd uintptr) error { pin(fd, links[i]); return nil })
	}
	return dialer.DialContext(ctx, "tcp", to.String())
}
