package session_test

import (
	"fmt"
	"time"

	"darkcosmos/session"
)

// A host and a client run a toy game. The caller owns the clock and carries the messages.
func Example() {
	const peer session.Peer = 1
	run := session.Run{Limit: 90, Start: session.Start{Pilots: [session.Seats]*session.Pilot{{Name: "Host"}, {Name: "Guest"}}}}
	hostGame, clientGame := &toy{}, &toy{}
	host, client := session.NewHost(run, hostGame, 0), session.NewClient(run, clientGame, 1, false)
	host.Attach(peer, 1, false)

	for now := time.Duration(0); !client.Ended(); now += session.Interval {
		client.Frame(now, session.Quantize(1, 0, 0, 0))
		toHost, _ := client.Output()
		for _, m := range toHost {
			host.Receive(now, peer, m.Data)
		}
		host.Beat(session.Input{})
		toClient, _ := host.Output()
		for _, m := range toClient {
			client.Receive(m.Data)
		}
	}
	fmt.Println(hostGame.Steps, clientGame.Steps)
	// Output: [0 90 0 0] [0 90 0 0]
}
