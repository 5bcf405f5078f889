package recordings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"darkcosmos/internal/queue"
	"darkcosmos/session/replay"
)

// patience bounds the wait for a file that takes nothing, such as a pipe that nobody reads.
const patience = 5 * time.Second

var errSlowDisk = errors.New("the disk has not kept up")

// Recorder is a replay.Writer whose disk work happens on a queue of its own.
type Recorder struct {
	*replay.Writer
	Path string

	writes   *queue.Queue
	warn     func(error)
	finished chan struct{}
	// Only the queue touches these.
	file *os.File
	err  error
}

// Record starts a recording, and never blocks. If the disk fails, warn hears of it once, from
// any goroutine, and the file keeps what was written.
func Record(path string, header replay.Header, warn func(error)) *Recorder {
	var once sync.Once
	r := &Recorder{Path: path, writes: queue.New(), finished: make(chan struct{})}
	r.warn = func(cause error) {
		once.Do(func() { warn(fmt.Errorf("This run is no longer being recorded: %w. Play goes on.", cause)) })
	}
	r.writes.Add(func() {
		r.err = os.MkdirAll(filepath.Dir(path), 0o700)
		if r.err == nil {
			r.file, r.err = os.Create(path)
		}
	})
	r.Writer = replay.NewWriter(queueWriter{r}, header)
	return r
}

type queueWriter struct{ *Recorder }

func (w queueWriter) Write(p []byte) (int, error) {
	data := bytes.Clone(p)
	queued := w.writes.Add(func() {
		if w.err == nil {
			_, w.err = w.file.Write(data)
		}
		if w.err != nil {
			w.warn(w.err)
		}
	})
	if !queued {
		w.warn(errSlowDisk)
		return 0, errSlowDisk
	}
	return len(p), nil
}

// Finish ends the recording. Wait says when it is on disk.
func (r *Recorder) Finish() error {
	defer close(r.finished)
	defer r.writes.Close()
	err := r.Writer.Finish()
	r.writes.Keep("", func() {
		if err := r.file.Close(); err != nil && r.err == nil {
			r.warn(err)
		}
	})
	return err
}

// Sync waits, on any goroutine, until what was flushed is in the file.
func (r *Recorder) Sync() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	r.writes.Sync(ctx.Done())
}

// Wait returns once a finished recording is closed.
func (r *Recorder) Wait() {
	<-r.finished
	if !r.writes.CloseWithin(patience) {
		r.warn(errSlowDisk)
	}
}
