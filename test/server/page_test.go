//go:build unix

package server

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoWatcherIsTurnedAway(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve()
	ctx, leave := context.WithCancel(t.Context())
	var counts []*atomic.Int64
	for range 200 {
		counts = append(counts, s.watch(ctx, "/snapshots"))
	}
	until(t, "snapshots for all", func() bool { return !slices.ContainsFunc(counts, func(n *atomic.Int64) bool { return n.Load() < 4 }) })
	assert.Equal(t, 200.0, s.metrics()["darkcosmos_watchers"])
	leave()
	until(t, "them to go", func() bool { return s.metrics()["darkcosmos_watchers"] == 0 })
}

func TestSnapshotsComeEverySecondTick(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve(rich...)
	s.join("Ann").Await("checkpoint")
	assert.JSONEq(t, `{"status":"ok","players":1,"kept_seats":0,"rooms":2}`, regexp.MustCompile(`,"writes_queued":\d+`).ReplaceAllString(s.get("/healthz"), ""))
	assert.Equal(t, 1.0, s.metrics()["darkcosmos_rooms_running"])
	response, err := http.Get(s.page + "/snapshots")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	var frame struct {
		Rooms []struct {
			Tick   int
			Pilots []map[string]any
		}
	}
	steps, last := map[int]int{}, 0
	lines := bufio.NewScanner(response.Body)
	for steps[2] < 30 && last < 900 && lines.Scan() {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			require.NoError(t, json.Unmarshal([]byte(data), &frame))
			steps[frame.Rooms[0].Tick-last]++
			last = frame.Rooms[0].Tick
		}
	}
	assert.Equal(t, 30, steps[2], steps)
	for _, field := range []string{"id", "name", "position", "heading", "velocity", "last_input_seq", "ping_ms"} {
		assert.Contains(t, frame.Rooms[0].Pilots[0], field)
	}
	assert.Positive(t, frame.Rooms[0].Pilots[0]["last_input_seq"])
}
