//go:build unix

package server

import (
	"os/signal"
	"syscall"
)

// outliveReaders keeps a closed stdout or stderr from killing the server with its runs unsaved.
func outliveReaders() { signal.Ignore(syscall.SIGPIPE) }
