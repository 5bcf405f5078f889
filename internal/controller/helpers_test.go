package controller

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const tick = time.Second / session.TickRate

// sofa is a hub in virtual time, and a device that notes what it is asked. Its own pilot has place 0 and
// seat 0, and the others get their seats from the top, so that a place that is taken for a seat shows.
type sofa struct {
	*Hub
	t      testing.TB
	now    time.Duration
	state  State
	asked  []string
	inputs [session.Seats]session.Input
}

func newSofa(t testing.TB) *sofa {
	s := &sofa{t: t, state: State{Phase: netplay.InLobby, Hulls: [game.HullCount]bool{true, false, true}}}
	s.Hub = NewHub(s, rand.Reader)
	s.state.Places[0], s.state.Roster.Seats[0] = Place{Here: true}, lobby.Member{Taken: true}
	return s
}

func (s *sofa) note(format string, args ...any) {
	s.asked = append(s.asked, fmt.Sprintf(format, args...))
}

// wasAsked returns the calls since it was last called.
func (s *sofa) wasAsked() []string {
	asked := s.asked
	s.asked = nil
	return asked
}

func (s *sofa) State() *State       { return &s.state }
func (s *sofa) PressKey(key string) { s.note("key %s", key) }

func (s *sofa) AddPilot(pilot session.Pilot) (int, error) {
	place := slices.IndexFunc(s.state.Places[:], func(p Place) bool { return !p.Here })
	if place < 0 {
		return 0, errors.New("the room is full")
	}
	seat := uint8(session.Seats - place)
	s.state.Places[place] = Place{Here: true, Seat: seat}
	s.state.Roster.Seats[seat] = lobby.Member{Taken: true, Pilot: pilot}
	s.note("add %s", pilot.Name)
	return place, nil
}

func (s *sofa) RestPilot(place int, resting bool) error {
	s.note("rest %d %v", place, resting)
	return nil
}

func (s *sofa) RemovePilot(place int) error {
	s.state.Roster.Seats[s.state.Places[place].Seat] = lobby.Member{}
	s.state.Places[place] = Place{}
	s.note("remove %d", place)
	return nil
}

func (s *sofa) WishFor(place int, ready bool, pilot session.Pilot) error {
	s.state.Roster.Seats[s.state.Places[place].Seat] = lobby.Member{Taken: true, Ready: ready, Pilot: pilot}
	return nil
}

func (s *sofa) RequestFor(place int, c session.Command) error {
	s.note("place %d seat %d kind %d %v", place, c.Pilot, c.Kind, c.Args)
	return nil
}

func (s *sofa) setup(place int) game.Setup {
	setup, err := game.DecodeSetup(s.state.member(place).Setup)
	require.NoError(s.t, err)
	return setup
}

// lock gives the room a password, whose key is the word itself.
func (s *sofa) lock(key string) {
	host := lobby.NewHost(lobby.HostConfig{Random: rand.Reader}, 7, "Den")
	host.SetPassword([]byte(key))
	seats := s.state.Roster.Seats
	s.state.Roster = host.Roster()
	s.state.Roster.Seats = seats
}

func (s *sofa) beat() {
	s.now += tick
	s.inputs = [session.Seats]session.Input{}
	s.Steer(s.now, &s.inputs)
	s.Show(s.now)
}

func (s *sofa) pass(d time.Duration) {
	for end := s.now + d; s.now < end; {
		s.beat()
	}
}

// tab is a page's end of a link.
type tab struct {
	sofa           *sofa
	machine        string
	unread         [][]byte
	last           reply
	closed, locked bool
}

func (p *tab) Machine() string { return p.machine }
func (p *tab) Close()          { p.closed = true }

func (p *tab) Receive() ([]byte, bool) {
	if len(p.unread) == 0 {
		return nil, !p.locked
	}
	message := p.unread[0]
	p.unread = p.unread[1:]
	return message, true
}

func (p *tab) Send(message []byte) {
	p.last = reply{}
	require.NoError(p.sofa.t, json.Unmarshal(message, &p.last))
}

func (s *sofa) open(machine string) *tab {
	p := &tab{sofa: s, machine: machine}
	s.Connect(s.now, p)
	return p
}

// say sends messages that all arrive in one beat.
func (p *tab) say(messages ...string) *tab {
	for _, message := range messages {
		p.unread = append(p.unread, []byte(message))
	}
	p.sofa.beat()
	return p
}

// hello is from the browser of the one with that name.
func hello(name string, proof []byte) string {
	secret := sha256.Sum256([]byte(name))
	message, _ := json.Marshal(map[string]any{"do": "hello", "token": secret[:16], "name": name, "proof": proof})
	return string(message)
}

func (s *sofa) join(name string) *tab { return s.open("phone").say(hello(name, nil)) }

func (s *sofa) guess(machine, name, key string) *tab {
	p := s.open(machine).say(hello(name, nil))
	require.NotNil(s.t, p.last.Challenge)
	return p.say(hello(name, prove(key, p.last.Challenge.Nonce)))
}

func prove(key string, nonce []byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(slices.Concat(nonce, make([]byte, 32)))
	return mac.Sum(nil)
}

// screen waits for the next one.
func (p *tab) screen() *screen {
	p.sofa.pass(showEvery)
	require.NotNil(p.sofa.t, p.last.Screen, "it has ended with %v", p.last.End)
	return p.last.Screen
}

func (p *tab) endedWith(want *end) {
	p.sofa.t.Helper()
	require.Equal(p.sofa.t, want, p.last.End)
	require.True(p.sofa.t, p.closed)
}
