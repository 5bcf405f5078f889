package session_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/squeeze"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

func stateMessage(total, offset int, chunk []byte) []byte {
	return wire.Buffer{0x23, 1, 0, 0}.Var(uint32(total)).Var(uint32(offset)).Bytes(chunk)
}

func whole(packed []byte) [][]byte { return [][]byte{stateMessage(len(packed), 0, packed)} }

func TestBadStateIsRefusedWholeAndChangesNothing(t *testing.T) {
	good := (&session.Snapshot{State: (&toy{toyState{Tick: 99}}).AppendState(nil)}).Pack()
	plain, err := squeeze.Unpack(good)
	require.NoError(t, err)
	plain[len(plain)-1] ^= 1

	for want, messages := range map[string][][]byte{
		"unexpected EOF":              whole(good[:len(good)-5]),
		"does not match its checksum": whole(squeeze.Pack(nil, plain)),
		"cut short":                   whole(squeeze.Pack(nil, plain[:len(plain)-1])),
		"limit of 8 MiB":              whole(squeeze.Pack(nil, make([]byte, 9<<20))),
		"above the limit":             {stateMessage(100<<20, 0, good)},
		"do not fit together":         {stateMessage(len(good), 0, good[:10]), stateMessage(len(good), 11, good[11:])},
		"wrong size":                  whole((&session.Snapshot{State: []byte{1}}).Pack()),
		"":                            whole(good),
	} {
		p := newPair()
		p.run(20, right)
		p.client.Rejoin(twoPilots)
		before := *p.clientGame
		for _, msg := range messages {
			p.client.Receive(msg)
		}
		p.frame(right)
		if want == "" {
			assert.Equal(t, uint32(99), p.clientGame.Tick)
			continue
		}
		require.Len(t, only[session.Failed](p.clientEvents), 1, want)
		assert.ErrorContains(t, only[session.Failed](p.clientEvents)[0].Err, want)
		assert.Equal(t, before, *p.clientGame, want)
	}
}

func TestLargestStateTravels(t *testing.T) {
	s, err := session.Unpack((&session.Snapshot{State: make([]byte, session.MaxState)}).Pack())
	require.NoError(t, err)
	assert.Len(t, s.State, session.MaxState)
	_, err = session.Unpack((&session.Snapshot{State: make([]byte, session.MaxState+1)}).Pack())
	assert.ErrorContains(t, err, "above the limit")
}

func TestLateJoinShowsProgressAndKeepsRowsThatOvertookTheState(t *testing.T) {
	p := newPair()
	p.run(45, right)
	p.clientGame = &toy{}
	p.client = session.NewClient(twoPilots, p.clientGame, 1, true)
	p.host.Detach(1)
	p.host.Attach(1, 1, true)
	p.up(p.frame(right))
	first := p.beat()
	packed := onLane(session.Bulk, first)[0].Data[7:]
	p.down(onLane(session.Reliable, first))
	p.run(30, right)

	half := len(packed) / 2
	p.client.Receive(stateMessage(len(packed), 0, packed[:half]))
	progress, loading := p.client.Loading()
	assert.True(t, loading)
	assert.InDelta(t, 0.5, progress, 0.02)
	assert.Empty(t, only[session.Arrived](p.hostEvents))

	p.client.Receive(stateMessage(len(packed), half, packed[half:]))
	p.run(20, right)
	assert.Equal(t, []session.Arrived{{Peer: 1, Seat: 1}}, only[session.Arrived](p.hostEvents))
	assert.InDelta(t, p.hostGame.Tick, p.clientGame.Tick, 3)
	assert.Empty(t, only[session.Diverged](p.clientEvents))
}

func FuzzUnpack(f *testing.F) {
	plain, _ := squeeze.Unpack(newPair().host.Snapshot().Pack())
	f.Add(plain)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = session.Unpack(data)
		if s, err := session.Unpack(squeeze.Pack(nil, data)); err == nil {
			again, err := session.Unpack(s.Pack())
			require.NoError(t, err)
			require.Equal(t, s.State, again.State)
		}
	})
}

// FuzzReceive gives both sides three messages from a hostile peer. The host must go on.
func FuzzReceive(f *testing.F) {
	p := newPair()
	p.clientGame.Steps[0]++
	for range 36 {
		up, down := p.frame(right), p.beat()
		f.Add(up[0].Data, down[0].Data, down[len(down)-1].Data)
		p.up(up)
		p.down(down)
	}
	f.Fuzz(func(t *testing.T, a, b, c []byte) {
		p := newPair()
		if len(a)%2 == 0 {
			p.client.Rejoin(twoPilots)
		}
		for _, msg := range [][]byte{a, b, c} {
			p.client.Receive(msg)
			p.host.Receive(0, 1, msg)
			p.run(2, right)
		}
		require.Equal(t, uint32(6), p.host.Last().Number)
	})
}
