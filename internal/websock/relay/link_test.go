package relay

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const testCode = "K7QXM"

var (
	testRoom              = Room{ID: 7, Name: "Den"}
	testClaim             = Claim{Code: testCode, Secret: "5ec2e7"}
	hostID, guestID, liar = transport.Identity{1}, transport.Identity{2}, transport.Identity{3}
)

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

// party is a host and its guests, whose ids count from 1.
type party struct {
	*loose
	guests []*loose
	// change may alter what the host sends to a guest.
	change func([]byte) []byte
}

func newParty(id transport.Identity, room Room) *party {
	p := &party{loose: newLoose(id), change: func(data []byte) []byte { return data }}
	p.Host(room, Claim{})
	p.last().welcome()
	return p
}

// carry does a relay's work once each way, and returns the host's frames and the guests that it closed.
func (p *party) carry() (frames [][]byte, closed []uint32) {
	for i, g := range p.guests {
		g.Beat(0, 2)
		for _, data := range g.last().sent() {
			p.last().give(wire.Buffer(nil).U32(uint32(i + 1)).Raw(data))
		}
	}
	p.Beat(0, 2)
	frames = p.last().sent()
	for _, frame := range frames {
		for r := wire.NewReader(frame); r.Len() > 0; {
			_, id := r.U8(), r.U32()
			if data := r.Raw(int(r.U32())); len(data) == 0 {
				closed = append(closed, id)
			} else {
				p.guests[id-1].last().give(p.change(data))
			}
		}
	}
	return frames, closed
}

// arrive returns a new guest, before it has said anything.
func (p *party) arrive() *loose {
	g := newLoose(guestID)
	p.guests = append(p.guests, g)
	p.last().say(`{"type":"arrived","id":%d}`, len(p.guests))
	return g
}

// shake returns both ends of a guest's link. The host's is nil if the handshake failed.
func (p *party) shake(dial func(*Client) *Conn) (*Conn, transport.Conn) {
	g := p.arrive()
	conn := dial(g.Client)
	g.last().say(`{"type":"joined","ticks":2}`)
	p.carry()
	p.carry()
	return conn, p.Accept()
}

func (p *party) join(t testing.TB) (*Conn, transport.Conn) {
	guest, member := p.shake(func(c *Client) *Conn { return c.Dial(testCode, hostID.Fingerprint()) })
	require.NotNil(t, member)
	return guest, member
}

func pollAll(conn transport.Conn) (msgs []string, err error) {
	for {
		msg, err := conn.Poll()
		if msg == nil {
			return msgs, err
		}
		msgs = append(msgs, string(msg))
	}
}

func TestBothSidesProveTheKeysOfTheirCertificates(t *testing.T) {
	guest, member := newParty(hostID, testRoom).join(t)
	host, _ := guest.Remote()
	assert.Equal(t, hostID.Fingerprint(), host.Fingerprint)
	assert.Equal(t, testRoom, guest.Room)
	remote, _ := member.Remote()
	assert.Equal(t, guestID.Fingerprint(), remote.Fingerprint)
}

func TestAHubSendsTwoTicksInOneRecordAndLastWordsBeforeAClose(t *testing.T) {
	p := newParty(hostID, testRoom)
	guest, member := p.join(t)
	for _, row := range []string{"row 1", "row 2"} {
		member.Send(session.Repeat, []byte("copy"))
		member.Send(session.Reliable, []byte(row))
	}
	frames, _ := p.carry()
	const segment, length, tag = 9, 1, 16
	require.Len(t, frames, 1)
	assert.Len(t, frames[0], segment+length+2*(length+len("row 1"))+tag)

	member.Send(session.Reliable, []byte("bye"))
	member.Close()
	_, closed := p.carry()
	assert.Equal(t, []uint32{1}, closed)
	msgs, _ := pollAll(guest)
	assert.Equal(t, []string{"row 1", "row 2", "bye"}, msgs)
}

func TestAStateDoesNotHoldUpRows(t *testing.T) {
	p := newParty(hostID, testRoom)
	guest, member := p.join(t)
	for range 100 {
		member.Send(session.Bulk, make([]byte, 8<<10))
	}
	member.Send(session.Reliable, []byte("row"))
	p.carry()
	msgs, _ := pollAll(guest)
	require.Len(t, msgs, 2)
	assert.Equal(t, "row", msgs[0])
}

