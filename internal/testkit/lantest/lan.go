// Package lantest builds isolated LANs of Linux network namespaces for tests, and runs real programs on them.
//
// No link ever touches the machine's own namespace. Everything is removed when the test ends.
// Without Linux, root or a tool a test is skipped with the reason, and with CI=true it fails.
package lantest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Patience is how long anything may take that has no limit of its own. It allows for a busy machine.
const Patience = 30 * time.Second

// Need skips the test, or with CI=true fails it, unless all the programs are installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Lack(t, program+" is not installed")
		}
	}
}

// Lack skips the test for the reason, or with CI=true fails it.
func Lack(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// LAN is a switch with nodes. The switch may hold several separate segments.
type LAN struct {
	// Switch is the namespace of the bridges, br0 for segment 0 and so on.
	Switch *Node

	t        testing.TB
	name     string
	nodes    []*Node
	segments []int
	cables   int
}

var lans atomic.Int32

// New builds a LAN of n nodes. Node i, from 1, has eth0 on segment 0 with 10.77.0.i/24 and an
// IPv6 link-local address, and no default route. Tests with a LAN each can run in parallel.
func New(t testing.TB, n int) *LAN {
	t.Helper()
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		Lack(t, "network namespaces need Linux and root")
	}
	Need(t, "ip", "bridge", "sh")
	l := &LAN{t: t, name: fmt.Sprintf("dc%dx%d", os.Getpid(), lans.Add(1))}
	l.Switch = l.namespace("sw")
	l.Switch.Sh("echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6")
	for i := 1; i <= n; i++ {
		node := l.Add()
		node.IP = fmt.Sprintf("10.77.0.%d", i)
		l.plug(node, "eth0", 0, node.IP+"/24")
	}
	l.awaitForwarding()
	return l
}

// Node returns node i, from 1.
func (l *LAN) Node(i int) *Node { return l.nodes[i-1] }

// Add makes a further node, which has only loopback.
func (l *LAN) Add() *Node {
	l.t.Helper()
	node := l.namespace(fmt.Sprint(len(l.nodes) + 1))
	// Without duplicate address detection IPv6 is usable at once.
	node.Sh("echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad; ip link set lo up")
	l.nodes = append(l.nodes, node)
	return node
}

// Plug gives node a new interface on a segment, with addresses such as "10.78.0.1/24".
func (l *LAN) Plug(node *Node, name string, segment int, addresses ...string) {
	l.t.Helper()
	l.plug(node, name, segment, addresses...)
	l.awaitForwarding()
}

func (l *LAN) plug(node *Node, name string, segment int, addresses ...string) {
	l.t.Helper()
	if !slices.Contains(l.segments, segment) {
		l.segments = append(l.segments, segment)
		l.Switch.Sh("ip link add br%d up type bridge mcast_snooping 0", segment)
	}
	l.cables++
	l.Switch.Sh("ip link add p%d up master br%d type veth peer name %s netns %s", l.cables, segment, name, node.Name)
	script := ""
	for _, address := range addresses {
		script += fmt.Sprintf("ip addr add %s dev %s; ", address, name)
	}
	node.Sh("%sip link set %s up", script, name)
}

// awaitForwarding is needed because carrier reaches the bridge, and the interface's flags, asynchronously.
func (l *LAN) awaitForwarding() {
	l.t.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(20 * time.Millisecond) {
		ports := l.Switch.Sh("bridge link")
		ready := strings.Count(ports, "LOWER_UP") == strings.Count(ports, "state forwarding")
		for _, node := range l.nodes {
			for line := range strings.Lines(node.Sh("ip -br link show type veth")) {
				ready = ready && (!strings.Contains(line, "LOWER_UP") || strings.Fields(line)[1] == "UP")
			}
		}
		if ready {
			return
		}
		require.True(l.t, time.Now().Before(deadline), "the switch does not forward:\n%s", ports)
	}
}

// Matches for Drop.
const (
	Broadcast = "ether daddr ff:ff:ff:ff:ff:ff meta l4proto udp"
	Multicast = "meta pkttype multicast meta l4proto udp"
)

// Drop makes the switch drop the packets that an nftables expression matches.
func (l *LAN) Drop(match string) {
	l.t.Helper()
	l.Switch.filter("bridge", "forward", match)
}

func (l *LAN) namespace(suffix string) *Node {
	l.t.Helper()
	name := l.name + "-" + suffix
	if out, err := exec.Command("ip", "netns", "add", name).CombinedOutput(); err != nil {
		Lack(l.t, fmt.Sprintf("a network namespace cannot be made: %v: %s", err, out))
	}
	l.t.Cleanup(func() {
		if out, err := exec.Command("ip", "netns", "del", name).CombinedOutput(); err != nil {
			l.t.Errorf("%s is left behind: %v: %s", name, err, out)
		}
	})
	return &Node{Name: name, DataDir: l.t.TempDir(), t: l.t, enter: []string{"ip", "netns", "exec", name}}
}
