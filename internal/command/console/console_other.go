//go:build !unix

package console

import (
	"context"
	"errors"
	"os"
	"runtime"
	"syscall"
)

// notifyHangUps has nothing to do: Windows reports a closed terminal as SIGTERM.
func notifyHangUps(chan<- os.Signal) {}

func isClosed(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	return runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// awaitClosedStdout leaves it to the next write.
func awaitClosedStdout(context.Context) bool { return false }
