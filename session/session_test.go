package session_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"darkcosmos/session"
)

// pair is a host in seat 0 and a client in seat 1, whose messages wait until a test moves them.
type pair struct {
	host                     *session.Host
	client                   *session.Client
	hostGame, clientGame     *toy
	hostEvents, clientEvents []session.Event
	now                      time.Duration
}

var (
	twoPilots = session.Run{Number: 1, Start: session.Start{Pilots: [session.Seats]*session.Pilot{{Name: "a"}, {Name: "b"}}}}
	right     = session.Input{Moving: true}
)

func newPair() *pair {
	p := &pair{hostGame: &toy{}, clientGame: &toy{}}
	p.host, p.client = session.NewHost(twoPilots, p.hostGame, 0), session.NewClient(twoPilots, p.clientGame, 1, false)
	p.host.Attach(1, 1, false)
	return p
}

// frame runs the client, and returns what it sent.
func (p *pair) frame(in session.Input) []session.Message {
	p.now += session.Interval
	p.client.Frame(p.now, in)
	messages, events := p.client.Output()
	p.clientEvents = append(p.clientEvents, events...)
	return messages
}

// beat runs the host, and returns what it sent.
func (p *pair) beat() []session.Message {
	p.host.Beat(session.Input{})
	messages, events := p.host.Output()
	p.hostEvents = append(p.hostEvents, events...)
	return messages
}

func (p *pair) up(messages []session.Message) {
	for _, m := range messages {
		p.host.Receive(p.now, 1, m.Data)
	}
}

func (p *pair) down(messages []session.Message) {
	for _, m := range messages {
		p.client.Receive(m.Data)
	}
}

func (p *pair) run(beats int, in session.Input) {
	for range beats {
		p.up(p.frame(in))
		p.down(p.beat())
	}
}

func only[E session.Event](events []session.Event) (found []E) {
	for _, e := range events {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func onLane(lane session.Lane, messages []session.Message) (found []session.Message) {
	for _, m := range messages {
		if m.Lane == lane {
			found = append(found, m)
		}
	}
	return found
}

func TestQuantize(t *testing.T) {
	assert.Equal(t, session.Input{}, session.Quantize(0.1, 0.1, 0, 0))
	assert.Equal(t, session.Input{Moving: true, Move: 64, AimX: -127}, session.Quantize(0, 1, -0.5, 0))
	assert.Equal(t, session.Input{Moving: true, Move: 224, AimX: 90, AimY: 90}, session.Quantize(1, -1, 300, 300))
}

func TestEachPressActsOnceWhateverIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPair()
		var dashes, decoys uint32
		var held []session.Message
		for range 600 { // enough for a counter to wrap
			in := session.Input{Dash: rapid.IntRange(0, 9).Draw(t, "dash") < 6, Decoy: rapid.IntRange(0, 9).Draw(t, "decoy") == 9}
			dashes, decoys = dashes+count(in.Dash), decoys+count(in.Decoy)
			sent := p.frame(in)
			switch fate := rapid.IntRange(0, 5).Draw(t, "fate"); {
			case fate == 5 && p.hostGame.Dashes[1]+100 > dashes: // lost
			case fate == 4:
				held = append(sent, held...) // late, and out of order
			default:
				p.up(append(sent, held...))
				p.up(sent)
				held = nil
			}
			p.down(p.beat())
		}
		p.run(300, session.Input{})
		require.Equal(t, dashes, p.clientGame.Dashes[1])
		require.Equal(t, decoys, p.clientGame.Decoys[1])
	})
}

func TestPressDuringAPauseActsAfterIt(t *testing.T) {
	p := newPair()
	require.NoError(t, p.host.Request(session.Command{Kind: session.KindPause}))
	p.run(1, session.Input{Dash: true})
	p.host.Beat(session.Input{Decoy: true})
	p.run(10, session.Input{})
	require.NoError(t, p.host.Request(session.Command{Kind: session.KindResume}))
	p.run(10, session.Input{})
	assert.Equal(t, [2]uint32{1, 1}, [2]uint32{p.hostGame.Dashes[1], p.hostGame.Decoys[0]})
}

func TestBurstLeavesNoLastingDelay(t *testing.T) {
	p := newPair()
	for range 30 {
		p.up(p.frame(right))
	}
	p.beat()
	assert.Equal(t, uint32(29), p.host.Last().Seqs[1], "the backlog is trimmed to two")
	p.run(10, right)
	assert.Equal(t, uint32(40), p.host.Last().Seqs[1], "and the spare one drains")
}

func TestShipKeepsItsDirectionForAQuarterSecond(t *testing.T) {
	p := newPair()
	p.run(1, right)
	for range 60 {
		p.beat()
	}
	assert.Equal(t, uint32(1+15), p.hostGame.Steps[1])
}

func TestClientPacing(t *testing.T) {
	p := newPair()
	// Each step delivers some rows, runs one frame, and names the ticks run so far.
	for i, step := range []struct{ rows, ticks int }{
		{1, 0}, {1, 0}, {1, 1}, // it fills a reserve of two
		{1, 2}, {0, 3}, {0, 4}, {0, 4}, // spends it, and stalls
		{1, 4}, {1, 4}, {1, 5}, // refills it
		{2, 7}, {1, 8}, // runs two when more is left
		{40, 16}, {0, 24}, // and eight when far behind
	} {
		for range step.rows {
			p.down(p.beat())
		}
		p.frame(right)
		require.EqualValues(t, step.ticks, p.clientGame.Tick, "step %d", i)
	}
	stats := p.client.Stats()
	assert.Equal(t, [3]int{12, 3, 2}, [3]int{stats.Frames, stats.Stalls, stats.CushionWaits})
}

