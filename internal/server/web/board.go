// Package web shows a server to browsers and monitors. It reads only what the server has
// published, so no request can touch a room or delay a tick.
package web

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
)

// Frame is a server at one moment.
type Frame struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	// Link opens the browser app, unless it is empty.
	Link       string           `json:"link"`
	Players    int              `json:"players"`
	KeptSeats  int              `json:"kept_seats"`
	MaxPlayers int              `json:"max_players"`
	SignIn     bool             `json:"sign_in"`
	Rooms      []rooms.Snapshot `json:"rooms"`
	// Leading is the ID of the room that the page shows large, unless none runs. Publish sets it.
	Leading      string        `json:"leading,omitempty"`
	BestCrews    []Crew        `json:"best_crews"`
	Announcement *Announcement `json:"announcement,omitempty"`

	Writes       store.WriterState `json:"-"`
	RoomFailures int               `json:"-"`
}

// published is a Frame that is encoded once, by the first watcher that wants it.
type published struct {
	Frame
	at                time.Time
	event, briefEvent func() []byte
	// stale is closed when a newer one is there.
	stale chan struct{}
}

// Board holds the latest Frame, and the server's metrics.
type Board struct {
	latest           atomic.Pointer[published]
	fullRate, slowed tier
	registry         *prometheus.Registry
	gap, beat        prometheus.Histogram
}

// NewBoard returns one that shows no rooms.
func NewBoard() *Board {
	histogram := func(name, help string, millis ...float64) prometheus.Histogram {
		for i := range millis {
			millis[i] /= 1000
		}
		return prometheus.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: millis})
	}
	b := &Board{
		registry: prometheus.NewRegistry(),
		fullRate: tier{writes: 2000, bytes: 6 << 20}, slowed: tier{fastest: 100 * time.Millisecond, writes: 500, bytes: 3 << 20},
		gap: histogram("darkcosmos_tick_gap_seconds", "Time between two beats of a running room.",
			16, 17, 18, 19, 20, 21, 22, 23, 25, 30, 35, 50, 100, 250, 1000),
		beat: histogram("darkcosmos_beat_seconds", "Time that one beat of all rooms takes.", 0.25, 0.5, 1, 2, 4, 8, 12, 16, 25, 50),
	}
	b.Publish(Frame{Rooms: []rooms.Snapshot{}, BestCrews: []Crew{}})
	read := func(value func(*Frame) int) func() float64 {
		return func() float64 { return float64(value(&b.latest.Load().Frame)) }
	}
	gauge := func(name, help string, value func(*Frame) int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read(value))
	}
	counter := func(name, help string, value func(*Frame) int) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, read(value))
	}
	b.registry.MustRegister(b.gap, b.beat, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("darkcosmos_players", "Pilots and spectators that are connected.", func(f *Frame) int { return f.Players }),
		gauge("darkcosmos_kept_seats", "Seats that take up a place without a link.", func(f *Frame) int { return f.KeptSeats }),
		gauge("darkcosmos_rooms", "Rooms, the open one included.", func(f *Frame) int { return len(f.Rooms) }),
		gauge("darkcosmos_rooms_running", "Rooms with a run under way.", (*Frame).running),
		gauge("darkcosmos_watchers", "Open streams of snapshots.", func(*Frame) int { return b.watchers() }),
		gauge("darkcosmos_database_up", "1 unless the latest write failed.", (*Frame).databaseUp),
		gauge("darkcosmos_writes_queued", "Writes that are not stored yet.", func(f *Frame) int { return f.Writes.Depth }),
		counter("darkcosmos_writes_dropped_total", "Writes that were given up.", func(f *Frame) int { return f.Writes.Dropped }),
		counter("darkcosmos_room_failures_total", "Rooms that a fault has ended.", func(f *Frame) int { return f.RoomFailures }),
	)
	return b
}

func (f *Frame) running() (n int) {
	for _, r := range f.Rooms {
		if r.Running() {
			n++
		}
	}
	return n
}

func (f *Frame) databaseUp() int {
	if f.Writes.Failure != nil {
		return 0
	}
	return 1
}

// Publish never blocks, and belongs to one goroutine. The frame must not be changed afterwards.
func (b *Board) Publish(f Frame) {
	next := &published{Frame: f, at: time.Now(), stale: make(chan struct{})}
	var before string
	if old := b.latest.Load(); old != nil {
		before = old.Leading
	}
	next.Leading = leading(f.Rooms, before)
	next.event = asEvent(func() *Frame { return &next.Frame })
	next.briefEvent = asEvent(func() *Frame { return next.brief() })
	if old := b.latest.Swap(next); old != nil {
		close(old.stale)
	}
}

// Watched reports whether anyone follows the snapshots.
func (b *Board) Watched() bool { return b.watchers() > 0 }

func (b *Board) watchers() int { return int(b.fullRate.watchers.Load() + b.slowed.watchers.Load()) }

// ObserveGap takes the time between two beats of one room.
func (b *Board) ObserveGap(d time.Duration) { b.gap.Observe(d.Seconds()) }

// ObserveBeat takes the time that a beat took.
func (b *Board) ObserveBeat(d time.Duration) { b.beat.Observe(d.Seconds()) }
