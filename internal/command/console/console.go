// Package console is how a program meets whoever started it: the ways to ask it to end, and an
// output whose reader cannot hold it up.
package console

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"darkcosmos/internal/queue"
)

// idleGrace is how long a program with nothing to save gets to end by itself, once it is asked to.
const idleGrace = 2 * time.Second

var errOutputClosed = errors.New("the output was closed")

// Console stands for the process's signals, stdout and stderr. A program opens one, and closes it last.
type Console struct {
	// Stdout waits for its reader, so that a pager gets every line, but only until Play or the end of
	// Context. Stderr never waits. Neither fails.
	Stdout, Stderr io.Writer
	// Context ends on SIGINT, SIGTERM, SIGHUP and when stdout is closed.
	Context context.Context

	end      context.CancelCauseFunc
	out, log *queue.Queue
	playing  atomic.Bool
	lost     atomic.Int64 // writes to Stdout
}

// Open takes over the signals and the standard logger.
func Open() *Console {
	c := &Console{out: queue.New(), log: queue.New()}
	c.Context, c.end = context.WithCancelCause(context.Background())
	c.Stdout, c.Stderr = stdout{c}, c.log.Log(os.Stderr)
	log.SetOutput(c.Stderr)

	requests, hangUps := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(requests, os.Interrupt, syscall.SIGTERM)
	notifyHangUps(hangUps)
	go func() {
		for {
			// A closing terminal may hang up twice, so only a second request ends the program at once.
			select {
			case sig := <-hangUps:
				c.end(fmt.Errorf("%v signal received", sig))
			case sig := <-requests:
				signal.Stop(requests)
				c.end(fmt.Errorf("%v signal received", sig))
			}
		}
	}()
	return c
}

// Play says that the program now has others' time and a player's run at stake. From here on a
// slow reader loses lines, and Run waits for the program however long it takes to save.
func (c *Console) Play() {
	if !c.playing.Swap(true) {
		go func() {
			if awaitClosedStdout(c.Context) {
				c.end(errOutputClosed)
			}
		}()
	}
}

// Run returns what work does. Before Play it gives up on work that does not heed the end of
// Context, such as a read from a pipe that nobody writes to.
func (c *Console) Run(work func(context.Context) error) error {
	result := make(chan error, 1)
	go func() { result <- work(c.Context) }()
	select {
	case err := <-result:
		return err
	case <-c.Context.Done():
	}
	select {
	case err := <-result:
		return err
	case <-time.After(idleGrace):
	}
	if c.playing.Load() {
		return <-result
	}
	return ErrInterrupted
}

// ErrInterrupted is Run's answer for work that it gave up on.
var ErrInterrupted = errors.New("Interrupted before the command was done.")

// Close gives the readers a moment to take what is left.
func (c *Console) Close() {
	if !c.out.CloseWithin(queue.ReaderPatience) || c.lost.Load() > 0 {
		_, _ = fmt.Fprintln(c.Stderr, "Some lines of the output were lost, because nothing read them.")
	}
	c.log.CloseWithin(queue.ReaderPatience)
}

type stdout struct{ *Console }

func (c stdout) Write(p []byte) (int, error) {
	line := bytes.Clone(p)
	queued := c.out.Add(func() {
		if _, err := os.Stdout.Write(line); isClosed(err) {
			c.end(errOutputClosed)
		}
	})
	if !queued {
		c.lost.Add(1)
	}
	if !c.playing.Load() {
		c.out.Sync(c.Context.Done())
	}
	return len(p), nil
}
