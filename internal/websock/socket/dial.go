//go:build !js

package socket

import (
	"context"
	"errors"
	"net/http"

	"github.com/coder/websocket"
)

// Socket takes one reader and one writer at a time.
type Socket struct{ conn *websocket.Conn }

// client follows no redirect, which could lead off loopback or out of TLS.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Dial returns an open socket.
func Dial(ctx context.Context, url string, protocols []string) (*Socket, error) {
	options := &websocket.DialOptions{HTTPClient: client, Subprotocols: protocols}
	conn, response, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // the library owns it
	switch {
	case err == nil:
		return &Socket{conn}, nil
	case response != nil:
		return nil, StatusError(response.StatusCode)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return nil, err
}

// Accept upgrades a request whose Origin the caller has checked. If it fails it has answered.
func Accept(w http.ResponseWriter, r *http.Request) (*Socket, error) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	return &Socket{conn}, nil
}

// Limit makes a frame of more bytes end the socket.
func (s *Socket) Limit(bytes int) { s.conn.SetReadLimit(int64(bytes)) }

// Read returns the next frame.
func (s *Socket) Read(ctx context.Context) (Frame, error) {
	kind, data, err := s.conn.Read(ctx)
	return Frame{Text: kind == websocket.MessageText, Data: data}, err
}

// Write sends a frame.
func (s *Socket) Write(ctx context.Context, f Frame) error {
	if f.Text {
		return s.conn.Write(ctx, websocket.MessageText, f.Data)
	}
	return s.conn.Write(ctx, websocket.MessageBinary, f.Data)
}

// Close returns once the other side has answered it, or a read's context has ended.
func (s *Socket) Close(code int) { _ = s.conn.Close(websocket.StatusCode(code), "") }

// Abort frees the socket.
func (s *Socket) Abort() { _ = s.conn.CloseNow() }
