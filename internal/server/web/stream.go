package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/internal/server/rooms"
)

const (
	// maxWatchers bounds the open streams. Further ones end after a snapshot, and the page then asks again.
	maxWatchers = 1000
	// fullRateWatchers get every snapshot, if the bytes allow.
	fullRateWatchers = 32
	// slowest is the longest between two snapshots. After 3.5 s the page takes the server for lost.
	slowest = 2 * time.Second
	// briefRooms is the most rooms for which the page draws more than the leading run.
	briefRooms = 6
)

// tier is a budget that its watchers share, so that neither the ticks nor the hall's network feel their number.
type tier struct {
	watchers atomic.Int32
	// fastest is the shortest pause. The budgets are for each second.
	fastest       time.Duration
	writes, bytes int
}

// pause is how long one of the tier's watchers waits after a snapshot of that size.
func (t *tier) pause(size int) time.Duration {
	all := time.Duration(t.watchers.Load()) * time.Second
	return min(slowest, max(t.fastest, all/time.Duration(t.writes), all*time.Duration(size)/time.Duration(t.bytes)))
}

// enter reports whether the tier had room for one more.
func (t *tier) enter(limit int32) bool {
	if t.watchers.Add(1) <= limit {
		return true
	}
	t.watchers.Add(-1)
	return false
}

// asEvent encodes a frame once, for the first watcher that wants it.
func asEvent(frame func() *Frame) func() []byte {
	return sync.OnceValue(func() []byte {
		text, _ := json.Marshal(frame()) // plain data
		return fmt.Appendf(nil, "data: %s\n\n", text)
	})
}

// brief leaves out the ships and enemies that the page does not draw.
func (f Frame) brief() *Frame {
	if len(f.Rooms) <= briefRooms {
		return &f
	}
	f.Rooms = slices.Clone(f.Rooms)
	for i := range f.Rooms {
		if room := &f.Rooms[i]; room.ID != f.Leading {
			room.Enemies, room.Pilots = nil, slices.Clone(room.Pilots)
			for p := range room.Pilots {
				room.Pilots[p].Ship = nil
			}
		}
	}
	return &f
}

// leading returns the ID of the run with the most gold. The one that has led so far stays until it is
// clearly passed, so that the view does not flicker between two.
func leading(all []rooms.Snapshot, before string) (id string) {
	var most int64
	for _, room := range all {
		gold := int64(room.Gold)
		if room.ID == before {
			gold += gold/10 + 10
		}
		if room.Running() && (id == "" || gold > most) {
			id, most = room.ID, gold
		}
	}
	return id
}

// stream sends frames as server-sent events. A watcher that is slow, or slowed, skips to the newest.
func (b *Board) stream(w http.ResponseWriter, r *http.Request) {
	brief, slow := r.URL.Query().Has("brief"), r.URL.Query().Has("slow")
	own := &b.slowed
	stays := own.enter(maxWatchers - fullRateWatchers)
	if stays {
		defer func() { own.watchers.Add(-1) }()
	}
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Time{}) // with a deadline the request would end
	for due := time.NewTimer(0); r.Method != http.MethodHead; {
		if stays && !slow && own == &b.slowed && b.fullRate.enter(fullRateWatchers) {
			own.watchers.Add(-1)
			own = &b.fullRate
		}
		f := b.latest.Load()
		event := f.event
		if brief {
			event = f.briefEvent
		}
		// A server whose ticks stand still must not look live to a page that asks again.
		if time.Since(f.at) < stuckAfter {
			due.Reset(own.pause(len(event())))
			_ = control.SetWriteDeadline(time.Now().Add(ioTimeout)) // a broken connection fails the write too
			if _, err := w.Write(event()); err != nil || control.Flush() != nil || !stays {
				return
			}
			<-due.C
		}
		select {
		case <-f.stale:
		case <-r.Context().Done():
			return
		}
	}
}
