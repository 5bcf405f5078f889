package netif

import "golang.org/x/sys/windows"

const errPortTaken = windows.WSAEADDRINUSE

func share(fd uintptr) error {
	return windows.SetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_REUSEADDR, 1)
}
