package relay

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const testCode = "K7QXM"

var (
	testRoom              = Room{ID: 7, Name: "Den"}
	testClaim             = Claim{Code: testCode, Secret: "5ec2e7"}
	hostID, guestID, liar = transport.Identity{1}, transport.Identity{2}, transport.Identity{3}
)

func keyOf(id transport.Identity) ed25519.PrivateKey { return ed25519.NewKeyFromSeed(id[:]) }

// loosePipe has no socket: the test stands in for the relay. test/relay has the real one.
type loosePipe struct {
	Request
	in, out []Frame
	ended   bool
}

func (p *loosePipe) Send(f Frame) { p.out = append(p.out, f) }
func (p *loosePipe) Close(bool)   { p.ended = true }
func (p *loosePipe) Abort()       { p.ended = true }

func (p *loosePipe) Poll() (f Frame, ok bool, err error) {
	if len(p.in) == 0 {
		return f, false, nil
	}
	f, p.in = p.in[0], p.in[1:]
	return f, true, nil
}

func (p *loosePipe) say(format string, args ...any) {
	p.in = append(p.in, Frame{Text: true, Data: fmt.Appendf(nil, format, args...)})
}

func (p *loosePipe) give(data []byte) { p.in = append(p.in, Frame{Data: data}) }

func (p *loosePipe) welcome() {
	p.say(`{"type":"hosting","code":%q,"secret":%q,"ticks":2}`, testClaim.Code, testClaim.Secret)
}

// sent takes the binary frames.
func (p *loosePipe) sent() (frames [][]byte) {
	for _, f := range p.out {
		if !f.Text {
			frames = append(frames, f.Data)
		}
	}
	p.out = nil
	return frames
}

func (p *loosePipe) sentHex() (frames []string) {
	for _, f := range p.sent() {
		frames = append(frames, hex.EncodeToString(f))
	}
	return frames
}

// loose is a Client on loose pipes.
type loose struct {
	*Client
	pipes []*loosePipe
}

func newLoose(id transport.Identity) *loose {
	l := &loose{}
	l.Client = NewClientOn(l, rand.Reader, Server{host: "relay.test"}, id)
	return l
}

func (l *loose) Open(r Request) Pipe {
	l.pipes = append(l.pipes, &loosePipe{Request: r})
	return l.last()
}

func (l *loose) Wait()            {}
func (l *loose) last() *loosePipe { return l.pipes[len(l.pipes)-1] }

func (l *loose) pass(d time.Duration) {
	for end := l.lastBeat + d; l.lastBeat < end; {
		l.Beat(l.lastBeat+50*time.Millisecond, 3)
	}
}

// arrive brings a guest as far as the host's proof, and returns the nonce in that.
func (l *loose) arrive(t testing.TB, id uint32) []byte {
	l.last().say(`{"type":"arrived","id":%d}`, id)
	l.last().give(fromGuest(id, make([]byte, nonceSize)))
	l.Beat(0, 2)
	sent := l.last().sent()
	require.Len(t, sent, 1)
	return sent[0][len(sent[0])-nonceSize:]
}

// dial returns a connection that has sent its nonce.
func (l *loose) dial(expect transport.Fingerprint) *Conn {
	c := l.Dial(testCode, expect)
	l.last().say(`{"type":"joined","ticks":2}`)
	c.Remote()
	l.last().sent()
	return c
}

func fromGuest(id uint32, msg []byte) []byte { return wire.Buffer(nil).U32(id).Bytes(msg) }

// hubWith returns a host whose guests, with ids from 1, have proved their keys.
func hubWith(t testing.TB, guests int) (*loose, []transport.Conn) {
	h := newLoose(hostID)
	h.Host(testRoom, Claim{})
	h.last().welcome()
	var conns []transport.Conn
	for id := uint32(1); id <= uint32(guests); id++ {
		nonce := h.arrive(t, id)
		h.last().give(fromGuest(id, proveGuest(keyOf(guestID), testCode, nonce, hostID.Fingerprint())))
		conns = append(conns, h.Accept())
		require.NotNil(t, conns[id-1])
	}
	h.Beat(0, 2)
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
		h.Beat(0, 1)
	}
	const toBoth = "02" + "01000000" + "02000000" + "02000000" + "01"
	assert.Equal(t, []string{toBoth + "a0", toBoth + "a1" + toBoth + "a2"}, h.last().sentHex())

	guests[1].Send(session.Reliable, []byte{0xb1})
	guests[1].Close()
	h.Beat(0, 2)
	const toSecond = "01" + "02000000"
	assert.Equal(t, []string{toSecond + "02000000" + "01b1" + toSecond + "00000000"}, h.last().sentHex())
}

