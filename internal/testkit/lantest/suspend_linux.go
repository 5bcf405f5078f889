package lantest

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// KillSockets does to this process's UDP sockets what iOS does to a suspended app's: every read then fails with
// ENOTCONN, and every write with EPIPE. It returns how many there were. Call it only where Isolated returned true.
func KillSockets(t testing.TB) int {
	files, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	var sockets, originals []int
	for _, file := range files {
		fd, _ := strconv.Atoi(file.Name())
		if protocol, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_PROTOCOL); err == nil && protocol == unix.IPPROTO_UDP {
			sockets = append(sockets, fd)
		}
	}
	// A TCP socket that was never connected fails in just those ways.
	dead, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	for _, fd := range sockets {
		// One that was open only for a moment may have gone.
		if original, err := unix.Dup(fd); err == nil {
			require.NoError(t, unix.Dup3(dead, fd, unix.O_CLOEXEC))
			originals = append(originals, original)
		}
	}
	for _, original := range originals {
		_ = unix.Shutdown(original, unix.SHUT_RD) // it fails, but wakes the reader
	}
	time.Sleep(200 * time.Millisecond)
	for _, fd := range append(originals, dead) {
		require.NoError(t, unix.Close(fd))
	}
	return len(originals)
}