func TestLargeMessagesAreSplitOverFrames(t *testing.T) {
	p := newParty(hostID, testRoom)
	guest, member := p.join(t)
	var want []string
	for i := range byte(5) {
		msg := bytes.Repeat([]byte{i}, transport.MaxMessage)
		want = append(want, string(msg))
		guest.Send(session.Reliable, msg)
		member.Send(session.Reliable, msg)
	}
	frames, _ := p.carry()
	for _, frame := range frames {
		assert.LessOrEqual(t, len(frame), maxFrame)
	}
	for _, end := range []transport.Conn{guest, member} {
		msgs, err := pollAll(end)
		require.NoError(t, err)
		assert.True(t, slices.Equal(want, msgs))
	}
}

func TestAHubDropsAGuestThatItCannotKeepUpWith(t *testing.T) {
	p := newParty(hostID, testRoom)
	flooder, flooded := p.join(t)
	guest, member := p.join(t)
	for range 17 {
		flooder.Send(session.Reliable, make([]byte, transport.MaxMessage))
	}
	guest.Send(session.Reliable, []byte("input"))
	p.carry()
	_, err := flooded.Poll()
	require.ErrorIs(t, err, transport.ErrClosed)
	msg, _ := member.Poll()
	assert.Equal(t, "input", string(msg))
}

func TestAGuestShowsItsKeyOnlyToTheRightHost(t *testing.T) {
	link := func(host transport.Identity, room uint64) func(*Client) *Conn {
		invite, err := ParseLink(Server{host: "relay.test", secure: true}.Link(testCode, host.Fingerprint(), room))
		require.NoError(t, err)
		return func(c *Client) *Conn { return c.Follow(invite) }
	}
	for _, c := range []struct {
		dial    func(*Client) *Conn
		refusal string
	}{
		{link(hostID, testRoom.ID), ""},
		{link(liar, testRoom.ID), "not held by the host that made this link"},
		{link(hostID, 1<<60), "not held by the host that made this link"},
		{func(c *Client) *Conn { return c.Dial(testCode, liar.Fingerprint()) }, "did not prove"},
		{func(c *Client) *Conn { return c.Dial("AAAAA", transport.Fingerprint{}) }, "was changed on its way"},
	} {
		guest, member := newParty(hostID, testRoom).shake(c.dial)
		_, err := guest.Poll()
		if c.refusal == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, c.refusal)
		}
		assert.Equal(t, c.refusal == "", member != nil)
	}

	heir := newParty(liar, testRoom)
	heir.Inherit(newLoose(hostID).Vouch(testRoom.ID, liar.Fingerprint()))
	_, member := heir.shake(link(hostID, testRoom.ID))
	assert.NotNil(t, member, "a successor takes guests by the first host's link")
}

func TestARecordThatTheRelayChangesEndsTheLink(t *testing.T) {
	for name, change := range map[string]func([]byte) []byte{
		"altered":  func(data []byte) []byte { return append(data[:len(data)-1], ^data[len(data)-1]) },
		"repeated": func(data []byte) []byte { return slices.Concat(data, data) },
	} {
		p := newParty(hostID, testRoom)
		guest, member := p.join(t)
		p.change = change
		member.Send(session.Reliable, []byte("row"))
		p.carry()
		msgs, err := pollAll(guest)
		assert.Less(t, len(msgs), 2, name)
		assert.ErrorContains(t, err, "was changed on its way", name)
	}
}

func TestNothingIsPlayedInTheClear(t *testing.T) {
	for protocol, refusal := range map[uint16]string{1: "is 2 there and 1 here", lobby.Protocol: "could not be read"} {
		hello, _ := lobby.NewClient(0, lobby.Hello{Build: lobby.Build{Protocol: protocol}}, lobby.Credentials{}, lobby.Fingerprint{}).Output()
		p := newParty(hostID, testRoom)
		old := p.arrive()
		old.Open(Request{}).Send(Frame{Data: wire.Buffer(nil).Bytes(make([]byte, nonceSize)).Bytes(hello[0].Data)})
		frames, closed := p.carry()
		assert.Nil(t, p.Accept())
		assert.Equal(t, []uint32{1}, closed)
		assert.Contains(t, string(frames[0]), refusal)
		assert.NotContains(t, string(frames[0]), testRoom.Name)
	}

	g := newLoose(guestID)
	conn := g.Dial(testCode, transport.Fingerprint{})
	g.last().say(`{"type":"joined","ticks":2}`)
	g.last().give(wire.Buffer(nil).Bytes(oldAnswer(testCode, []byte(sealedMark))))
	_, err := conn.Poll()
	require.ErrorContains(t, err, "is 1 there and 2 here")
	assert.Len(t, g.last().sent(), 1, "only the opening")
}

