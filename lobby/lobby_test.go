package lobby

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/session"
)

var (
	build      = Build{Protocol: Protocol, Rules: 1, Channel: "release", App: "1.0", Platform: "linux/amd64", Content: 2, Arenas: 3, Probe: 4}
	hostDevice = Fingerprint{0xaa}
)

// den is a host and its clients, whose messages take no time.
type den struct {
	*Host
	clients []*visitor
	events  []Event
	now     time.Duration
	// heard is all that the host received, which is what a relay or an impostor would see.
	heard []byte
}

type visitor struct {
	*Client
	events []Event
}

func newDen() *den {
	d := &den{Host: NewHost(HostConfig{
		Build: build, Content: bytes.Repeat([]byte{7}, 40<<10), Device: hostDevice, Random: rand.NewChaCha8([32]byte{}),
		CheckSetup: func(setup []byte) error {
			if len(setup) > 2 {
				return errors.New("that hull does not exist")
			}
			return nil
		},
	}, 7, "Den")}
	d.Sit(session.Pilot{Name: "Host"})
	return d
}

func (d *den) enter(name string, credentials Credentials, adjust ...func(*Hello)) *visitor {
	hello := Hello{Build: build, Pilot: session.Pilot{Name: name}, Device: Fingerprint{byte(len(d.clients) + 1)}, CanHost: true}
	for _, f := range adjust {
		f(&hello)
	}
	return d.connect(NewClient(d.now, hello, credentials, hostDevice), name)
}

func (d *den) connect(c *Client, machine string) *visitor {
	v := &visitor{Client: c}
	d.clients = append(d.clients, v)
	d.Connect(d.now, session.Peer(len(d.clients)), Origin{Machine: machine, Address: machine + ":1"})
	d.carry()
	return v
}

// carry delivers messages until there are none.
func (d *den) carry() {
	for busy := true; busy; {
		busy = false
		for i, v := range d.clients {
			messages, events := v.Output()
			v.events = append(v.events, events...)
			for _, m := range messages {
				d.heard = append(d.heard, m.Data...)
				d.Receive(d.now, session.Peer(i+1), m.Data)
			}
		}
		messages, events := d.Output()
		d.events = append(d.events, events...)
		for _, m := range messages {
			busy = true
			d.clients[m.To-1].Receive(d.now, m.Data)
		}
	}
}

func (d *den) wait(span time.Duration) {
	for end := d.now + span; d.now < end; {
		d.now += 50 * time.Millisecond
		d.Advance(d.now, [session.Seats]time.Duration{1: 90 * time.Millisecond})
		for _, v := range d.clients {
			v.Advance(d.now)
		}
		d.carry()
	}
}

