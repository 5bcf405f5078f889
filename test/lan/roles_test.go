//go:build linux

package lan

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net/netip"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/transport"
)

// Besides the CLI, a node can run this test binary in one of these roles.
var roles = map[string]func(ctx context.Context, args []string){
	"host": hostRole, "browse": browseRole, "stranger": strangerRole, "resolve": resolveRole, "android": androidRole, "phone": phoneRole,
}

func TestMain(m *testing.M) {
	if role := roles[os.Getenv("LAN_ROLE")]; role != nil {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		role(ctx, os.Args[1:])
		return
	}
	// The tests mostly wait, so more of them than there are cores can run at once.
	check(flag.Set("test.parallel", "6"))
	m.Run()
}

func startRole(node *lantest.Node, role string, args ...string) *lantest.Process {
	return node.Start("env", append([]string{"LAN_ROLE=" + role, os.Args[0]}, args...)...)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func emit(event, name string) {
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"event": event, "name": name, "ns": time.Now().UnixNano()}))
}

// bothSources is a role's configuration. LAN_APP makes the role another application, which uses Bonjour alone.
var bothSources = discovery.Config{App: os.Getenv("LAN_APP"), Beacon: os.Getenv("LAN_APP") == "", Bonjour: true}

// hostRole NAME COUNT announces NAME-0, NAME-1 and so on, each from a QUIC socket of its own.
func hostRole(ctx context.Context, args []string) {
	var hosts sync.WaitGroup
	for i := range must(strconv.Atoi(args[1])) {
		socket := must(transport.NewQUIC(must(netif.Listen(nil, 0)), transport.NewIdentity(), func() {}))
		room := discovery.Room{ID: rand.Uint64(), Name: fmt.Sprintf("%s-%d", args[0], i), MaxPilots: 4, Channel: "release"}
		emit("listening", room.Name)
		announcer := must(discovery.Announce(bothSources, socket, socket.Port(), []discovery.Room{room}))
		hosts.Go(func() {
			<-ctx.Done()
			announcer.Close()
		})
	}
	emit("ready", "")
	hosts.Wait()
}

func browseRole(ctx context.Context, _ []string) {
	emit("browsing", "")
	browser := must(discovery.Browse(bothSources))
	defer browser.Close()
	for listed := map[string]bool{}; ; {
		select {
		case <-ctx.Done():
			return
		case <-browser.Changed():
		}
		now := map[string]bool{}
		for _, h := range browser.Hosts() {
			if now[h.Name] = true; !listed[h.Name] {
				emit("found", h.Name)
			}
		}
		for name := range listed {
			if !now[name] {
				emit("lost", name)
			}
		}
		listed = now
	}
}

// strangerRole sends junk to node 1 and to everyone, and beacons of 20,000 invented hosts, in about 4 s.
func strangerRole(ctx context.Context, _ []string) {
	conn, random := must(netif.Listen(nil, 0)), rand.NewChaCha8([32]byte{})
	send := func(b []byte, to string) { check(netif.Write(conn, b, netip.MustParseAddrPort(to))) }
	emit("flooding", "")
	for i := 0; i < 20000 && ctx.Err() == nil; i++ {
		send(wire.Buffer("\x0dDC\x01").U16(uint16(10000+i)).U16(0).U64(random.Uint64()).Text("invented"), "10.77.0.255:7778")
		junk := make([]byte, 4+random.Uint64()%1400)
		_, _ = random.Read(junk)
		if i%2 == 0 {
			copy(junk, []byte{0x0d, 'D', 'C', byte(i / 2 % 7)})
		}
		send(junk, []string{"10.77.0.1:7777", "10.77.0.255:7778", "10.77.0.255:5353"}[i%3])
		if i%50 == 0 {
			time.Sleep(10 * time.Millisecond)
		}
	}
}
