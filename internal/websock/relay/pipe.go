package relay

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/transport"
)

const (
	// maxQueued is the frames that may wait in each direction: more than the 5 s after which a link is given up.
	maxQueued = 512
	// quietChecks in a row with nothing heard end a pipe. Each but the last sends a ping.
	quietChecks = 4
)

// pipe is a WebSocket to the relay that never blocks its owner.
type pipe struct {
	server Server
	code   Code
	wake   func()
	ctx    context.Context // its cause is an *Error, or transport.ErrClosed
	cancel context.CancelCauseFunc
	in     chan incoming
	out    chan frame // an empty frame says goodbye
	heard  atomic.Bool
}

// incoming is game bytes, or else a control frame.
type incoming struct {
	data    []byte
	control *control
}

type pipeOptions struct {
	path   string
	code   Code
	secret string
	// checkEvery is how often the relay is pinged while nothing comes. 0 never does.
	checkEvery time.Duration
	wake       func()
}

func (s Server) open(running *sync.WaitGroup, o pipeOptions) *pipe {
	p := &pipe{server: s, code: o.code, wake: o.wake, in: make(chan incoming, maxQueued), out: make(chan frame, maxQueued)}
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	running.Go(func() {
		var protocols []string
		if o.secret != "" {
			protocols = []string{"host", o.secret}
		}
		limited, cancel := context.WithTimeout(p.ctx, transport.DialTimeout)
		ws, err := dial(limited, fmt.Sprintf("%s/mp/%s?v=%d", s, o.path, version), protocols)
		if cancel(); errors.Is(err, context.DeadlineExceeded) {
			err = transport.ErrNoAnswer
		}
		if err != nil {
			p.fail(Error{Reason: Unreachable, cause: err})
			return
		}
		defer ws.abort()
		running.Go(func() { p.write(ws) })
		if o.checkEvery > 0 {
			running.Go(func() { p.keepAlive(o.checkEvery) })
		}
		p.read(ws)
	})
	return p
}

func (p *pipe) fail(e Error) {
	e.server, e.code = p.server, p.code
	p.cancel(&e)
	p.wake()
}

func (p *pipe) read(ws *socket) {
	for {
		f, err := ws.read(p.ctx)
		if err != nil {
			p.fail(Error{Reason: Interrupted})
			return
		}
		p.heard.Store(true)
		item := incoming{data: f.data}
		if f.text {
			switch c := parseControl(f.data); c.Type {
			case "":
				continue // a pong
			case "check":
				p.say("seen " + c.Word)
				continue
			case "closing":
				p.fail(Error{Reason: c.Reason, version: c.Version})
				return
			default:
				item = incoming{control: &c}
			}
		}
		select {
		case p.in <- item:
			p.wake()
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *pipe) write(ws *socket) {
	for {
		select {
		case f := <-p.out:
			if f.data == nil {
				ws.goodbye()
				p.abort()
			} else if ws.write(p.ctx, f) != nil {
				return // the reader reports it, after any last words
			}
		case <-p.ctx.Done():
			return
		}
	}
}

// keepAlive counts checks rather than time, so that waking from sleep is no silence.
func (p *pipe) keepAlive(every time.Duration) {
	for quiet := 0; ; {
		select {
		case <-time.After(every):
		case <-p.ctx.Done():
			return
		}
		switch quiet++; {
		case p.heard.Swap(false):
			quiet = 0
		case quiet == quietChecks:
			p.fail(Error{Reason: Interrupted})
		default:
			p.say("ping")
		}
	}
}

func (p *pipe) say(text string) { p.send(frame{text: true, data: []byte(text)}) }

func (p *pipe) send(f frame) {
	select {
	case p.out <- f:
	default:
		p.fail(Error{Reason: Interrupted})
	}
}

// poll returns what has come next, if anything. Once there will be no more it says why.
func (p *pipe) poll() (item incoming, ok bool, err error) {
	// Read the verdict first: all that came before it is then in the queue.
	err = context.Cause(p.ctx)
	select {
	case item = <-p.in:
		return item, true, nil
	default:
		return item, false, err
	}
}

// close delivers what is queued, for up to transport.Linger.
func (p *pipe) close() {
	p.send(frame{})
	timer := time.AfterFunc(transport.Linger, p.abort)
	context.AfterFunc(p.ctx, func() { timer.Stop() })
}

func (p *pipe) abort() { p.cancel(transport.ErrClosed) }
