package discovery

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"darkcosmos/internal/lan/netif"
)

// headStart lets the first candidate win when all of them work.
const headStart = 20 * time.Millisecond

// Query asks all candidates for their status, and returns the rooms of the first that answers, in
// the host's order and with that address. There is at least one. It gives up after 3 s with the likely causes.
func Query(ctx context.Context, cfg Config, candidates []netip.AddrPort) ([]Host, error) {
	if err := cfg.app().check(); err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		return nil, errors.New("There is no address to ask.")
	}
	conn, err := netif.Listen(cfg.Interfaces, 0)
	if err != nil {
		return nil, err
	}
	var reader sync.WaitGroup
	defer reader.Wait()
	limited, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	replies := make(chan reply)
	serve(limited, &reader, conn, func(b []byte, _ netip.AddrPort) {
		if p, ok := parse(cfg.app().unwrap(b)).(reply); ok {
			select {
			case replies <- p:
			case <-limited.Done():
			}
		}
	})

	type attempt struct {
		candidate int
		at        time.Time
	}
	attempts, sweeps := map[uint64]attempt{}, make([]sweep, len(candidates))
	var sendErr error
	var sent, empty bool
	ask := func(i int) {
		nonce := rand.Uint64()
		attempts[nonce] = attempt{i, time.Now()}
		// Errors are retried too: macOS refuses packets while it asks the player for permission.
		sendErr = netif.Write(conn, cfg.app().wrap(sweeps[i].next(nonce).bytes()), netif.Unmap(candidates[i]))
		sent = sent || sendErr == nil
	}
	ask(0)
	for retry := time.After(headStart); ; {
		select {
		case <-retry:
			for i := range candidates {
				ask(i)
			}
			retry = time.After(2 * retryInterval)
		case p := <-replies:
			try, ok := attempts[p.nonce]
			if !ok {
				continue
			}
			delete(attempts, p.nonce)
			rooms, done, more := sweeps[try.candidate].add(p)
			if len(rooms) > 0 {
				return answered(rooms, netif.Unmap(candidates[try.candidate]), time.Since(try.at)), nil
			}
			if empty = empty || done; more {
				ask(try.candidate)
			}
		case <-limited.Done():
			switch {
			case errors.Is(ctx.Err(), context.Canceled):
				return nil, ctx.Err()
			case empty:
				return nil, fmt.Errorf("%s answers, but has no room open. Try again in a moment.", candidates[0])
			case sent:
				sendErr = nil
			}
			return nil, noAnswer(cfg, netif.Unmap(candidates[0]), sendErr)
		}
	}
}

func answered(rooms []Room, addr netip.AddrPort, ping time.Duration) []Host {
	hosts := make([]Host, len(rooms))
	for i, room := range rooms {
		hosts[i] = Host{Room: room, Addr: addr, Ping: ping, Reachable: true}
	}
	label(hosts)
	return hosts
}

// noAnswer says what was seen, and then what is likely. sendErr is set if no query left this device.
func noAnswer(cfg Config, addr netip.AddrPort, sendErr error) error {
	links, _ := netif.Links(cfg.Interfaces) // without them the message is the general one
	own := slices.IndexFunc(links, netif.Link.Shareable)
	ip := addr.Addr()
	away := netif.Find(links, ip) < 0
	causes := fmt.Sprintf("Check that the game is being hosted there, that the address and port match the host's screen, and that the host's firewall allows UDP port %d.", addr.Port())
	advice, sure := netif.Obstacle(links, ip, len(cfg.Interfaces) == 0, netif.IsRefusal(sendErr))
	switch {
	case netif.LoopbackOnly(cfg.Interfaces) && sendErr != nil:
		choice, undo := cfg.app().loopback()
		causes = fmt.Sprintf("%s reaches only 127.0.0.1. Use that address, or %s.", choice, undo)
	case ip.IsLoopback() && sendErr == nil:
		causes = fmt.Sprintf("That address is this device itself, and nothing is hosted on its UDP port %d. Start the host, or type the address that the host's screen shows.", addr.Port())
	case away && own < 0:
		causes = "This device is not on a network. Connect it to the host's Wi-Fi or cable."
	case sure:
		causes = advice
	case away && sendErr != nil:
		causes = fmt.Sprintf("This device is on %s and has no route to that address. Check the address, and that both devices are on the same network.", links[own].Prefix.Masked())
	case away:
		causes = fmt.Sprintf("It is outside this device's network, %s, so check that both are on the same one. %s", links[own].Prefix.Masked(), causes)
	case sendErr != nil:
		causes = fmt.Sprintf("This device could not send to it (%v). Check its own firewall and VPN.", cause(sendErr))
	default:
		causes = sentences(advice, causes, netif.Isolation)
	}
	if runtime.GOOS == "darwin" && !ip.IsLoopback() {
		causes += " " + cfg.app().name() + " also needs System Settings > Privacy & Security > Local Network."
	}
	return fmt.Errorf("No answer from %s. %s", addr, causes)
}

// cause is the innermost error, without the socket addresses that wrap it.
func cause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