func TestAStateDoesNotHoldUpRows(t *testing.T) {
	h, guests := hubWith(t, 1)
	for range 100 {
		guests[0].Send(session.Bulk, make([]byte, 8<<10))
	}
	guests[0].Send(session.Reliable, []byte{0xa0})
	h.Beat(0, 1)
	first := h.last().sent()[0]
	assert.Equal(t, byte(0xa0), first[10])
	assert.Less(t, len(first), 9<<10)
}

func TestLargeMessagesAreSplitOverFrames(t *testing.T) {
	g := newLoose(guestID)
	c := g.dial(transport.Fingerprint{})
	c.established = true
	for i := range byte(5) {
		c.Send(session.Reliable, bytes.Repeat([]byte{i}, transport.MaxMessage))
	}
	c.Flush()
	sent := g.last().sent()
	for i := range byte(5) {
		msg, rest := unpack(sent[i])
		assert.Equal(t, bytes.Repeat([]byte{i}, transport.MaxMessage), msg)
		assert.Empty(t, rest)
	}
}

func TestAHubDropsAGuestThatItCannotKeepUpWith(t *testing.T) {
	h, guests := hubWith(t, 2)
	for range 17 {
		h.last().give(fromGuest(1, make([]byte, transport.MaxMessage)))
	}
	h.last().give(fromGuest(2, []byte("input")))
	h.Accept()
	_, err := guests[0].Poll()
	require.ErrorIs(t, err, transport.ErrClosed)
	msg, _ := guests[1].Poll()
	assert.Equal(t, "input", string(msg))
}

func TestAGuestTakesOnlyTheHostsOwnProof(t *testing.T) {
	fresh := make([]byte, nonceSize)
	good := func(nonce []byte) []byte { return proveHost(keyOf(hostID), testCode, nonce, testRoom, fresh) }
	answer := func(proof func([]byte) []byte, expect transport.Fingerprint) (*Conn, error) {
		g := newLoose(guestID)
		c := g.dial(expect)
		g.last().give(wire.Buffer(nil).Bytes(proof(c.nonce[:])).Bytes(good(c.nonce[:])))
		_, err := c.Poll()
		return c, err
	}
	for _, expect := range []transport.Fingerprint{{}, hostID.Fingerprint()} {
		c, err := answer(good, expect)
		require.NoError(t, err)
		assert.Equal(t, hostID.Fingerprint(), c.remote.Fingerprint)
		assert.Equal(t, testRoom, c.Room)
	}
	for name, proof := range map[string]func([]byte) []byte{
		"another device's":    func(n []byte) []byte { return proveHost(keyOf(liar), testCode, n, testRoom, fresh) },
		"an earlier one":      func([]byte) []byte { return good(make([]byte, nonceSize)) },
		"another room's":      func(n []byte) []byte { return proveHost(keyOf(hostID), "AAAAA", n, testRoom, fresh) },
		"with another name":   func(n []byte) []byte { return bytes.Replace(good(n), []byte("Den"), []byte("Pen"), 1) },
		"without its nonce":   func(n []byte) []byte { return bytes.TrimSuffix(good(n), fresh) },
		"one that ends early": func(n []byte) []byte { return good(n)[:50] },
	} {
		c, err := answer(proof, hostID.Fingerprint())
		assert.ErrorContains(t, err, "did not prove", name)
		assert.False(t, c.established, name)
	}
}

func TestAHostTakesOnlyTheGuestsOwnProof(t *testing.T) {
	key, host := keyOf(guestID), hostID.Fingerprint()
	for name, proof := range map[string]func(nonce, earlier []byte) []byte{
		"an earlier one":       func(_, earlier []byte) []byte { return proveGuest(key, testCode, earlier, host) },
		"another room's":       func(n, _ []byte) []byte { return proveGuest(key, "AAAAA", n, host) },
		"one for another host": func(n, _ []byte) []byte { return proveGuest(key, testCode, n, liar.Fingerprint()) },
		"one that ends early":  func(n, _ []byte) []byte { return proveGuest(key, testCode, n, host)[:50] },
		"under a friend's name": func(n, _ []byte) []byte {
			return bytes.Replace(proveGuest(keyOf(liar), testCode, n, host), publicKey(keyOf(liar)), publicKey(key), 1)
		},
	} {
		h, _ := hubWith(t, 0)
		earlier := h.arrive(t, 1)
		nonce := h.arrive(t, 2)
		h.last().give(fromGuest(2, proof(nonce, earlier)))
		assert.Nil(t, h.Accept(), name)
		h.Beat(0, 2)
		assert.Equal(t, []string{"01" + "02000000" + "00000000"}, h.last().sentHex(), name)
	}
}

