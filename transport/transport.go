// Package transport carries messages between devices. Nothing in its interfaces blocks, so one
// goroutine can drive a room over any mix of them, and a test can do so in virtual time.
package transport

import (
	"errors"
	"fmt"
	"time"

	"darkcosmos/session"
)

const (
	// MaxMessage bounds one message, in bytes.
	MaxMessage = 64 << 10
	// DialTimeout keeps "no answer" within 5 s, with time to spare for finding the address.
	DialTimeout = 4 * time.Second
	// Linger is how long a closed connection keeps trying to deliver its last words.
	Linger = 2 * time.Second
)

// Why a connection ends.
var (
	ErrClosed   = errors.New("the other side closed the connection")
	ErrNoAnswer = errors.New("there was no answer")
	ErrImpostor = errors.New("it showed another certificate than the one expected")
	ErrBacklog  = errors.New("the other side has stopped reading")
	ErrTooLarge = fmt.Errorf("a message was larger than the limit of %d KiB", MaxMessage>>10)
)

// Fingerprint is the SHA-256 of the key in a device's certificate.
type Fingerprint = [32]byte

// Remote describes the other end of a connection.
type Remote struct {
	// Machine is its network address without a port.
	Machine string
	// Address is where it can be dialled, or empty if it cannot.
	Address string
	// Fingerprint is that of the key which it has proved, or zero if it has proved none.
	Fingerprint Fingerprint
	// Relayed marks a connection through a third party. It is known before the connection is established.
	Relayed bool
}

// RelayError ends a relayed connection. Its text is whole sentences for the player.
type RelayError interface {
	error
	// Final reports whether dialling the same address again is of no use.
	Final() bool
	// HostGone reports whether the relay itself has answered, and lacks the host.
	HostGone() bool
}

// Conn is one connection. It belongs to one goroutine.
type Conn interface {
	// Remote is false until the connection is established. Send only after that.
	Remote() (Remote, bool)
	// Send queues a message, which must not be changed afterwards. If the other side lets
	// too much pile up, the connection ends with ErrBacklog.
	Send(lane session.Lane, msg []byte)
	// Flush sends what was queued, in one packet if it fits.
	Flush()
	// Poll returns the next message, or nil. Once there will be no more it says why.
	Poll() ([]byte, error)
	// Close ends the connection after delivering what went reliably, for up to Linger.
	Close()
	// Abort ends a connection on which nothing gets through.
	Abort()
}

// Listener hands over the connections that others have made.
type Listener interface {
	// Accept returns the next established connection, or nil.
	Accept() Conn
}

// Endpoint is a device's one address. It both dials and listens, so that a client can become the host.
type Endpoint interface {
	Listener
	// Dial starts to connect. Unless expect is zero, only that certificate is accepted.
	Dial(address string, expect Fingerprint) Conn
}
