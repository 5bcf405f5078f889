package controller

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

const south, still = `{"do":"stick","x":0,"y":1}`, `{"do":"stick","x":0,"y":0}`

func TestAControllerSteersOnlyItsOwnPlaceInTheNextBeat(t *testing.T) {
	s := newSofa(t)
	s.join("Ada")
	ben := s.join("Ben")
	ben.say(`{"do":"dash"}`, `{"do":"stick","x":1,"y":0}`, `{"do":"decoy"}`, south)
	assert.Equal(t, [4]session.Input{2: {Moving: true, Move: 64, Dash: true, Decoy: true}}, s.inputs)
	s.beat()
	assert.Equal(t, [4]session.Input{2: {Moving: true, Move: 64}}, s.inputs, "a press counts once")
	assert.Equal(t, [4]bool{1: true, 2: true}, s.Places())

	ben.say(`{"do":"stick","x":1,"y":0,"seat":3}`).endedWith(endGarbled)
	assert.Zero(t, s.inputs)
}

func TestOrdersAreForTheControllersOwnSeat(t *testing.T) {
	s := newSofa(t)
	s.join("Ada").say(`{"do":"drones"}`, `{"do":"pick","roll":5,"choice":2}`, `{"do":"pause"}`, `{"do":"resume"}`)
	own := func(kind session.Kind, args string) string {
		return fmt.Sprintf("place 1 seat 3 kind %d [%s]", kind, args)
	}
	assert.Equal(t, []string{
		"add Ada", own(game.KindDeployDrones, ""), own(game.KindPick, "5 0 0 0 2"),
		own(session.KindPause, ""), own(session.KindResume, ""),
	}, s.wasAsked())
}

func TestAQuietPhoneLetsGoThenRestsAndComesBack(t *testing.T) {
	s := newSofa(t)
	ada := s.join("Ada").say(south)
	s.pass(releaseAfter)
	assert.Zero(t, s.inputs)
	assert.Equal(t, []string{"add Ada"}, s.wasAsked())
	s.pass(restAfter - releaseAfter)
	assert.Equal(t, []string{"rest 1 true"}, s.wasAsked())
	ada.say(south)
	assert.True(t, s.inputs[1].Moving)
	assert.Equal(t, []string{"rest 1 false"}, s.wasAsked())
	s.pass(lobby.SilenceTimeout)
	ada.endedWith(nil)
}

func TestALockedPhoneRestsAtOnceAndNeedsOnlyItsToken(t *testing.T) {
	s := newSofa(t)
	ada := s.join("Ada").say(south)
	ada.locked = true
	s.beat()
	assert.Zero(t, s.inputs)
	assert.Equal(t, []string{"add Ada", "rest 1 true"}, s.wasAsked())

	s.lock("secret")
	s.state.Roster.Closed, s.state.Phase = true, netplay.Flying
	s.pass(2 * lobby.SeatHold)
	assert.Equal(t, "Ada", s.join("Ada").screen().Name)
	assert.Equal(t, []string{"rest 1 false"}, s.wasAsked())
}

func TestTheLobbyKeepsASeatOnlyForSeatHold(t *testing.T) {
	s := newSofa(t)
	s.join("Ada").locked = true
	s.pass(lobby.SeatHold - time.Second)
	assert.True(t, s.Places()[1])
	s.pass(time.Second)
	assert.Equal(t, []string{"add Ada", "rest 1 true", "remove 1"}, s.wasAsked())
	assert.Zero(t, s.Places())
}

func TestASecondTabReplacesTheFirst(t *testing.T) {
	s := newSofa(t)
	first := s.join("Ada").say(south)
	second := s.join("Ada")
	first.endedWith(endReplaced)
	first.say(south)
	assert.Zero(t, s.inputs)
	second.say(south)
	assert.True(t, s.inputs[1].Moving)
	assert.Equal(t, []string{"add Ada"}, s.wasAsked())
}

func TestEachWayOutIsTold(t *testing.T) {
	s := newSofa(t)
	ada, ben, cy := s.join("Ada"), s.join("Ben"), s.join("Cy")
	s.join("Di").endedWith(&end{"refused", "The room is full."})
	s.lock("secret")
	s.join("Di").endedWith(endFull)

	ada.say(`{"do":"leave"}`).endedWith(endLeft)
	assert.False(t, s.state.Places[1].Here)
	s.state.Roster.Closed = true
	s.join("Ada").endedWith(endClosed)

	require.NoError(t, s.RemovePilot(2))
	s.beat()
	ben.endedWith(endRemoved)
	s.Close(nil)
	cy.endedWith(endGone)
}

func TestAKickedPhoneStaysOutAndARefusedOneDoesNot(t *testing.T) {
	s := newSofa(t)
	ada, ben := s.join("Ada"), s.join("Ben")
	require.NoError(t, s.RemovePilot(1))
	s.Unseated(1, &lobby.Refusal{Reason: lobby.Kicked})
	require.NoError(t, s.RemovePilot(2))
	s.Unseated(2, &lobby.Refusal{Reason: lobby.Full, Text: "no seat is free."})
	ada.endedWith(endKicked)
	ben.endedWith(&end{"refused", "No seat is free."})
	s.join("Ada").endedWith(endKicked)
	assert.Equal(t, "Ben", s.join("Ben").screen().Name)
}

