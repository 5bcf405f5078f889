//go:build unix

package netif

import (
	"errors"

	"golang.org/x/sys/unix"
)

const errPortTaken = unix.EADDRINUSE

func share(fd uintptr) error {
	return errors.Join(
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
}
