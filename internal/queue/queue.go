// Package queue takes writes off the tick: a full pipe, a paused terminal or a slow disk must not stop play.
package queue

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxJobs is minutes of a busy server's lines, or hours of one device's. Past it Add loses the newest.
	maxJobs = 8192
	// ReaderPatience is how long a program that is ending waits for whoever reads its output.
	ReaderPatience = 2 * time.Second
)

type job struct {
	key string
	do  func()
}

// Queue does jobs in order, on a goroutine of its own.
type Queue struct {
	done chan struct{}
	lost atomic.Int64

	mu      sync.Mutex
	changed sync.Cond
	jobs    []job
	closed  bool
}

// New starts a queue. Close ends it.
func New() *Queue {
	q := &Queue{done: make(chan struct{})}
	q.changed.L = &q.mu
	go func() {
		defer close(q.done)
		for do := q.next(); do != nil; do = q.next() {
			do()
		}
	}()
	return q
}

// next waits for a job, and returns nil after the last.
func (q *Queue) next() func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.jobs) == 0 {
		if q.closed {
			return nil
		}
		q.changed.Wait()
	}
	do := q.jobs[0].do
	q.jobs[0] = job{}
	q.jobs = q.jobs[1:]
	return do
}

// Add never blocks. It returns false if the job is lost, because too many wait.
func (q *Queue) Add(do func()) bool {
	if q.Len() >= maxJobs {
		q.lost.Add(1)
		return false
	}
	q.Keep("", do)
	return true
}

// Keep is Add for a job that must not be lost, however many wait. It withdraws a waiting job of
// the same key, which keeps the queue bounded. A job that comes rarely needs no key.
func (q *Queue) Keep(key string, do func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return
	}
	if key != "" {
		q.jobs = slices.DeleteFunc(q.jobs, func(j job) bool { return j.key == key })
	}
	q.jobs = append(q.jobs, job{key, do})
	q.changed.Signal()
}

// Len counts the jobs that wait.
func (q *Queue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.jobs)
}

// Sync waits for the jobs that were added before it, or until giveUp is closed.
func (q *Queue) Sync(giveUp <-chan struct{}) {
	reached := make(chan struct{})
	q.Keep("", func() { close(reached) })
	select {
	case <-reached:
	case <-q.done:
	case <-giveUp:
	}
}

// Close ends the queue after the jobs that wait, and returns at once. Done follows. Later jobs are ignored.
func (q *Queue) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
}

// Done is closed after the last job.
func (q *Queue) Done() <-chan struct{} { return q.done }

// CloseWithin is Close, and waits for Done unless a job is stuck. It reports whether all were done.
func (q *Queue) CloseWithin(patience time.Duration) bool {
	q.Close()
	select {
	case <-q.done:
		return true
	case <-time.After(patience):
		return false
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
