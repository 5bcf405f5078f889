package server

import (
	"crypto/rand"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/station"
	"darkcosmos/internal/station/beat"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

func TestALateSignInReachesNoOtherConnection(t *testing.T) {
	network, log, c := transport.NewNetwork(1, transport.Link{Delay: time.Millisecond}), slog.New(slog.DiscardHandler), content.Default()
	s := &server{log: log, loop: beat.NewLoop(), signingIn: map[*netplay.Arrival]time.Duration{}, users: map[uint64]string{}}
	s.rooms = rooms.New(rooms.Config{Name: "main", Pilots: 4, MaxClients: 9, Content: c, Log: log, Ledger: &store.Writer{}, Emit: func(string, station.Event) {}})
	var arrivals []*netplay.Arrival
	s.router = netplay.Router{Listener: network.Endpoint("server", lobby.Fingerprint{1}), Arrive: func(a *netplay.Arrival) {
		arrivals, s.signingIn[a] = append(arrivals, a), giveUpAfter
	}}
	var player *station.Core
	var view station.View
	run := func() {
		for range 20 {
			network.Now += session.Interval
			s.router.Poll(network.Now)
			s.rooms.Poll(network.Now)
			player.Beat(network.Now, 0, [session.Seats]session.Input{})
		}
		player.Fill(&view)
	}
	// Every connection comes from the same address and port.
	device := network.Endpoint("device", lobby.Fingerprint{2})
	connect := func() {
		player = &station.Core{Content: c, Fingerprint: lobby.Fingerprint{2}, Random: rand.Reader}
		player.Emit = func(station.Event) {}
		player.Join(network.Now, device, netplay.Target{Address: "server"}, netplay.GuestOptions{}, false)
		run()
	}
	pass := func(id uint64, name string) auth.Pass {
		return auth.Pass{Pilot: store.Pilot{ID: id, User: name, Name: name, Profile: profile.New()}}
	}

	connect()
	player.Leave(false)
	connect()
	require.Len(t, arrivals, 2)
	s.signedIn(arrivals[0], pass(1, "Ann"), nil)
	clients := s.rooms.Count().Players
	assert.Zero(t, clients)
	run()
	assert.Equal(t, netplay.Connecting, view.Phase)

	s.expireSignIns(giveUpAfter)
	s.signedIn(arrivals[1], pass(2, "Bob"), nil)
	clients = s.rooms.Count().Players
	assert.Zero(t, clients)
	run()
	assert.ErrorContains(t, view.Err, "database did not answer")

	connect()
	s.signedIn(arrivals[2], pass(3, "Cy"), nil)
	run()
	assert.Equal(t, "Cy", view.Roster.Seats[0].Name)
}