func TestWrongPasswordsAreLimitedByAddress(t *testing.T) {
	s := newSofa(t)
	s.lock("secret")
	overheard := s.open("a").say(hello("Eve", nil)).last.Challenge.Nonce
	s.open("a").say(hello("Eve", nil)).say(hello("Eve", prove("secret", overheard))).endedWith(endPassword)
	for range guessesPerMinute - 1 {
		s.guess("a", "Eve", "wrong").endedWith(endPassword)
	}
	s.guess("a", "Eve", "secret").endedWith(endGuesses)
	assert.Empty(t, s.wasAsked())
	assert.Equal(t, "Ada", s.guess("b", "Ada", "secret").screen().Name)
	s.pass(time.Minute / guessesPerMinute)
	assert.Equal(t, "Eve", s.guess("a", "Eve", "secret").screen().Name)
}

func TestAPilotHasTheDevicesShopAndItsOwnHull(t *testing.T) {
	s := newSofa(t)
	s.state.Setup.Boosts[0] = 2
	ada := s.open("phone").say(strings.Replace(hello("Ada", nil), "{", `{"hull":1,`, 1))
	assert.Equal(t, s.state.Setup, s.setup(1), "hull 1 is locked")
	ada.say(`{"do":"ready","ready":true}`, `{"do":"hull","hull":2}`, `{"do":"hull","hull":1}`, `{"do":"hull","hull":200}`)
	assert.Equal(t, errHull.Error(), ada.screen().Note)

	s.state.Setup.Boosts[0] = 3
	shown := ada.say(`{"do":"name","name":" A\u202e\nda "}`).screen()
	assert.Equal(t, new(pilot).fitted(s.state.Setup, 2), s.setup(1))
	assert.True(t, shown.Lobby.Ready)
	assert.NotRegexp(t, "[\u202e\n]|^ ", shown.Name)

	s.state.Setup.Boosts[0] = 4
	s.beat()
	assert.Equal(t, new(pilot).fitted(s.state.Setup, 2), s.setup(1), "a purchase reaches the pilot unasked")
}

func TestMenusNeedTheHostsLeave(t *testing.T) {
	s := newSofa(t)
	ada := s.join("Ada").say(`{"do":"key","key":"Up"}`)
	assert.Equal(t, errMenus.Error(), ada.screen().Note)
	s.state.Menus = true
	assert.True(t, ada.say(`{"do":"key","key":"Return"}`).screen().Menus)
	ada.say(`{"do":"key","key":"F11"}`).endedWith(endGarbled)
	assert.Equal(t, []string{"add Ada", "key Return", "rest 1 true"}, s.wasAsked())
}

func TestTheScreenShowsTheSeatsOwnShip(t *testing.T) {
	s := newSofa(t)
	ada := s.join("Ada")
	var start session.Start
	start.Pilots[3] = &session.Pilot{Name: "Ada"}
	sim, err := game.New(content.Default(), start)
	require.NoError(t, err)
	s.state.Sim, s.state.Phase, s.state.Last.Pause = sim, netplay.Flying, session.PausedBy(0)
	s.state.Roster.Seats[0].Name = "Den"
	shown, full := ada.screen(), sim.Pilot(3).MaxHealth
	assert.Equal(t, "#5ce884", shown.Colour)
	assert.Equal(t, "Paused by Den", shown.Status)
	assert.Equal(t, &shipScreen{Health: full, MaxHealth: full, Dash: 100, Decoy: 100, Drones: 100}, shown.Ship)
}

func TestRatesAreBounded(t *testing.T) {
	s := newSofa(t)
	ada := s.join("Ada").say(slices.Repeat([]string{`{"do":"pause"}`}, 50)...)
	assert.Len(t, s.wasAsked(), 1+ordersBurst)
	assert.Equal(t, errHasty.Error(), ada.screen().Note)

	ada.say(slices.Repeat([]string{still}, 2*floodBurst)...)
	assert.Len(t, ada.unread, 2*floodBurst-maxUnread)
	s.pass(time.Second)
	ada.endedWith(endFlooded)

	s.wasAsked()
	for range 60 {
		s.open("phone").say(hello("Ben", nil), `{"do":"leave"}`)
	}
	assert.LessOrEqual(t, len(s.wasAsked()), 2*(arrivalsBurst+arrivalsPerSecond))
}

func TestAStrangerWithoutAHelloGetsNothing(t *testing.T) {
	s := newSofa(t)
	for _, message := range []string{south, `{"do":"hello","token":"AAAA"}`, hello("Ada", nil) + "{}", "", "null", "\xff"} {
		s.open("phone").say(message).endedWith(endGarbled)
	}
	silent := s.open("phone")
	s.pass(lobby.SilenceTimeout)
	silent.endedWith(nil)
	assert.Empty(t, s.wasAsked())
}

func FuzzOrders(f *testing.F) {
	for _, seed := range []string{south, `{"do":"hull","hull":255}`, `{"do":"stick","x":1e308,"y":-1e308}`, hello("Ben", nil)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		s := newSofa(t)
		s.join("Ben")
		before := s.state.member(1)
		s.join("Ada").say(message)
		assert.Zero(t, s.inputs[0])
		assert.Zero(t, s.inputs[1])
		assert.Equal(t, before, s.state.member(1))
	})
}

func TestAPhoneHasItsOwnAssist(t *testing.T) {
	s := newSofa(t)
	ada := s.join("Ada")
	s.join("Bo")
	ada.say(`{"do":"assist","assist":true}`)
	s.beat()
	assert.True(t, ada.screen().Assist)
	assert.Equal(t, [2]bool{true, false}, [2]bool{s.setup(1).Assist, s.setup(2).Assist})
}
