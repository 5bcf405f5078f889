package direct

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const (
	// maxUnpolled is some seconds of messages. Past it the socket is not read.
	maxUnpolled = 512
	// maxUnsent and maxUnsentBulk bound what waits for a peer that does not read, in bytes.
	// The second holds a resync's two largest states.
	maxUnsent, maxUnsentBulk = 2 << 20, 20 << 20
	// bulkPerWrite is how much of a state can get in the way of a row.
	bulkPerWrite = 16 << 10
)

// conn is a transport.Conn whose goroutines do all the encrypting and writing.
type conn struct {
	links  *links
	ctx    context.Context // its cause is why the connection ended
	cancel context.CancelCauseFunc
	remote atomic.Pointer[transport.Remote]
	inbox  chan []byte
	flush  chan struct{}
	// closed is closed by Close. What arrives from then on is dropped.
	closed chan struct{}

	mu        sync.Mutex
	stream    wire.Buffer
	bulk      [][]byte
	bulkBytes int
}

func (c *conn) fail(cause error) {
	c.cancel(cause)
	c.links.wake()
}

// serve runs an established connection until it ends.
func (c *conn) serve(ws *socket.Socket, link *secure.Link) {
	ws.Limit(secure.MaxRecord)
	var writer sync.WaitGroup
	writer.Go(func() { c.write(ws, link.Out) })
	c.fail(c.read(ws, &link.In))
	writer.Wait()
}

func (c *conn) read(ws *socket.Socket, in *secure.Opener) error {
	for {
		msg, err := in.Next()
		switch {
		case err != nil:
			return err
		case msg != nil:
			select {
			case c.inbox <- msg:
				c.links.wake()
			case <-c.closed:
			case <-c.ctx.Done():
				return c.ctx.Err()
			}
			continue
		}
		f, err := ws.Read(c.ctx)
		if err != nil {
			return transport.ErrClosed
		}
		if err := in.Open(f.Data); err != nil {
			return err
		}
	}
}

// write leaves a failure to the reader, which reports it after any last words.
func (c *conn) write(ws *socket.Socket, out secure.Sealer) {
	for last := false; !last; {
		select {
		case <-c.flush:
		case <-c.closed:
			last = true
		case <-c.ctx.Done():
			return
		}
		for _, record := range out.Seal(c.takeUnsent()) {
			if ws.Write(c.ctx, socket.Frame{Data: record}) != nil {
				return
			}
		}
	}
	ws.Close(socket.Goodbye)
	c.Abort()
}

func (c *conn) takeUnsent() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	stream := c.stream
	c.stream = nil
	for budget := bulkPerWrite; budget > 0 && len(c.bulk) > 0; c.bulk = c.bulk[1:] {
		stream = stream.Bytes(c.bulk[0])
		budget -= len(c.bulk[0])
		c.bulkBytes -= len(c.bulk[0])
	}
	if len(c.bulk) > 0 {
		c.signal()
	}
	return stream
}

func (c *conn) signal() {
	select {
	case c.flush <- struct{}{}:
	default:
	}
}

func (c *conn) Remote() (transport.Remote, bool) {
	if remote := c.remote.Load(); remote != nil {
		return *remote, true
	}
	return transport.Remote{}, false
}

func (c *conn) Send(lane session.Lane, msg []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.ctx.Err() != nil, lane == session.Repeat:
	case len(c.stream) > maxUnsent || c.bulkBytes > maxUnsentBulk:
		c.fail(transport.ErrBacklog)
	case lane == session.Bulk:
		c.bulk = append(c.bulk, msg)
		c.bulkBytes += len(msg)
	default:
		c.stream = c.stream.Bytes(msg)
	}
}

func (c *conn) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.stream) > 0 || len(c.bulk) > 0 {
		c.signal()
	}
}

func (c *conn) Poll() ([]byte, error) {
	// Read the verdict first: all that came before it is then in the inbox.
	err := context.Cause(c.ctx)
	select {
	case msg := <-c.inbox:
		return msg, nil
	default:
		return nil, err
	}
}

func (c *conn) Close() {
	if _, established := c.Remote(); !established || c.ctx.Err() != nil {
		c.Abort()
		return
	}
	select {
	case <-c.closed:
		return
	default:
		close(c.closed)
	}
	c.links.closing.Go(func() {
		defer c.Abort()
		select {
		case <-c.ctx.Done():
		case <-time.After(transport.Linger):
		}
	})
}

func (c *conn) Abort() { c.cancel(transport.ErrClosed) }
