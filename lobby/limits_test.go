package lobby

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

func TestLimitsOfAHello(t *testing.T) {
	for limit, grow := range map[int]func(h *Hello, size int){
		session.MaxSetup: func(h *Hello, size int) { h.Pilot.Setup = make([]byte, size) },
		MaxToken:         func(h *Hello, size int) { h.Token = strings.Repeat("x", size) },
		MaxClaims:        func(h *Hello, size int) { h.claims = make([]claim, size) },
		64:               func(h *Hello, size int) { h.Pilot.Name = strings.Repeat("🎮", size) },
	} {
		for _, size := range []int{limit, limit + 1} {
			hello := Hello{Build: build}
			grow(&hello, size)
			parsed, refusal := ParseHello(hello.message())
			if size > limit {
				assert.ErrorContains(t, refusal, "above the limit")
			} else if assert.Nil(t, refusal) {
				assert.Equal(t, hello, *parsed)
			}
		}
	}
}

func TestLimitOfHandshakesAtOnce(t *testing.T) {
	d := newDen()
	seated := d.enter("seated", Credentials{})
	dawdle := func() *visitor { return d.enter("a", Credentials{}, func(h *Hello) { h.Build.Content = 9 }) }
	first := dawdle()
	for range maxWaiting - 1 {
		dawdle()
	}
	assert.Empty(t, only[Ended](first.events))
	d.enter("honest", Credentials{}).welcomed(t)
	first.refused(t, TooManyTries, "more than 64 devices")
	seated.welcomed(t)
}

func TestLimitOfMessagesASecond(t *testing.T) {
	for rate, dropped := range map[int]bool{floodPerSecond: false, floodPerSecond + 20: true} {
		d := newDen()
		d.enter("a", Credentials{})
		for i := range 60 * rate {
			d.Receive(time.Duration(i)*time.Second/time.Duration(rate), 1, []byte{0x20})
		}
		assert.Equal(t, dropped, len(d.guests) == 0, "%d a second", rate)
	}
}

func TestLimitOfAHostsContent(t *testing.T) {
	for size, refused := range map[uint32]bool{maxContent: false, maxContent + 1: true} {
		c := &Client{fetching: true}
		c.Receive(0, wire.Buffer{typeContent}.Var(size).Bytes([]byte{1}))
		assert.Equal(t, refused, c.ended)
	}
}
