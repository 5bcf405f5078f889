package lantest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Node is one machine on a LAN.
type Node struct {
	// Name is that of its namespace.
	Name string
	// IP is the first address of eth0, for the nodes that New made.
	IP string
	// DataDir is the --data-dir that CLI passes.
	DataDir string
	// Env is added to the environment of what is started here, such as "DISPLAY=:5".
	Env []string

	t     testing.TB
	enter []string // the command that runs another in its namespaces
}

// Command prepares a program to run on the node.
func (n *Node) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(n.enter[0], slices.Concat(n.enter[1:], []string{program}, args)...)
	cmd.Env = append(os.Environ(), n.Env...)
	return cmd
}

// Sh runs a shell script on the node and returns its output. Any command that fails ends the test.
func (n *Node) Sh(format string, args ...any) string {
	n.t.Helper()
	script := fmt.Sprintf(format, args...)
	out, err := n.Command("sh", "-ec", script).CombinedOutput()
	require.NoError(n.t, err, "on %s: %s\n%s", n.Name, script, out)
	return string(out)
}

// Start runs a program on the node until it ends or the test does.
func (n *Node) Start(program string, args ...string) *Process {
	n.t.Helper()
	return Start(n.t, n.Command(program, args...))
}

// CLI starts darkcosmos-cli with --json and the node's data folder.
func (n *Node) CLI(args ...string) *Process {
	n.t.Helper()
	return n.Start(CLI(n.t), slices.Concat(args, []string{"--json", "--data-dir", n.DataDir})...)
}

// Drop makes the node's firewall drop the arriving packets that an nftables expression matches.
func (n *Node) Drop(match string) {
	n.t.Helper()
	n.filter("inet", "input", match)
}

// DropSent makes the node's firewall drop the leaving packets that an nftables expression matches.
func (n *Node) DropSent(match string) {
	n.t.Helper()
	n.filter("inet", "output", match)
}

func (n *Node) filter(family, hook, match string) {
	n.t.Helper()
	Need(n.t, "nft")
	n.Sh("nft 'table %s lantest { chain %s { type filter hook %[2]s priority 0; %s drop; }; }'", family, hook, match)
}

// Avahi is a node with a private D-Bus and avahi-daemon, which the programs started on it use.
type Avahi struct {
	*Node
	Daemon *Process
}

// Avahi starts the daemons, with any further lines for avahi-daemon.conf. The node then answers to hostname.local.
func (n *Node) Avahi(hostname string, settings ...string) Avahi {
	n.t.Helper()
	Need(n.t, "unshare", "nsenter", "dbus-daemon", "avahi-daemon", "avahi-browse", "avahi-publish")
	bus := n.Start("unshare", "--mount", "--uts", "sh", "-ec", `echo "$0" >/proc/sys/kernel/hostname
		mount -t tmpfs -o mode=755 tmpfs /run
		mkdir /run/dbus
		exec dbus-daemon --system --nofork --nopidfile --nosyslog --print-address`, hostname)
	bus.AwaitText("unix:")

	inside := *n
	inside.enter = []string{"nsenter", "--net", "--mount", "--uts", "--target", strconv.Itoa(bus.Pid())}
	inside.Env = append(slices.Clone(n.Env), "DBUS_SYSTEM_BUS_ADDRESS=unix:path=/run/dbus/system_bus_socket")
	config := filepath.Join(n.t.TempDir(), "avahi.conf")
	quiet := []string{"[wide-area]", "enable-wide-area=no", "[publish]", "publish-hinfo=no", "publish-workstation=no"}
	require.NoError(n.t, os.WriteFile(config, []byte(strings.Join(append(quiet, settings...), "\n")+"\n"), 0o644))
	daemon := inside.Start("avahi-daemon", "-f", config, "--no-chroot", "--no-rlimits", "--no-drop-root")
	daemon.AwaitText("Server startup complete")
	return Avahi{&inside, daemon}
}

// Isolated runs the calling top-level test again, in a process whose only interface is loopback,
// where no other test's broadcasts are heard. It returns true there, and false here when that has passed.
func Isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv("LANTEST_ISOLATED") == t.Name() {
		return true
	}
	t.Parallel()
	node := New(t, 0).Add()
	node.Env = []string{"LANTEST_ISOLATED=" + t.Name()}
	p := node.Start(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	require.Zero(t, p.Wait())
	require.Contains(t, p.Stdout(), "--- PASS: "+t.Name())
	return false
}
