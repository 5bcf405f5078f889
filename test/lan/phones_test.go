//go:build linux

package lan

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/unix"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/transport"
)

// resolveRole NAME OWN_ADDRESS asks for a name as Android does: from a port of its own, where it hears no multicast.
func resolveRole(_ context.Context, args []string) {
	conn := must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.ParseIP(args[1])}))
	query := new(dns.Msg).SetQuestion(args[0]+".", dns.TypeA)
	must(conn.WriteTo(must(query.Pack()), &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}))
	buf := make([]byte, 1500)
	var reply dns.Msg
	check(reply.Unpack(buf[:must(conn.Read(buf))]))
	if reply.Id == query.Id {
		fmt.Println(reply.Answer)
	}
}

// androidRole PROGRAM ARGS runs a program that may not bind a netlink socket, as an app on Android 13 may not.
func androidRole(_ context.Context, args []string) {
	const load, equals, leave = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET
	const call, thirdArgument = 0, 32 // offsets in seccomp_data
	filter := []unix.SockFilter{
		{Code: load, K: call}, {Code: equals, K: unix.SYS_BIND, Jf: 3},
		{Code: load, K: thirdArgument}, {Code: equals, K: unix.SizeofSockaddrNetlink, Jf: 1},
		{Code: leave, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)}, {Code: leave, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	check(unix.Prctl(unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)), 0, 0))
	runtime.KeepAlive(program)
	if _, err := net.Interfaces(); err == nil {
		log.Fatal("Go can still list the interfaces")
	}
	check(syscall.Exec(args[0], args, os.Environ()))
}

// With a chosen interface a host answers Bonjour itself, as it does on Android.
func TestDevicesThatMayNotListTheirInterfaces(t *testing.T) {
	lan := newLAN(t, 2)
	h, a := lan.Node(1), lan.Node(2)
	h.Sh("ip addr add fe80::10/64 dev eth0")
	android := func(node *lantest.Node, args ...string) *lantest.Process {
		return startRole(node, "android", append(append([]string{lantest.CLI(t)}, args...), "--json", "--data-dir", node.DataDir)...)
	}
	room := android(h, "host", "--name", "Den", "--ticks", "30", "--pilots", "3", "--interface", "eth0")
	room.Await("listening", "address="+first)
	android(a, "discover", "--for", "0").Await("found|changed", "address="+first, "via=[beacon bonjour]")
	finish(t, room, android(a, "join", "--find", "Den"), android(a, "join", "fe80::10"))
}

// phoneRole NAME hosts and browses on the sockets that iOS gets, and loses them all at each SIGUSR1.
func phoneRole(ctx context.Context, args []string) {
	cfg := discovery.Config{Interfaces: []string{"eth0"}, Beacon: true, Bonjour: true}
	socket := must(transport.NewQUIC(must(netif.Listen(cfg.Interfaces, 7777)), transport.NewIdentity(), func() {}))
	must(discovery.Announce(cfg, socket, 7777, []discovery.Room{{ID: 1, Name: args[0]}}))
	browser := must(discovery.Browse(cfg))
	suspend := make(chan os.Signal, 1)
	signal.Notify(suspend, syscall.SIGUSR1)
	for ctx.Err() == nil {
		select {
		case <-suspend:
			emit("resumed", fmt.Sprint(must(lantest.KillSockets()) > 0))
		case <-time.After(100 * time.Millisecond):
			for _, h := range browser.Hosts() {
				emit("listed", fmt.Sprint(h.Name, " ", h.Via))
			}
		}
	}
}

func TestAPhoneWhoseSocketsDiedIsFoundAndFindsOthers(t *testing.T) {
	lan := newLAN(t, 2)
	phone := startRole(lan.Node(1), "phone", "Phone")
	phone.Await("listed", "name=Phone [beacon bonjour]")
	time.Sleep(1500 * time.Millisecond) // the announcements are over, so the phone has to answer
	phone.Signal(syscall.SIGUSR1)
	phone.Await("resumed", "name=true")
	host(lan.Node(2), "Den", "--port", "7790")
	phone.Await("listed", "name=Den [beacon bonjour]")
	discover(lan.Node(2), "--discovery", "bonjour").Await("found", "name=Phone", "reachable=true")
	doctor := lan.Node(2).CLI("doctor", first)
	assert.Equal(t, "true", doctor.Await("check", "id=size").Text("result"))
}
