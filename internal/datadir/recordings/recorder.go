package recordings

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/session/replay"
)

// maxUnwritten is ten minutes of records: what a stalled disk may fall behind.
const maxUnwritten = 600

var errSlowDisk = errors.New("the disk has not kept up for ten minutes")

// Recorder is a replay.Writer whose disk work happens on a goroutine of its own.
type Recorder struct {
	*replay.Writer
	Path string

	queue chan []byte
	// unwritten counts what is queued or being written.
	unwritten atomic.Int32
	done      chan struct{}
	warn      func(error)
}

// Record starts a recording, and never blocks. If the disk fails, warn hears of it once, from
// any goroutine, and the file keeps what was written.
func Record(path string, header replay.Header, warn func(error)) *Recorder {
	var once sync.Once
	r := &Recorder{Path: path, queue: make(chan []byte, maxUnwritten), done: make(chan struct{})}
	r.warn = func(cause error) {
		once.Do(func() { warn(fmt.Errorf("This run is no longer being recorded: %w. Play goes on.", cause)) })
	}
	go r.writeAll()
	r.Writer = replay.NewWriter(queueWriter{r}, header)
	return r
}

type queueWriter struct{ *Recorder }

func (q queueWriter) Write(p []byte) (int, error) {
	q.unwritten.Add(1)
	select {
	case q.queue <- bytes.Clone(p):
		return len(p), nil
	default:
		q.unwritten.Add(-1)
		q.warn(errSlowDisk)
		return 0, errSlowDisk
	}
}

func (r *Recorder) writeAll() {
	defer close(r.done)
	var f *os.File
	err := os.MkdirAll(filepath.Dir(r.Path), 0o700)
	if err == nil {
		f, err = os.Create(r.Path)
	}
	for data := range r.queue {
		if err == nil {
			_, err = f.Write(data)
		}
		if err != nil {
			r.warn(err)
		}
		r.unwritten.Add(-1)
	}
	if f != nil {
		if err := f.Close(); err != nil {
			r.warn(err)
		}
	}
}

// Finish ends the recording. Wait says when it is on disk.
func (r *Recorder) Finish() error {
	defer close(r.queue)
	return r.Writer.Finish()
}

// Sync waits, on any goroutine, until what was flushed is in the file.
func (r *Recorder) Sync() {
	for r.unwritten.Load() > 0 {
		time.Sleep(time.Millisecond)
	}
}

// Wait returns once a finished recording is closed.
func (r *Recorder) Wait() { <-r.done }
