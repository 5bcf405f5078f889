package queue

import (
	"testing"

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
