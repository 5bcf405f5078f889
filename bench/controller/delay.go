//go:build linux

package main

import (
	"net"
	"time"
)

// delayed listens on loopback, and passes each connection on to an address with that delay each way.
func delayed(address string, delay time.Duration) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", address)
			if err != nil {
				_ = near.Close()
				continue
			}
			go carry(near, far, delay)
			go carry(far, near, delay)
		}
	}()
	return listener, nil
}

func carry(from, to net.Conn, delay time.Duration) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	underWay := make(chan chunk, 1024)
	defer close(underWay)
	go func() {
		for c := range underWay {
			time.Sleep(time.Until(c.due))
			_, _ = to.Write(c.data) // the other direction's read fails too
		}
		_ = to.Close()
	}()
	for {
		data := make([]byte, 4096)
		n, err := from.Read(data)
		if err != nil {
			return
		}
		underWay <- chunk{data[:n], time.Now().Add(delay)}
	}
}
