package relay

import (
	"bytes"
	"context"
	"encoding/hex"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const testCode = "K7QXM"

var testRoom = Room{ID: 7, Name: "Den"}

// loosePipe has no socket: the test stands in for the relay. test/relay has the real one.
func loosePipe() *pipe {
	p := &pipe{code: testCode, wake: func() {}, in: make(chan incoming, maxQueued), out: make(chan frame, maxQueued)}
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	return p
}

func (p *pipe) sent() (frames []string) {
	for len(p.out) > 0 {
		frames = append(frames, hex.EncodeToString((<-p.out).data))
	}
	return frames
}

func fromGuest(id uint32, msg []byte) incoming {
	return incoming{data: wire.Buffer(nil).U32(id).Bytes(msg)}
}

// hubWith returns a hub whose guests, with ids from 1, have had their proofs.
func hubWith(t testing.TB, guests int) (*Hub, []transport.Conn) {
	h := &Hub{pipe: loosePipe(), room: testRoom, members: map[uint32]*member{}}
	h.pipe.in <- incoming{control: &control{Type: "hosting", Code: testCode, Ticks: 2}}
	var conns []transport.Conn
	for id := uint32(1); id <= uint32(guests); id++ {
		h.pipe.in <- incoming{control: &control{Type: "arrived", ID: id}}
		h.pipe.in <- fromGuest(id, make([]byte, nonceSize))
		conns = append(conns, h.Accept())
		require.NotNil(t, conns[id-1])
		h.Beat(2)
	}
	h.Beat(2)
	h.pipe.sent()
	return h, conns
}

func TestAHubSendsARowOnceForAllAndTwoTicksAFrame(t *testing.T) {
	h, guests := hubWith(t, 2)
	for tick := range byte(3) {
		row := []byte{0xa0 + tick}
		for _, g := range guests {
			g.Send(session.Repeat, []byte("copy"))
			g.Send(session.Reliable, row)
		}
		h.Beat(1)
	}
	const toBoth = "02" + "01000000" + "02000000" + "02000000" + "01"
	assert.Equal(t, []string{toBoth + "a0", toBoth + "a1" + toBoth + "a2"}, h.pipe.sent())

	guests[1].Send(session.Reliable, []byte{0xb1})
	guests[1].Close()
	h.Beat(2)
	const toSecond = "01" + "02000000"
	assert.Equal(t, []string{toSecond + "02000000" + "01b1" + toSecond + "00000000"}, h.pipe.sent())
}

func TestAStateDoesNotHoldUpRows(t *testing.T) {
	h, guests := hubWith(t, 1)
	for range 100 {
		guests[0].Send(session.Bulk, make([]byte, 8<<10))
	}
	guests[0].Send(session.Reliable, []byte{0xa0})
	h.Beat(1)
	first := <-h.pipe.out
	assert.Equal(t, byte(0xa0), first.data[10])
	assert.Less(t, len(first.data), 9<<10)
}

func TestLargeMessagesAreSplitOverFrames(t *testing.T) {
	c := &Conn{pipe: loosePipe()}
	for i := range byte(5) {
		c.Send(session.Reliable, bytes.Repeat([]byte{i}, transport.MaxMessage))
	}
	c.Flush()
	for i := range byte(5) {
		msg, rest := unpack((<-c.pipe.out).data)
		assert.Equal(t, bytes.Repeat([]byte{i}, transport.MaxMessage), msg)
		assert.Empty(t, rest)
	}
}

func TestAHubDropsAGuestThatItCannotKeepUpWith(t *testing.T) {
	h, guests := hubWith(t, 2)
	for range 17 {
		h.pipe.in <- fromGuest(1, make([]byte, transport.MaxMessage))
	}
	h.pipe.in <- fromGuest(2, []byte("input"))
	h.Accept()
	_, err := guests[0].Poll()
	require.ErrorIs(t, err, transport.ErrClosed)
	msg, _ := guests[1].Poll()
	assert.Equal(t, "input", string(msg))
}

func TestAGuestTakesOnlyTheHostsOwnProof(t *testing.T) {
	host, other := transport.NewIdentity(), transport.NewIdentity()
	nonce := [nonceSize]byte{1}
	good := prove(host, testCode, nonce[:], testRoom)
	answer := func(proof []byte, expect transport.Fingerprint) (*Conn, error) {
		c := &Conn{pipe: loosePipe(), nonce: nonce, expect: expect, deadline: time.Now().Add(time.Hour)}
		c.pipe.in <- incoming{data: wire.Buffer(nil).Bytes(proof).Bytes(good)}
		_, _ = c.Remote()
		_, err := c.Poll()
		return c, err
	}
	for _, expect := range []transport.Fingerprint{{}, host.Fingerprint()} {
		c, err := answer(good, expect)
		require.NoError(t, err)
		assert.Equal(t, host.Fingerprint(), c.remote.Fingerprint)
		assert.Equal(t, testRoom, c.Room)
	}
	for name, proof := range map[string][]byte{
		"another device's":    prove(other, testCode, nonce[:], testRoom),
		"an earlier one":      prove(host, testCode, make([]byte, nonceSize), testRoom),
		"another room's":      prove(host, "AAAAA", nonce[:], testRoom),
		"with another name":   append(bytes.Clone(good[:len(good)-1]), 'x'),
		"one that ends early": good[:50],
	} {
		c, err := answer(proof, host.Fingerprint())
		assert.ErrorContains(t, err, "did not prove", name)
		assert.False(t, c.established, name)
	}
}

// FuzzFrames hands a host and a guest whatever a relay may send.
func FuzzFrames(f *testing.F) {
	f.Add([]byte(`{"type":"arrived","id":2}`), fromGuest(2, make([]byte, nonceSize)).data)
	f.Add([]byte(`{"type":"joined","ticks":-4,"listing":"AAAA"}`), []byte(wire.Buffer(nil).Bytes(prove(transport.Identity{}, testCode, make([]byte, nonceSize), testRoom))))
	f.Add([]byte(`{"type":"hosting","code":"\u001b[2J"}`), []byte{1, 0, 0, 0, 0xff, 0xff, 0xff})
	f.Add([]byte(`{"type":"closing","reason":"\u001b[2J"}`), []byte{})
	f.Fuzz(func(t *testing.T, text, data []byte) {
		c := parseControl(text)
		assert.NotContains(t, (&Error{Reason: c.Reason, cause: transport.ErrNoAnswer}).Error(), "\x1b")
		h, conns := hubWith(t, 1)
		guest := &Conn{pipe: loosePipe()}
		for _, p := range []*pipe{h.pipe, guest.pipe} {
			p.in <- incoming{control: &c}
			p.in <- incoming{data: data}
		}
		h.Accept()
		guest.Remote()
		for _, conn := range append(conns, guest) {
			total := 0
			for msg, _ := conn.Poll(); msg != nil; msg, _ = conn.Poll() {
				total += len(msg)
				require.LessOrEqual(t, total, len(data))
			}
		}
		if code, _ := h.Status(); code != "" {
			assert.Equal(t, code, CodeIn(code.Address()))
		}
	})
}
