package netplay_test

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// steps is a game in which each pilot counts the ticks that it spends moving.
type steps struct {
	Tick  uint32
	Moved [session.Seats]uint32
}

func (g *steps) Apply(row *session.Row) {
	if !row.Ticks() {
		return
	}
	g.Tick++
	for seat, in := range row.Inputs {
		if in.Moving {
			g.Moved[seat]++
		}
	}
}

func (g *steps) AppendState(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, g)
	return dst
}

func (g *steps) Restore(state []byte) error {
	_, err := binary.Decode(state, binary.LittleEndian, g)
	return err
}

func (g *steps) Status() session.Status                       { return session.Status{Tick: g.Tick} }
func (g *steps) Validate(session.Command, bool) error         { return errors.ErrUnsupported }
func (g *steps) Due(dst []session.Command) []session.Command  { return dst }
func (g *steps) Diff(_, _ []byte) (session.Difference, error) { return session.Difference{}, nil }

type rules struct{}

func (rules) Build() lobby.Build {
	return lobby.Build{Game: "Steps", Protocol: lobby.Protocol, Rules: 1}
}
func (rules) Content() []byte                           { return nil }
func (rules) CheckSetup([]byte) error                   { return nil }
func (rules) NewGame(session.Run) (session.Game, error) { return &steps{}, nil }

// Two devices play in virtual time, and the host leaves halfway. On a LAN each would have a
// transport.QUIC and a ticker instead.
func Example() {
	network := transport.NewNetwork(1, transport.Link{Delay: 5 * time.Millisecond})
	device := func(name string, key byte) (netplay.Device, transport.Endpoint) {
		d := netplay.Device{Rules: rules{}, Pilot: session.Pilot{Name: name}, Fingerprint: lobby.Fingerprint{key}, Random: rand.Reader}
		d.Steer = func(uint8) session.Input { return session.Quantize(1, 0, 0, 0) }
		d.Emit = func(event netplay.Event) {
			switch e := event.(type) {
			case netplay.Started:
				fmt.Println(name, "starts with", e.Pilots, "pilots")
			case netplay.HostChanged:
				fmt.Println(name, "has a new host at tick", e.Tick)
			case netplay.Ended:
				fmt.Println(name, "has", e.Reason, "at tick", e.Tick)
			}
		}
		return d, network.Endpoint(name, d.Fingerprint)
	}
	den, denEndpoint := device("den", 1)
	host := netplay.Host(den, denEndpoint, netplay.RoomOptions{ID: 7, Name: "Den", Seated: true, StartWith: 2, Ticks: 120})
	sofa, sofaEndpoint := device("sofa", 2)
	guest := netplay.Join(0, sofa, sofaEndpoint, netplay.Target{Address: "den"}, netplay.GuestOptions{Ready: true})

	for ; network.Now < 5*time.Second; network.Now += session.Interval {
		host.Beat(network.Now, 0)
		guest.Beat(network.Now, 0)
		if host.Status().Last.Number == 60 {
			host.Leave(true)
		}
	}
	// Output:
	// den starts with 2 pilots
	// sofa starts with 2 pilots
	// den has left at tick 60
	// sofa has a new host at tick 60
	// sofa has finished at tick 120
}
