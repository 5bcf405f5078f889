//go:build !js

package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/coder/websocket"
)

type socket struct{ conn *websocket.Conn }

// client follows no redirect, which could lead off loopback or out of TLS.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func dial(ctx context.Context, url string, protocols []string) (*socket, error) {
	conn, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: client, Subprotocols: protocols}) //nolint:bodyclose // the library owns it
	switch {
	case err == nil:
		conn.SetReadLimit(maxFrame + 4) // with the sender's id
		return &socket{conn}, nil
	case response != nil:
		return nil, fmt.Errorf("a web server there answers with status %d, not as a relay", response.StatusCode)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return nil, err
}

func (s *socket) read(ctx context.Context) (Frame, error) {
	kind, data, err := s.conn.Read(ctx)
	return Frame{Text: kind == websocket.MessageText, Data: data}, err
}

func (s *socket) write(ctx context.Context, f Frame) error {
	if f.Text {
		return s.conn.Write(ctx, websocket.MessageText, f.Data)
	}
	return s.conn.Write(ctx, websocket.MessageBinary, f.Data)
}

// close returns once the relay has answered it, or a read's context has ended.
func (s *socket) close(code int) { _ = s.conn.Close(websocket.StatusCode(code), "") }

func (s *socket) abort() { _ = s.conn.CloseNow() }
