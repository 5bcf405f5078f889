// Command tag is a second game on the public packages alone. Start one copy with -host, and the
// others with no flag: they find it, and all play in lockstep.
package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"darkcosmos/discovery"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// appName keeps Tag's rooms and hellos apart from those of other games.
const appName = "Tag"

var (
	hosting = flag.Bool("host", false, "open a room instead of joining one")
	name    = flag.String("name", "Runner", "this player's name")
	players = flag.Int("players", 2, "start with this many")
	seconds = flag.Uint("seconds", 60, "the length of a game")
	local   = flag.Bool("local", false, "keep everything on this machine")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	lan, address := discovery.Config{App: appName, Beacon: true, Bonjour: true}, &net.UDPAddr{}
	if *local {
		lan.Interfaces, address.IP = []string{"lo"}, net.IPv4(127, 0, 0, 1)
	}
	socket, err := net.ListenUDP("udp", address)
	if err != nil {
		return err
	}
	identity := transport.NewIdentity()
	endpoint, err := transport.NewQUIC(socket, identity, func() {})
	if err != nil {
		return err
	}
	defer endpoint.Close()
	announcer, err := discovery.Announce(lan, endpoint, endpoint.Port(), nil)
	if err != nil {
		return err
	}
	defer announcer.Close()

	var s screen
	device := netplay.Device{
		Rules: rules{}, Pilot: session.Pilot{Name: *name}, Fingerprint: identity.Fingerprint(), Random: rand.Reader,
		Steer: func(uint8) session.Input { return s.input }, Emit: s.hear,
	}
	if *hosting {
		return s.play(announcer, netplay.Host(device, endpoint, netplay.RoomOptions{
			ID: mathrand.Uint64() | 1, Name: *name, Seated: true, StartWith: *players, Ticks: uint32(*seconds * session.TickRate),
		}))
	}
	host, err := find(lan)
	if err != nil {
		return err
	}
	options := netplay.GuestOptions{Ready: true, OnHostLoss: netplay.TakeOverOnLoss}
	return s.play(announcer, netplay.Join(0, device, endpoint, host, options))
}

// find returns the first room that answers.
func find(lan discovery.Config) (netplay.Target, error) {
	browser, err := discovery.Browse(lan)
	if err != nil {
		return netplay.Target{}, err
	}
	defer browser.Close()
	for timeout := time.After(5 * time.Second); ; {
		for _, h := range browser.Hosts() {
			if h.Reachable {
				return netplay.Target{Address: h.Addr.String(), Fingerprint: h.Fingerprint, Name: h.Name}, nil
			}
		}
		select {
		case <-browser.Changed():
		case <-timeout:
			return netplay.Target{}, errors.New("No game of Tag was found. Start one with -host.")
		}
	}
}

// screen is the terminal's side of the game.
type screen struct {
	input  session.Input
	game   *tag
	reason netplay.Ending // empty until the game is over
}

func (s *screen) hear(event netplay.Event) {
	switch e := event.(type) {
	case netplay.Opened:
		s.game = e.Game.(*tag)
	case netplay.Seated:
		fmt.Printf("You are number %d in %s's game.\r\n", e.Seat+1, e.Room)
	case netplay.Ended:
		s.reason = e.Reason
		fmt.Printf("The game is over (%s) at tick %d, with checksum %016x.\r\n", e.Reason, e.Tick, e.Checksum)
	}
}

// play beats until the player is out of the room.
func (s *screen) play(announcer *discovery.Announcer, player *netplay.Player) error {
	terminal, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err == nil {
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), terminal) }()
	}
	keys, beats, start := readKeys(), time.Tick(session.Interval), time.Now()
	for {
		select {
		case key := <-keys:
			if quarter := strings.IndexRune("dsaw", key); quarter >= 0 {
				s.input = session.Input{Moving: true, Move: uint8(64 * quarter)}
			} else if key == 'q' || key == 3 { // 3 is Ctrl-C
				player.Leave(true)
			}
		case <-beats:
			player.Beat(time.Since(start), 0)
		}
		if s.reason != "" {
			player.Leave(false)
		} else if s.game != nil && terminal != nil {
			fmt.Print(s.game.draw(player.Status().Roster))
		}
		// A guest may have become the host.
		if room, err := player.Hosted(); err == nil {
			announcer.SetRooms([]discovery.Room{room.Listing()})
		}
		// Once the game is played out it does not matter who closed the room first.
		if done, err := player.Done(); done && s.reason == netplay.Finished {
			return nil
		} else if done {
			return err
		}
	}
}

func readKeys() <-chan rune {
	keys := make(chan rune)
	go func() {
		for in := bufio.NewReader(os.Stdin); ; {
			key, _, err := in.ReadRune()
			if err != nil {
				return
			}
			keys <- unicode.ToLower(key)
		}
	}()
	return keys
}
