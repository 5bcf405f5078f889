package netif

import "syscall"

const errPortTaken = syscall.EADDRINUSE

func share(uintptr) error { return nil }
