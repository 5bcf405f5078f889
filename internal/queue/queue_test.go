package queue

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAStuckLogNeverBlocks(t *testing.T) {
	c, stuck := New(), make(chan struct{})
	c.Add(func() { <-stuck })
	for range 2 * maxJobs {
		c.Add(func() {})
	}
	assert.GreaterOrEqual(t, c.lost.Load(), int64(maxJobs))
	close(stuck)
	c.CloseWithin(ReaderPatience)
}

func TestAFullQueueKeepsTheNewestOfEachKey(t *testing.T) {
	q, stuck := New(), make(chan struct{})
	q.Add(func() { <-stuck })
	for range 2 * maxJobs {
		q.Add(func() {})
	}
	var done []string
	for _, j := range [][2]string{{"gold", "1"}, {"", "a"}, {"gold", "2"}, {"", "b"}} {
		q.Keep(j[0], func() { done = append(done, j[1]) })
	}
	close(stuck)
	assert.True(t, q.CloseWithin(time.Minute))
	assert.Equal(t, []string{"a", "2", "b"}, done)
}
