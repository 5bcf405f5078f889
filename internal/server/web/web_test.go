package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
)

// counter is a watcher that keeps nothing.
type counter struct {
	*httptest.ResponseRecorder
	events, bytes int
}

func (c *counter) Write(b []byte) (int, error) {
	c.events, c.bytes = c.events+1, c.bytes+len(b)
	return len(b), nil
}

func watch(ctx context.Context, b *Board, query string, n int) (all []*counter) {
	for range n {
		c := &counter{ResponseRecorder: httptest.NewRecorder()}
		go b.stream(c, httptest.NewRequestWithContext(ctx, http.MethodGet, "/snapshots"+query, nil))
		synctest.Wait()
		all = append(all, c)
	}
	return all
}

func publishFor(b *Board, seconds int, f Frame) {
	for range 30 * seconds {
		time.Sleep(time.Second / 30)
		b.Publish(f)
		synctest.Wait()
	}
}

func TestTheRateIsLoweredAsNeeded(t *testing.T) {
	for name, c := range map[string]struct{ phones, screens, size, first, last int }{
		"32 get all":           {0, 32, 1000, 30, 30},
		"200 share":            {0, 200, 1000, 30, 2},
		"phones leave room":    {199, 1, 1000, 2, 30},
		"large frames":         {0, 200, 30_000, 5, 0},
		"more than it streams": {0, maxWatchers + 1, 10, 30, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, leave := context.WithCancel(t.Context())
				b := NewBoard()
				all := slices.Concat(watch(ctx, b, "?slow", c.phones), watch(ctx, b, "", c.screens))
				publishFor(b, 4, Frame{Name: strings.Repeat("x", c.size)})
				leave()
				time.Sleep(slowest)
				synctest.Wait()
				var events, bytes int
				for _, w := range all {
					events, bytes = events+w.events, bytes+w.bytes
				}
				assert.Greater(t, all[0].events, 4*c.first)
				assert.Greater(t, all[len(all)-1].events, 4*c.last)
				assert.Less(t, events, 4*2000)
				assert.Less(t, bytes, 4*12<<20)
				assert.False(t, b.Watched())
			})
		})
	}
}

func TestAServerWhoseTicksStandStillSendsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBoard()
		time.Sleep(stuckAfter)
		ctx, leave := context.WithCancel(t.Context())
		late := watch(ctx, b, "", 1)[0]
		assert.Zero(t, late.events)
		publishFor(b, 1, Frame{})
		assert.Equal(t, 30, late.events)
		leave()
		time.Sleep(slowest)
	})
}

func TestTheLeadChangesOnlyWhenItIsClear(t *testing.T) {
	b := NewBoard()
	for _, step := range []struct {
		a, b   int32
		phase  string
		leader string
	}{{5, 9, "running", "b"}, {12, 9, "running", "b"}, {40, 20, "running", "a"}, {40, 0, "saved", "b"}} {
		b.Publish(Frame{Rooms: []rooms.Snapshot{{ID: "a", Gold: step.a, Phase: step.phase}, {ID: "b", Gold: step.b, Phase: "paused"}}})
		assert.Equal(t, step.leader, b.latest.Load().Leading)
	}
}

func TestBestCrewsAreTonightsAndEachStandsOnce(t *testing.T) {
	now := time.Now()
	result := func(gold int32, age time.Duration, names ...string) store.Result {
		r := store.Result{Gold: gold, Ended: now.Add(-age)}
		for _, name := range names {
			r.Pilots = append(r.Pilots, store.Score{Name: name})
		}
		return r
	}
	var best BestCrews
	best.Add(result(10, 0, "Ann", "Bob"), result(30, Tonight-time.Minute, "Bob", "Ann"), result(20, 0, "Cy"), result(0, 0, "Di"))
	gold := func(at time.Time) (all []int32) {
		for _, crew := range best.At(at) {
			all = append(all, crew.Gold)
		}
		return all
	}
	assert.Equal(t, []int32{30, 20}, gold(now))
	assert.Equal(t, []int32{20, 10}, gold(now.Add(time.Hour)))
	assert.Nil(t, Announce("Pizza", now).At(now.Add(time.Hour)))
}