func only[E Event](events []Event) (found []E) {
	for _, e := range events {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func (v *visitor) refused(t *testing.T, reason Reason, text string) {
	t.Helper()
	ended := only[Ended](v.events)
	require.Len(t, ended, 1)
	assert.Equal(t, reason, ended[0].Why.Reason)
	assert.Contains(t, ended[0].Why.Text, text)
}

func (v *visitor) welcomed(t *testing.T) Welcomed {
	t.Helper()
	require.Empty(t, only[Ended](v.events))
	require.Len(t, only[Welcomed](v.events), 1)
	return only[Welcomed](v.events)[0]
}

func TestParityNamesBothValues(t *testing.T) {
	for _, c := range []struct {
		change func(*Hello)
		reason Reason
		text   string
	}{
		{func(h *Hello) { h.Build.Protocol = 9 }, WrongProtocol, "is 2 there and 9 here. Update Dark Cosmos on the host."},
		{func(h *Hello) { h.Build.Rules = 0 }, WrongRules, "is 1 there and 0 here. Update Dark Cosmos on this device."},
		{func(h *Hello) { h.Build.Channel = "dev" }, WrongChannel, "it is a release build and this is a dev build"},
		{func(h *Hello) { h.Build.Probe = 5 }, WrongProbe, "0000000000000004 there (1.0 on linux/amd64) and 0000000000000005 here"},
		{func(h *Hello) { h.Pilot.Setup = []byte{1, 2, 3} }, WrongSetup, "that hull does not exist"},
		{func(h *Hello) { h.Pilot.Setup = make([]byte, 60000) }, BadHello, "above the limit of 256"},
	} {
		d := newDen()
		d.enter("a", Credentials{}, c.change).refused(t, c.reason, c.text)
		assert.Empty(t, d.guests)
	}
	newDen().enter("a", Credentials{}, func(h *Hello) { h.Build.App, h.Build.Platform = "2.0", "darwin/arm64" }).welcomed(t)
}

func TestContentIsFetchedAndAdopted(t *testing.T) {
	d := newDen()
	d.SetPassword(PasswordKey("open", 7))
	v := d.enter("a", Credentials{Password: "open"}, func(h *Hello) { h.Build.Arenas = 9 })
	require.Equal(t, []ContentFetched{{Content: d.config.Content}}, only[ContentFetched](v.events))
	v.Adopt(build.Content, build.Arenas)
	d.carry()
	v.welcomed(t)
}

func TestUnfinishedHandshakeTimesOut(t *testing.T) {
	d := newDen()
	d.enter("a", Credentials{}, func(h *Hello) { h.Build.Content = 9 })
	d.wait(handshakeTimeout - time.Second)
	assert.Len(t, d.guests, 1)
	d.wait(time.Second)
	assert.Empty(t, d.guests)
}

func TestSeatsAndReadyMarksStayInStep(t *testing.T) {
	d := newDen()
	var crew []*visitor
	for seat := range uint8(3) {
		crew = append(crew, d.enter("a", Credentials{}))
		assert.Equal(t, seat+1, crew[seat].welcomed(t).Seat)
	}
	d.enter("fifth", Credentials{}).refused(t, Full, "full")
	crew[0].Leave()
	crew[1].Wish(true, []byte{2})
	d.Choose(0, 2, 5)
	d.wait(time.Second)
	roster := crew[2].Roster()
	assert.Equal(t, d.Roster(), roster)
	taken, ready := roster.Count()
	assert.Equal(t, [2]int{3, 2}, [2]int{taken, ready})
	assert.Equal(t, []uint8{2, 3}, roster.Successors())
	assert.Equal(t, session.Start{Seed: 1, Arena: 2, Flags: 5, Pilots: [session.Seats]*session.Pilot{
		{Name: "Host"}, nil, {Name: "a", Setup: []byte{2}}, {Name: "a"},
	}}, d.NextStart(1))
	assert.Equal(t, uint8(1), d.enter("next", Credentials{}).welcomed(t).Seat)
}

func TestClosedRoomStillTakesItsOwnPilotsBack(t *testing.T) {
	d := newDen()
	v := d.enter("a", Credentials{})
	d.SetClosed(true)
	d.SetPassword(PasswordKey("open", 7))
	d.enter("b", Credentials{}).refused(t, Closed, "closed the room to newcomers")
	assert.Equal(t, v.welcomed(t), d.connect(v.Again(d.now, hostDevice), "a").welcomed(t))
	v.refused(t, Replaced, "rejoined")
}

func TestClaimIsGoodForOneHostOnly(t *testing.T) {
	d := newDen()
	v := d.enter("a", Credentials{})
	d.StartRun(d.now, session.Run{}, false)
	// An impostor passes on the hello that was meant for it.
	d.connect(v.Again(d.now, Fingerprint{0xbb}), "impostor").refused(t, SeatGone, "no seat is kept")
	ticket := v.welcomed(t).Ticket
	assert.NotContains(t, string(d.heard), string(ticket[:8]))
}

func TestPassword(t *testing.T) {
	d := newDen()
	d.SetPassword(PasswordKey("Zoë's moon", 7))
	d.enter("a", Credentials{}).refused(t, WrongPassword, "it needs a password")
	d.enter("a", Credentials{Password: " Zoe\u0308's moon\n"}).welcomed(t)
	assert.NotContains(t, string(d.heard), "moon")
	assert.NotContains(t, string(d.heard), string(d.roster.passwordKey))

	withKey := func(machine string, key []byte, host Fingerprint) *visitor {
		c := NewClient(d.now, Hello{Build: build, Spectator: true}, Credentials{}, host)
		c.key = key
		return d.connect(c, machine)
	}
	key := d.roster.passwordKey
	withKey("impostor", key, Fingerprint{0xbb}).refused(t, WrongPassword, "wrong")
	for range guessesPerMinute {
		withKey("guesser", []byte("guess"), hostDevice).refused(t, WrongPassword, "wrong")
	}
	withKey("guesser", key, hostDevice).refused(t, TooManyTries, "5 a minute")
	for range 2 * guessesPerMinute {
		withKey("party", key, hostDevice).welcomed(t)
	}
	d.wait(13 * time.Second)
	withKey("guesser", key, hostDevice).welcomed(t)
}

func TestChat(t *testing.T) {
	d := newDen()
	v := d.enter("Zo\u202eë\x1b[2J", Credentials{})
	require.NoError(t, v.Say("a\x07b\nc\u2066"))
	d.carry()
	assert.Equal(t, []Line{{Seat: 1, From: "Zoë[2J", Text: "ab c"}}, only[Line](d.events))

	assert.NoError(t, v.Say(strings.Repeat("🎮", 500)))
	assert.ErrorContains(t, v.Say(strings.Repeat("x", 501)), "the limit is 500")
	assert.Error(t, v.Say(" \n"))
	d.wait(time.Second)
	for range 6 {
		require.NoError(t, v.Say("again"))
	}
	d.carry()
	assert.Len(t, d.Chat(), 2+5)
	assert.Contains(t, v.Chat()[7].Text, "5 lines a second")

	for i := range 60 {
		d.wait(200 * time.Millisecond)
		require.NoError(t, d.Say(d.now, fmt.Sprint(i)))
	}
	d.carry()
	history := d.enter("b", Credentials{}).Chat()
	require.Len(t, history, 50)
	assert.Equal(t, Line{From: "Host", Text: "10", Earlier: true}, history[0])
	assert.Equal(t, "59", history[49].Text)
}

func TestHeartbeatsMeasureTheRoundTripAndOutliveTheStampWrapping(t *testing.T) {
	d := newDen()
	d.now = 1<<32*time.Microsecond - 3*time.Second
	v := d.enter("a", Credentials{})
	for range 25 {
		d.now += heartbeatEvery
		d.Advance(d.now, [session.Seats]time.Duration{1: 90 * time.Millisecond})
		down, _ := d.Output()
		v.Receive(d.now+30*time.Millisecond, down[0].Data)
		v.Advance(d.now + 100*time.Millisecond)
		up, _ := v.Output()
		d.Receive(d.now+110*time.Millisecond, 1, up[0].Data)
	}
	assert.InDelta(t, 40*time.Millisecond, v.Ping(), float64(10*time.Microsecond))
	assert.Equal(t, Health{Ping: 40 * time.Millisecond, Behind: 90 * time.Millisecond, Quiet: 140 * time.Millisecond}, v.Health()[1])
}

func TestSilenceInTheLobbyKeepsTheSeatAndItsMark(t *testing.T) {
	d := newDen()
	v := d.enter("a", Credentials{})
	v.Wish(true, nil)
	d.carry()
	v.ended = true
	d.wait(SilenceTimeout - 100*time.Millisecond)
	assert.Empty(t, only[Parked](d.events))
	d.wait(100 * time.Millisecond)
	assert.Equal(t, []Parked{{Seat: 1}}, only[Parked](d.events))
	assert.True(t, d.roster.Seats[1].Ready)
	assert.Equal(t, SeatHold, d.Health()[1].Kept)
	d.wait(SeatHold - 100*time.Millisecond)
	assert.Empty(t, only[Freed](d.events))
	d.wait(100 * time.Millisecond)
	assert.Equal(t, []Freed{{Seat: 1}}, only[Freed](d.events))
}

// FuzzReceive gives a host and a client messages from a hostile peer, before and after admission.
func FuzzReceive(f *testing.F) {
	for _, seed := range goldenMessages() {
		f.Add(seed.msg, seed.msg)
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		d := newDen()
		honest, hostile := d.enter("honest", Credentials{}), d.enter("hostile", Credentials{})
		fresh := d.enter("fresh", Credentials{}, func(h *Hello) { h.Build.Content = 9 })
		for _, msg := range [][]byte{a, b} {
			d.Receive(d.now, 2, msg)
			d.Receive(d.now, 3, msg)
			hostile.Receive(d.now, msg)
			fresh.Receive(d.now, msg)
			d.wait(100 * time.Millisecond)
		}
		honest.welcomed(t)
		require.Equal(t, d.Roster(), honest.Roster())
	})
}

func TestHostWithoutASeatHasNoSetup(t *testing.T) {
	assert.ErrorContains(t, NewHost(newDen().config, 7, "Den").SetSetup(nil), "no seat")
}

func TestSavedSeatOutlastsALostLinkInTheLobby(t *testing.T) {
	saved := newDen()
	tickets := Credentials{Tickets: []Ticket{saved.enter("a", Credentials{}).welcomed(t).Ticket}}
	key := saved.roster.Seats[1].Key

	d := &den{Host: ResumeHost(saved.config, saved.Roster(), 0)}
	d.enter("a", tickets).welcomed(t)
	d.Disconnect(d.now, 1)
	assert.EqualValues(t, 2, d.enter("newcomer", Credentials{}).welcomed(t).Seat)
	assert.EqualValues(t, 1, d.enter("a", tickets).welcomed(t).Seat)
	assert.Equal(t, key, d.roster.Seats[1].Key)

	d.Disconnect(d.now, 2)
	assert.False(t, d.roster.Seats[2].Saved, "a newcomer has no saved ship")
	d.StartRun(d.now, session.Run{}, true)
	d.EndRun()
	d.Disconnect(d.now, 3)
	assert.False(t, d.roster.Seats[1].Saved, "the saved run is over")
}
