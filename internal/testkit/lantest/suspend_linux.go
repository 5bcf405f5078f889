package lantest

import (
	"errors"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// KillSockets does to this process's UDP sockets what iOS does to a suspended app's: every read then fails with
// ENOTCONN, and every write with EPIPE. It returns how many there were. Call it only in a process of its own.
func KillSockets() (int, error) {
	files, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return 0, err
	}
	var sockets, originals []int
	for _, file := range files {
		fd, _ := strconv.Atoi(file.Name())
		if protocol, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_PROTOCOL); err == nil && protocol == unix.IPPROTO_UDP {
			sockets = append(sockets, fd)
		}
	}
	// A TCP socket that was never connected fails in just those ways.
	dead, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	for _, fd := range sockets {
		// One that was open only for a moment may have gone.
		if original, gone := unix.Dup(fd); gone == nil {
			err = errors.Join(err, unix.Dup3(dead, fd, unix.O_CLOEXEC))
			originals = append(originals, original)
		}
	}
	for _, original := range originals {
		_ = unix.Shutdown(original, unix.SHUT_RD) // it fails, but wakes the reader
	}
	time.Sleep(200 * time.Millisecond)
	for _, fd := range append(originals, dead) {
		err = errors.Join(err, unix.Close(fd))
	}
	return len(originals), err
}
