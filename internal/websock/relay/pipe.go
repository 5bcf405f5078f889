package relay

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"sync"
	"time"

	"darkcosmos/internal/websock/socket"
	"darkcosmos/transport"
)

// Network makes a Client's WebSockets. Package relaytest has one in memory.
type Network interface {
	// Open starts to connect.
	Open(Request) Pipe
	// Wait blocks until every pipe has ended.
	Wait()
}

// Pipe is a WebSocket to the relay that never blocks its owner.
type Pipe interface {
	Send(Frame)
	// Poll returns what has come next, if anything. Once there will be no more it says why.
	Poll() (f Frame, ok bool, err error)
	// Close delivers what was sent, for up to transport.Linger. A host's room ends with it, unless keep is set.
	Close(keep bool)
	Abort()
}

// Request is what a pipe asks of the relay: without a code a new room, and without a secret to be a guest.
type Request struct {
	Claim
	// Holder names one spell of hosting, and Round counts its connections. The relay lets a later round
	// take the place of an earlier one, and nobody else that of a live host.
	Holder string
	Round  int
}

// maxQueued is the frames that may wait in each direction: more than the 5 s after which a link is given up.
const maxQueued = 512

// The close codes of a host that ends its room, and of one that leaves it to a successor.
const goodbye, away = socket.Goodbye, 4003

var errInterrupted = errors.New("the connection was lost")

// internet is the real Network.
type internet struct {
	server  Server
	wake    func()
	running sync.WaitGroup
}

func (n *internet) Open(r Request) Pipe {
	path, query := "room/new", url.Values{}
	if r.Code != "" {
		path = "room/" + string(r.Code)
	}
	if r.Holder != "" {
		query.Set("holder", r.Holder)
		query.Set("round", strconv.Itoa(r.Round))
	}
	var protocols []string
	if r.Secret != "" {
		protocols = []string{"host", r.Secret}
	}
	return n.open(path, query, protocols)
}

func (n *internet) Wait() { n.running.Wait() }

func (n *internet) open(path string, query url.Values, protocols []string) *socketPipe {
	query.Set("v", strconv.Itoa(version))
	p := &socketPipe{wake: n.wake, in: make(chan Frame, maxQueued), out: make(chan Frame, maxQueued)}
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	n.running.Go(func() {
		ws, err := socket.Dial(p.ctx, n.server.String()+"/mp/"+path+"?"+query.Encode(), protocols)
		if _, declined := errors.AsType[socket.StatusError](err); declined {
			err = fmt.Errorf("%w, not as a relay", err)
		}
		if err != nil {
			p.fail(err)
			return
		}
		defer ws.Abort()
		ws.Limit(maxFrame + 4) // with the sender's id
		n.running.Go(func() { p.write(ws) })
		p.read(ws)
	})
	return p
}

// socketPipe only moves frames. It answers nothing itself, so a device whose loop has stopped falls silent.
type socketPipe struct {
	wake      func()
	ctx       context.Context
	cancel    context.CancelCauseFunc
	in, out   chan Frame // an empty one in out closes the socket
	closeCode int        // set before that is sent
}

func (p *socketPipe) fail(why error) {
	p.cancel(why)
	p.wake()
}

func (p *socketPipe) read(ws *socket.Socket) {
	for {
		f, err := ws.Read(p.ctx)
		if err != nil {
			p.fail(errInterrupted)
			return
		}
		select {
		case p.in <- f:
			p.wake()
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *socketPipe) write(ws *socket.Socket) {
	for {
		select {
		case f := <-p.out:
			if f.Data == nil {
				ws.Close(p.closeCode)
				p.Abort()
			} else if ws.Write(p.ctx, f) != nil {
				return // the reader reports it, after any last words
			}
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *socketPipe) Send(f Frame) {
	select {
	case p.out <- f:
	default:
		p.fail(errInterrupted)
	}
}

func (p *socketPipe) Poll() (f Frame, ok bool, err error) {
	// Read the verdict first: all that came before it is then in the queue.
	err = context.Cause(p.ctx)
	select {
	case f = <-p.in:
		return f, true, nil
	default:
		return f, false, err
	}
}

// Close has a timer of its own, since no Beat follows it when the program ends.
func (p *socketPipe) Close(keep bool) {
	p.closeCode = goodbye
	if keep {
		p.closeCode = away
	}
	p.Send(Frame{})
	timer := time.AfterFunc(transport.Linger, p.Abort)
	context.AfterFunc(p.ctx, func() { timer.Stop() })
}

func (p *socketPipe) Abort() { p.cancel(transport.ErrClosed) }
