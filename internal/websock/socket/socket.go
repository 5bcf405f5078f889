// Package socket is one WebSocket, with the same calls in a program and in a page.
package socket

import "fmt"

// Frame is one WebSocket message.
type Frame struct {
	Text bool
	Data []byte
}

// Goodbye is the close code of a side that has said all.
const Goodbye = 1000

// StatusError is the HTTP status with which a server declined the socket. A page is never told it.
type StatusError int

func (e StatusError) Error() string {
	return fmt.Sprintf("a web server there answers with status %d", int(e))
}
