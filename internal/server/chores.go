package server

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// maxChores is minutes of a busy server's lines. Past it a stuck reader loses the newest.
const maxChores = 8192

// chores writes logs and events in order and at once, but off the tick: a full pipe or a paused
// terminal must not stop play.
type chores struct {
	queue chan func()
	lost  atomic.Int64
}

func newChores() *chores {
	c := &chores{queue: make(chan func(), maxChores)}
	go func() {
		for chore := range c.queue {
			if chore == nil {
				return
			}
			chore()
		}
	}()
	return c
}

// later never blocks.
func (c *chores) later(chore func()) {
	select {
	case c.queue <- chore:
	default:
		c.lost.Add(1)
	}
}

// close waits for what is queued, though not for long if the reader is stuck.
func (c *chores) close() {
	drained := make(chan struct{})
	go func() {
		c.queue <- func() { close(drained) }
		c.queue <- nil
	}()
	select {
	case <-drained:
	case <-time.After(2 * time.Second):
	}
}

func (c *chores) writer(out io.Writer) io.Writer { return choreWriter{c, out} }

type choreWriter struct {
	*chores
	out io.Writer
}

func (w choreWriter) Write(p []byte) (int, error) {
	line := bytes.Clone(p)
	w.later(func() {
		if lost := w.lost.Swap(0); lost > 0 {
			line = fmt.Appendf(line, "level=WARN msg=\"lines were lost because nothing read them\" lines=%d\n", lost)
		}
		_, _ = w.out.Write(line) // a reader that has gone must not end the server
	})
	return len(p), nil
}