func TestHoldRowReleasesTheReserve(t *testing.T) {
	p := newPair()
	p.down(p.beat())
	require.NoError(t, p.host.Request(session.Command{Kind: session.KindPause}))
	p.down(p.beat())
	p.frame(right)
	assert.Equal(t, p.host.Last(), p.client.Last())
}

func TestDatagramsAloneCarryARunThroughFiveLosses(t *testing.T) {
	p := newPair()
	for i := range 120 {
		if sent := onLane(session.Repeat, p.beat()); i%6 == 5 {
			p.down(sent)
		}
		p.up(p.frame(right))
	}
	p.run(30, right)
	rows := only[session.Applied](p.clientEvents)
	require.Greater(t, len(rows), 120)
	assert.Equal(t, only[session.Applied](p.hostEvents)[:len(rows)], rows)
	assert.InDelta(t, 100.0/150, p.client.Stats().Loss, 0.03)
}

func TestLargeRowGoesByStreamOnly(t *testing.T) {
	p := newPair()
	require.NoError(t, p.host.Request(session.Command{Kind: kindAnswer, Args: make([]byte, 500)}))
	sent := p.beat()
	assert.Len(t, onLane(session.Reliable, sent), 1)
	assert.Empty(t, onLane(session.Repeat, sent))
	assert.Less(t, len(onLane(session.Repeat, p.beat())[0].Data), 20)
}

func TestMessagesOfAnotherRunOrEpochAreIgnored(t *testing.T) {
	for _, other := range []session.Run{{Number: 2}, {Number: 1, Epoch: 1}} {
		p, q := newPair(), newPair()
		q.host = session.NewHost(other, q.hostGame, 0)
		q.host.Attach(1, 1, false)
		for range 10 {
			p.down(q.beat())
			q.up(p.frame(right))
		}
		assert.Zero(t, p.clientGame.Tick)
		assert.Zero(t, q.hostGame.Steps[1])
		assert.Empty(t, only[session.Failed](p.clientEvents))
	}
}

func TestPeersActOnlyForTheirOwnSeatAndWithinTheRules(t *testing.T) {
	p := newPair()
	p.host.Attach(2, session.NoSeat, false)
	request := func(seat uint8, kind session.Kind) []byte { return []byte{0x22, 1, 0, seat, byte(kind), 0} }
	p.host.Receive(0, 1, request(0, kindAsk))
	p.host.Receive(0, 1, request(1, kindLose))
	p.host.Receive(0, 1, request(1, session.KindLeave))
	p.host.Receive(0, 2, request(1, session.KindPause))
	p.beat()
	assert.Equal(t, session.Row{Number: 1}, p.host.Last())

	for range 20 {
		p.host.Receive(0, 1, request(1, kindAsk))
	}
	p.beat()
	assert.Len(t, p.host.Last().Commands, 8)
}

func TestPeerIsDroppedSixtySecondsBehind(t *testing.T) {
	p := newPair()
	for range 60 * session.TickRate {
		p.beat()
	}
	require.Empty(t, only[session.Failed](p.hostEvents))
	assert.Empty(t, p.beat())
	assert.ErrorContains(t, only[session.Failed](p.hostEvents)[0].Err, "60 s behind")
}

func TestClientQueueIsBounded(t *testing.T) {
	p := newPair()
	for number := range 20000 {
		p.client.Receive([]byte{0x21, 1, 0, byte(number) | 0x80, byte(number>>7) | 0x80, byte(number>>14) + 1, 0})
	}
	p.frame(right)
	require.Len(t, only[session.Failed](p.clientEvents), 1)
	assert.ErrorContains(t, only[session.Failed](p.clientEvents)[0].Err, "more rows are waiting than the limit")
}

func TestHostLingersUntilTheEndIsConfirmed(t *testing.T) {
	p := newPair()
	p.run(10, right)
	require.NoError(t, p.host.Request(session.Command{Kind: kindLose}))
	p.down(p.beat())
	p.down(p.beat())
	assert.Equal(t, session.GameOver, p.host.Last().End)
	assert.False(t, p.host.Delivered())
	for range 5 {
		assert.Len(t, onLane(session.Repeat, p.beat()), 1, "the last row is repeated as often as any")
	}
	assert.Empty(t, p.beat())
	p.run(3, right)
	assert.True(t, p.client.Ended())
	assert.True(t, p.host.Delivered())
	assert.Equal(t, p.hostGame, p.clientGame)
}

func TestHostHealsAPeerOnlyThreeTimesAMinute(t *testing.T) {
	p := newPair()
	for range 3 {
		p.host.Receive(0, 1, []byte{0x24, 1, 0, 0})
		assert.Len(t, onLane(session.Bulk, p.beat()), 1)
	}
	p.host.Receive(0, 1, []byte{0x24, 1, 0, 0})
	assert.Empty(t, p.beat())
}

func TestLimitOfACommandsArguments(t *testing.T) {
	p := newPair()
	require.Error(t, p.host.Request(session.Command{Kind: kindAnswer, Args: make([]byte, session.MaxArgs+1)}))
	for size, dropped := range []bool{false, true} {
		require.NoError(t, p.client.Request(session.Command{Kind: kindAnswer, Args: make([]byte, session.MaxArgs+size)}))
		p.run(1, right)
		assert.Equal(t, dropped, len(p.host.Last().Commands) == 0)
		assert.Equal(t, dropped, len(only[session.Failed](p.hostEvents)) == 1)
	}
}