func TestHellosOfTheFirstReleaseGetThrough(t *testing.T) {
	hello := []byte("\x01hello")
	h, _ := hubWith(t, 0)
	h.arrive(t, 1)
	h.last().give(fromGuest(1, hello))
	old := h.Accept()
	require.NotNil(t, old)
	remote, _ := old.Remote()
	assert.Equal(t, transport.Remote{Machine: "relay ", Relayed: true}, remote)
	msg, _ := old.Poll()
	assert.Equal(t, hello, msg)

	g := newLoose(guestID)
	c := g.dial(hostID.Fingerprint())
	g.last().give(wire.Buffer(nil).Bytes(proveHost(keyOf(hostID), testCode, c.nonce[:], testRoom, nil)))
	c.Remote()
	c.Send(session.Reliable, hello)
	c.Flush()
	assert.Equal(t, [][]byte{wire.Buffer(nil).Bytes(hello)}, g.last().sent())
}

func TestAMalformedClaimIsNeverSent(t *testing.T) {
	for _, claim := range []Claim{{"../x", "ab"}, {"k7qxm", "ab"}, {testCode, ""}, {testCode, "ab\r\ncd"}, {"", "ab"}} {
		h := newLoose(hostID)
		h.Host(testRoom, claim)
		assert.Zero(t, h.last().Claim)
	}
}

func TestAHostSaysWhenAnOldRelayGivesItsRoomAway(t *testing.T) {
	h, _ := hubWith(t, 0)
	h.last().say(`{"type":"closing","reason":"replaced"}`)
	h.pass(yieldFor)
	claim, err := h.Status()
	assert.Equal(t, testClaim, claim)
	assert.ErrorContains(t, err, "too old")
	assert.Equal(t, Held, err.(*Error).Reason) //nolint:errorlint // it is never wrapped
	assert.Len(t, h.pipes, 1)
	h.pass(time.Second / 2)
	assert.Len(t, h.pipes, 2)
}

func TestAHostReplacesATryThatWasTakenAndNeverAnswered(t *testing.T) {
	h := newLoose(hostID)
	h.Host(testRoom, testClaim)
	h.pass(redialEvery)
	require.Len(t, h.pipes, 2)
	assert.Equal(t, h.pipes[0].Request, h.pipes[1].Request)
	h.pipes[1].say(`{"type":"closing","reason":"replaced"}`)
	h.pass(redialEvery)
	require.Len(t, h.pipes, 3)
	assert.False(t, h.pipes[0].ended, "its welcome may be on the way")
	assert.Greater(t, h.pipes[2].Round, h.pipes[0].Round)

	// The welcome comes after all, too late to call the third try back.
	h.pipes[0].welcome()
	h.pipes[0].say(`{"type":"closing","reason":"replaced"}`)
	h.pass(2 * firstRetry)
	_, err := h.Status()
	assert.ErrorContains(t, err, "was lost")
	assert.Len(t, h.pipes, 4)
}

func TestWakingFromSleepIsNoSilence(t *testing.T) {
	h, _ := hubWith(t, 0)
	h.pass(pingAfter)
	h.Beat(time.Hour, 1)
	h.Accept()
	assert.True(t, h.Holds())
	h.pass(pongWithin)
	assert.False(t, h.Holds())
}

// FuzzFrames hands a host and a guest whatever a relay may send.
func FuzzFrames(f *testing.F) {
	nonce := make([]byte, nonceSize)
	f.Add([]byte(`{"type":"arrived","id":2}`), []byte(wire.Buffer(fromGuest(2, nonce)).Text(guestTag)))
	f.Add([]byte(`{"type":"joined","ticks":-4,"listing":"AAAA"}`),
		[]byte(wire.Buffer(nil).Bytes(proveHost(keyOf(hostID), testCode, nonce, testRoom, nonce))))
	f.Add([]byte(`{"type":"hosting","code":"\u001b[2J"}`), []byte{1, 0, 0, 0, 0xff, 0xff, 0xff})
	f.Add([]byte(`{"type":"closing","reason":"\u001b[2J"}`), []byte{})
	f.Fuzz(func(t *testing.T, text, data []byte) {
		assert.NotContains(t, (&Error{Reason: parseControl(text).Reason, cause: transport.ErrNoAnswer}).Error(), "\x1b")
		h, conns := hubWith(t, 1)
		g := newLoose(guestID)
		guest := g.dial(transport.Fingerprint{})
		clear(guest.nonce[:])
		for _, p := range []*loosePipe{h.last(), g.last()} {
			p.say("%s", text)
			p.give(data)
		}
		h.Accept()
		for _, conn := range append(conns, guest) {
			total := 0
			for msg, _ := conn.Poll(); msg != nil; msg, _ = conn.Poll() {
				total += len(msg)
				require.LessOrEqual(t, total, len(data))
			}
		}
		if claim, _ := h.Status(); claim.Code != "" {
			assert.Equal(t, claim.Code, CodeIn(claim.Code.Address()))
		}
	})
}
