package lobby_test

import (
	"crypto/rand"
	"fmt"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// A host admits one client and refuses another. The caller owns the clock and carries the messages.
func Example() {
	build := lobby.Build{Game: "Tag", Protocol: lobby.Protocol, Rules: 2}
	config := lobby.HostConfig{Build: build, Random: rand.Reader, CheckSetup: func([]byte) error { return nil }}
	host := lobby.NewHost(config, 7, "Den TV")
	host.Sit(session.Pilot{Name: "Host"})

	older := build
	older.Rules = 1
	for i, build := range []lobby.Build{build, older} {
		peer := session.Peer(i + 1)
		client := lobby.NewClient(0, lobby.Hello{Build: build, Pilot: session.Pilot{Name: "Guest"}}, lobby.Credentials{}, config.Device)
		host.Connect(0, peer, lobby.Origin{})
		toHost, _ := client.Output()
		for _, m := range toHost {
			host.Receive(0, peer, m.Data)
		}
		toClients, _ := host.Output()
		for _, m := range toClients {
			if m.To == peer {
				client.Receive(0, m.Data)
			}
		}
		_, events := client.Output()
		switch e := events[0].(type) {
		case lobby.Welcomed:
			fmt.Println("seat", e.Seat, "in", client.Roster().Name)
		case lobby.Ended:
			fmt.Println("refused:", e.Why.Text)
		}
	}
	// Output:
	// seat 1 in Den TV
	// refused: the version of the game rules is 2 there and 1 here. Update Tag on this device.
}
