package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"
)

const (
	// maxQueued is the depth past which chat, results and orders are dropped. Gold and saved rooms
	// never are: each has one place in the queue, which holds its newest value.
	maxQueued = 10_000
	// stepTimeout is how long one statement may take before the batch is tried afresh.
	stepTimeout = 5 * time.Second
	retryAfter  = 500 * time.Millisecond
)

// write is one change. Doing it twice must be harmless, since the answer to a commit can be lost.
type write struct {
	// key, unless empty, lets a later write take this one's place in the queue.
	key string
	do  func(ctx context.Context, q querier) error
	// done, if set, is called after the commit.
	done func()
	// vital marks gold and saved runs, whose loss Close reports.
	vital bool
}

// Writer makes a server's changes in order, on one goroutine, and tries them until they are stored.
// Each transaction takes all that is queued, so the database only ever holds one moment's state.
type Writer struct {
	store  *Store
	server string
	log    *slog.Logger
	wake   chan struct{}
	stop   context.CancelFunc
	ended  chan struct{}
	// lost has the keys of the vital writes that met damage, until a later one is stored. It is run's until that ends.
	lost map[string]bool

	mu       sync.Mutex
	queue    []*write
	keyed    map[string]*write
	writing  int // taken from the queue, and not committed yet
	failure  error
	dropped  int
	lastLine int64
}

// NewWriter starts the writer of the server with that id. It migrates the database first.
func NewWriter(s *Store, server string, log *slog.Logger) *Writer {
	ctx, stop := context.WithCancel(context.Background())
	w := &Writer{store: s, server: server, log: log, wake: make(chan struct{}, 1), stop: stop, ended: make(chan struct{}), keyed: map[string]*write{}}
	w.lost = map[string]bool{}
	go w.run(ctx)
	return w
}

// add returns false if the write was dropped.
func (w *Writer) add(next write) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch old := w.keyed[next.key]; {
	case old != nil:
		*old = next
		return true
	case next.key != "":
		w.keyed[next.key] = &next
	case len(w.queue)+w.writing >= maxQueued:
		w.dropped++
		return false
	}
	w.queue = append(w.queue, &next)
	select {
	case w.wake <- struct{}{}:
	default:
	}
	return true
}

// WriterState is how a Writer is doing.
type WriterState struct {
	// Depth counts the writes that are not stored yet, and Dropped those that never will be.
	Depth, Dropped int
	// Failure is why the latest try failed, or nil.
	Failure error
}

// State never waits for the database.
func (w *Writer) State() WriterState {
	w.mu.Lock()
	defer w.mu.Unlock()
	return WriterState{len(w.queue) + w.writing, w.dropped, w.failure}
}

// Close waits until all is stored, or the context ends.
func (w *Writer) Close(ctx context.Context) error {
	for w.State().Depth > 0 && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
	w.stop()
	<-w.ended
	if state := w.State(); state.Depth > 0 {
		return fmt.Errorf("%d writes did not reach the database %s: %w.", state.Depth, w.store, cmp.Or(state.Failure, ctx.Err()))
	}
	if len(w.lost) > 0 {
		return fmt.Errorf("The database %s is damaged, and lost %d writes of gold or saved runs. Name a backup as --db.",
			w.store, len(w.lost))
	}
	return nil
}

func (w *Writer) run(ctx context.Context) {
	defer close(w.ended)
	var batch []*write
	for migrated := false; ctx.Err() == nil; {
		if batch = w.take(batch); len(batch) == 0 {
			select {
			case <-w.wake:
			case <-ctx.Done():
			}
			continue
		}
		culprit, err := w.commit(ctx, batch, &migrated)
		switch {
		case err == nil:
			for _, stored := range batch {
				delete(w.lost, stored.key)
				if stored.done != nil {
					stored.done()
				}
			}
			batch = nil
			w.report(batch, nil)
		case culprit >= 0 && (refused(err) || damaged(err)):
			w.log.Error("the database refuses a write, which is dropped", "error", err)
			if batch[culprit].vital && damaged(err) {
				w.lost[batch[culprit].key] = true
			}
			batch = slices.Delete(batch, culprit, culprit+1)
			w.mu.Lock()
			w.dropped++
			w.mu.Unlock()
		case ctx.Err() == nil:
			w.report(batch, err)
			select {
			case <-time.After(retryAfter):
			case <-ctx.Done():
			}
		}
	}
}

// take adds the queue to a batch that has failed, or to none.
func (w *Writer) take(batch []*write) []*write {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, old := range batch {
		if newer := w.keyed[old.key]; newer != nil {
			batch[i] = newer
			delete(w.keyed, old.key)
		}
	}
	for _, next := range w.queue {
		if next.key == "" || w.keyed[next.key] != nil {
			batch = append(batch, next)
		}
	}
	clear(w.keyed)
	w.queue, w.writing = nil, len(batch)
	return batch
}

// commit also returns the index of the write that failed, or -1.
func (w *Writer) commit(ctx context.Context, batch []*write, migrated *bool) (culprit int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stepTimeout, func() { cancel(fmt.Errorf("it has not answered for %v", stepTimeout)) })
	defer watchdog.Stop()
	if culprit = -1; !*migrated {
		err = w.store.Migrate(ctx)
		*migrated = err == nil
	}
	if err == nil {
		err = w.store.transact(ctx, nil, func(tx *sql.Tx) error {
			for i, next := range batch {
				if err := next.do(ctx, tx); err != nil {
					culprit = i
					return err
				}
				watchdog.Reset(stepTimeout)
			}
			return nil
		})
	}
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return culprit, err
}

// report logs only the start and the end of an outage.
func (w *Writer) report(batch []*write, err error) {
	w.mu.Lock()
	before := w.failure
	w.failure, w.writing = err, len(batch)
	w.mu.Unlock()
	switch {
	case err != nil && before == nil:
		w.log.Warn("the database takes no writes; play goes on and they are retried", "database", w.store.String(), "error", err)
	case err == nil && before != nil:
		w.log.Info("the database takes writes again", "database", w.store.String())
	}
}
