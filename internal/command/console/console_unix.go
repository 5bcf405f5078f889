//go:build unix

package console

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// lookEvery is how soon a program that prints nothing finds that its reader has gone.
const lookEvery = 250 * time.Millisecond

func notifyHangUps(hangUps chan<- os.Signal) {
	// Asking for the signal would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(hangUps, syscall.SIGHUP)
	}
	// A write to a closed pipe then fails, where it would kill the program with nothing saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

func isClosed(err error) bool { return errors.Is(err, syscall.EPIPE) }

// awaitClosedStdout returns false if the context ends first, or stdout is no pipe.
func awaitClosedStdout(ctx context.Context) bool {
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return false
	}
	for ticker := time.NewTicker(lookEvery); ; {
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		fds := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}
		if _, err := unix.Poll(fds, 0); err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			return true
		}
	}
}