func TestAMalformedClaimIsNeverSent(t *testing.T) {
	for _, claim := range []Claim{{"../x", "ab"}, {"k7qxm", "ab"}, {testCode, ""}, {testCode, "ab\r\ncd"}, {"", "ab"}} {
		h := newLoose(hostID)
		h.Host(testRoom, claim)
		assert.Zero(t, h.last().Claim)
	}
}

func TestAHostSaysWhenAnOldRelayGivesItsRoomAway(t *testing.T) {
	h := newParty(hostID, testRoom)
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
	h := newParty(hostID, testRoom)
	h.pass(pingAfter)
	h.Beat(time.Hour, 1)
	h.Accept()
	assert.True(t, h.Holds())
	h.pass(pongWithin)
	assert.False(t, h.Holds())
}

// FuzzFrames hands a host and a guest whatever a relay may send.
func FuzzFrames(f *testing.F) {
	second := wire.Buffer(nil).U32(2)
	f.Add([]byte(`{"type":"arrived","id":2}`), []byte(slices.Clone(second).Text(sealedMark).Text(sealedMark).Text("proof")))
	f.Add([]byte(`{"type":"arrived","id":2}`), []byte(slices.Clone(second).Bytes(make([]byte, nonceSize)).Text("\x01DKCM")))
	f.Add([]byte(`{"type":"joined","ticks":-4,"listing":"AAAA"}`), []byte(wire.Buffer(nil).Text(sealedMark+sealedMark+sealedMark)))
	f.Add([]byte(`{"type":"hosting","code":"\u001b[2J"}`), []byte{1, 0, 0, 0, 0xff, 0xff, 0xff})
	f.Add([]byte(`{"type":"closing","reason":"\u001b[2J"}`), []byte{})
	f.Fuzz(func(t *testing.T, text, data []byte) {
		assert.NotContains(t, (&Error{Reason: parseControl(text).Reason, cause: transport.ErrNoAnswer}).Error(), "\x1b")
		h, g := newParty(hostID, testRoom), newLoose(guestID)
		guest, member := h.join(t)
		newcomer := g.Dial(testCode, transport.Fingerprint{})
		for _, p := range []*loosePipe{h.last(), h.guests[0].last(), g.last()} {
			p.say("%s", text)
			p.give(data)
		}
		assert.Nil(t, h.Accept())
		for _, conn := range []transport.Conn{guest, member, newcomer} {
			msgs, _ := pollAll(conn)
			assert.Empty(t, msgs, "a relay can make no message up")
		}
		if claim, _ := h.Status(); claim.Code != "" {
			assert.Equal(t, claim.Code, CodeIn(claim.Code.Address()))
		}
	})
}

func TestGuestsThatComeAndGoUnansweredDoNotKeepAOneWayLinkAlive(t *testing.T) {
	h := newParty(hostID, testRoom)
	deaf := h.last()
	for id := 1; id <= 6; id++ {
		deaf.say(`{"type":"arrived","id":%d}`, id)
		h.pass(pingAfter / 2)
		deaf.say(`{"type":"left","id":%d}`, id)
	}
	assert.True(t, deaf.ended)
	assert.Len(t, h.pipes, 2)
}

// After a sleep, TCP may hold back what the host sends for seconds, while all that is sent to it arrives.
func TestOnlyAGuestThatIsInAndSpeaksKeepsAHostsLinkAlive(t *testing.T) {
	for _, speaks := range []bool{true, false} {
		h := newParty(hostID, testRoom)
		guest, _ := h.join(t)
		link := h.last()
		for id := uint32(2); id <= 6; id++ {
			link.say(`{"type":"arrived","id":%d}`, id)
			link.give(wire.Buffer(nil).U32(id).Text(sealedMark))
			if speaks {
				guest.Send(session.Reliable, []byte("input"))
				h.guests[0].Beat(0, 2)
				link.give(wire.Buffer(nil).U32(1).Raw(h.guests[0].last().sent()[0]))
			}
			h.pass(pingAfter / 2)
		}
		assert.Equal(t, !speaks, link.ended)
	}
}

func TestAHostWhoseAnswerToAProbeIsLostDialsAgainAfterOnePongsTime(t *testing.T) {
	h := newParty(hostID, testRoom)
	h.last().say(`{"type":"probe"}`)
	h.Accept()
	h.pass(pongWithin)
	assert.Len(t, h.pipes, 1)
	h.Beat(h.lastBeat, 1)
	assert.Len(t, h.pipes, 2)
}
