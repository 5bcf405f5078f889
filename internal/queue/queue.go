// Package queue takes writes off the tick: a full pipe, a paused terminal or a slow disk must not stop play.
package queue

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	// maxJobs is minutes of a busy server's lines, or hours of one device's. Past it the newest are lost.
	maxJobs = 8192
	// ReaderPatience is how long a program that is ending waits for whoever reads its output.
	ReaderPatience = 2 * time.Second
)

// Queue does jobs in order, on a goroutine of its own.
type Queue struct {
	jobs chan func() // nil is the last
	done chan struct{}
	lost atomic.Int64
}

// New starts a queue. Close ends it.
func New() *Queue {
	q := &Queue{jobs: make(chan func(), maxJobs), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for job := <-q.jobs; job != nil; job = <-q.jobs {
			job()
		}
	}()
	return q
}

// Add never blocks. It returns false if the job is lost, because too many wait.
func (q *Queue) Add(job func()) bool {
	select {
	case q.jobs <- job:
		return true
	default:
		q.lost.Add(1)
		return false
	}
}

// Len counts the jobs that wait.
func (q *Queue) Len() int { return len(q.jobs) }

// Sync waits for the jobs that were added before it.
func (q *Queue) Sync() {
	reached := make(chan struct{})
	select {
	case q.jobs <- func() { close(reached) }:
	case <-q.done:
	}
	select {
	case <-reached:
	case <-q.done:
	}
}

// Close ends the queue after the jobs that wait, and returns at once. Done follows.
func (q *Queue) Close() { go func() { q.jobs <- nil }() }

// Done is closed after the last job.
func (q *Queue) Done() <-chan struct{} { return q.done }

// CloseWithin is Close, and waits for Done unless a job is stuck.
func (q *Queue) CloseWithin(patience time.Duration) {
	q.Close()
	select {
	case <-q.done:
	case <-time.After(patience):
	}
}

// Log returns a writer of log lines that goes through the queue.
func (q *Queue) Log(out io.Writer) io.Writer { return logWriter{q, out} }

type logWriter struct {
	*Queue
	out io.Writer
}

func (w logWriter) Write(p []byte) (int, error) {
	line := bytes.Clone(p)
	w.Add(func() {
		if lost := w.lost.Swap(0); lost > 0 {
			line = fmt.Appendf(line, "level=WARN msg=\"lines were lost because nothing read them\" lines=%d\n", lost)
		}
		_, _ = w.out.Write(line) // a reader that has gone must not end the program
	})
	return len(p), nil
}
