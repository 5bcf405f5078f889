//go:build !js

package transport

import "sync"

// writers hands flushed connections to the library. One goroutine usually serves all of a beat's, which costs far less
// than waking one for each. A congested connection blocks its writer, so another is always on its way while any wait.
type writers struct {
	mu       sync.Mutex
	due      []func()
	summoned bool
}

func (w *writers) add(write func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.due = append(w.due, write)
	w.summon()
}

func (w *writers) summon() {
	if len(w.due) > 0 && !w.summoned {
		w.summoned = true
		go w.work()
	}
}

func (w *writers) work() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.summoned = false; len(w.due) > 0; w.mu.Lock() {
		write := w.due[0]
		w.due[0], w.due = nil, w.due[1:]
		w.summon()
		w.mu.Unlock()
		write()
	}
}
