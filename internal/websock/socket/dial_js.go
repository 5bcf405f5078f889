package socket

import (
	"context"
	"errors"
	"io"
	"syscall/js"
)

// Socket is the browser's WebSocket. The library's wrapper drops the frames that came just before
// a close, which are the ones that say why.
type Socket struct {
	ws      js.Value
	handler js.Func
	opened  chan struct{}
	frames  chan Frame // closed after the last
	ended   bool
}

// uint8Array is looked up once, since each name that Go hands to JavaScript is decoded anew.
var uint8Array = js.Global().Get("Uint8Array")

// aborted is any close code but that of a goodbye.
const aborted = 4999

// maxQueued is the frames that may wait for Read: some seconds of them.
const maxQueued = 512

// Dial returns an open socket.
func Dial(ctx context.Context, url string, protocols []string) (_ *Socket, err error) {
	// The constructor throws at an address that the page may not use.
	defer func() {
		if thrown, ok := recover().(js.Error); ok {
			err = thrown
		}
	}()
	offered := js.Global().Get("Array").New()
	for _, p := range protocols {
		offered.Call("push", p)
	}
	s := &Socket{opened: make(chan struct{}), frames: make(chan Frame, maxQueued)}
	s.ws = js.Global().Get("WebSocket").New(url, offered)
	s.ws.Set("binaryType", "arraybuffer")
	s.handler = js.FuncOf(func(_ js.Value, args []js.Value) any {
		s.handle(args[0])
		return nil
	})
	s.listen(s.handler.Value)
	select {
	case <-s.opened:
		if s.ended && len(s.frames) == 0 {
			return nil, errors.New("the browser could not connect")
		}
		return s, nil
	case <-ctx.Done():
		s.Abort()
		return nil, ctx.Err()
	}
}

func (s *Socket) listen(handler js.Value) {
	for _, name := range []string{"onopen", "onmessage", "onclose"} {
		s.ws.Set(name, handler)
	}
}

// handle runs on the page's event loop, and must not block.
func (s *Socket) handle(event js.Value) {
	switch data := event.Get("data"); {
	case len(s.frames) == cap(s.frames):
		s.Abort()
	case data.Type() == js.TypeObject:
		bytes := uint8Array.New(data)
		f := Frame{Data: make([]byte, bytes.Length())}
		js.CopyBytesToGo(f.Data, bytes)
		s.frames <- f
	case data.Type() == js.TypeString:
		s.frames <- Frame{Text: true, Data: []byte(data.String())}
	case event.Get("type").String() == "close":
		s.Abort()
	}
	select {
	case <-s.opened:
	default:
		close(s.opened)
	}
}

// Limit does nothing: a browser has a frame in memory before a page hears of it.
func (s *Socket) Limit(int) {}

// Read returns the next frame.
func (s *Socket) Read(ctx context.Context) (Frame, error) {
	select {
	case f, ok := <-s.frames:
		if !ok {
			return f, io.EOF
		}
		return f, nil
	case <-ctx.Done():
		return Frame{}, ctx.Err()
	}
}

// Write sends a frame.
func (s *Socket) Write(_ context.Context, f Frame) error {
	const open = 1
	switch {
	case s.ws.Get("readyState").Int() != open:
		return io.ErrClosedPipe
	case f.Text:
		s.ws.Call("send", string(f.Data))
	default:
		data := uint8Array.New(len(f.Data))
		js.CopyBytesToJS(data, f.Data)
		s.ws.Call("send", data)
	}
	return nil
}

// Close leaves it to the browser to deliver what was written.
func (s *Socket) Close(code int) { s.ws.Call("close", code) }

// Abort frees the socket.
func (s *Socket) Abort() {
	if !s.ended {
		s.ended = true
		s.listen(js.Null())
		s.handler.Release()
		s.ws.Call("close", aborted)
		close(s.frames)
	}
}
