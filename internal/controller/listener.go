package controller

import (
	"context"
	"sync"
	"time"

	"darkcosmos/internal/websock/socket"
)

// Listener makes Links of the sockets that an HTTP server hands it. They outlive that server.
type Listener struct {
	accepted chan *link

	mu      sync.Mutex
	closed  bool
	links   map[*link]bool
	serving sync.WaitGroup
}

// NewListener has no links yet.
func NewListener() *Listener {
	return &Listener{accepted: make(chan *link, maxLinks), links: map[*link]bool{}}
}

// Serve runs a socket from that machine until it ends.
func (l *Listener) Serve(ws *socket.Socket, machine string) {
	defer ws.Abort()
	k := &link{machine: machine, inbox: make(chan []byte, maxUnread), outbox: make(chan []byte, 1)}
	k.closing, k.close = context.WithCancel(context.Background())
	defer k.Close()
	if !l.add(k) {
		return
	}
	defer l.drop(k)
	k.serve(ws)
}

func (l *Listener) add(k *link) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || len(l.links) >= maxLinks || len(l.accepted) >= maxLinks {
		return false
	}
	l.accepted <- k
	l.links[k] = true
	l.serving.Add(1)
	return true
}

func (l *Listener) drop(k *link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.links, k)
	l.serving.Done()
}

// Accept returns the next new link, or nil.
func (l *Listener) Accept() Link {
	select {
	case k := <-l.accepted:
		return k
	default:
		return nil
	}
}

// Close ends all links, and waits for them to deliver their last words.
func (l *Listener) Close() {
	l.mu.Lock()
	l.closed = true
	for k := range l.links {
		k.Close()
	}
	l.mu.Unlock()
	l.serving.Wait()
}

type link struct {
	machine       string
	inbox, outbox chan []byte
	closing       context.Context
	close         context.CancelFunc
}

func (k *link) serve(ws *socket.Socket) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// A phone that has stopped reading must not keep its socket.
	context.AfterFunc(k.closing, func() { time.AfterFunc(lastWords, cancel) })
	var writing sync.WaitGroup
	writing.Go(func() { k.write(ctx, ws) })
	k.read(ctx, ws)
	k.Close()
	writing.Wait()
}

func (k *link) read(ctx context.Context, ws *socket.Socket) {
	defer close(k.inbox)
	ws.Limit(maxMessage)
	for {
		frame, err := ws.Read(ctx)
		if err != nil {
			return
		}
		select {
		case k.inbox <- frame.Data:
		case <-k.closing.Done():
		}
	}
}

func (k *link) write(ctx context.Context, ws *socket.Socket) {
	for {
		var message []byte
		select {
		case message = <-k.outbox:
		case <-k.closing.Done():
			if len(k.outbox) == 0 {
				ws.Close(socket.Goodbye)
				return
			}
			continue
		}
		_ = ws.Write(ctx, socket.Frame{Text: true, Data: message}) // the read fails too
	}
}

func (k *link) Machine() string { return k.machine }
func (k *link) Close()          { k.close() }

func (k *link) Receive() ([]byte, bool) {
	select {
	case message, open := <-k.inbox:
		return message, open
	default:
		return nil, true
	}
}

// Send has one caller, so the outbox that it has emptied has room.
func (k *link) Send(message []byte) {
	select {
	case <-k.outbox:
	default:
	}
	k.outbox <- message
}
