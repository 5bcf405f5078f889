package relay

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

const root = "../.."

var made sync.Map // by target: func() error

// build makes one of relay.mk's targets, once.
func build(t testing.TB, target string) {
	t.Helper()
	lantest.Need(t, "make", "node", "npm")
	once, _ := made.LoadOrStore(target, sync.OnceValue(func() error {
		if out, err := exec.Command("make", "-C", root, "-f", "relay/relay.mk", target).CombinedOutput(); err != nil {
			return fmt.Errorf("make %s: %w\n%s", target, err, out)
		}
		return nil
	}))
	require.NoError(t, once.(func() error)())
}

// machine is where a test's programs run: a namespace of their own, or else this machine's loopback.
type machine struct {
	t    testing.TB
	node *lantest.Node
}

func (m machine) command(program string, args ...string) *exec.Cmd {
	if m.node != nil {
		return m.node.Command(program, args...)
	}
	return exec.Command(program, args...)
}

// cli starts a device with a data folder of its own, unless args name one.
func (m machine) cli(args ...string) *lantest.Process {
	m.t.Helper()
	return lantest.Start(m.t, m.cliCommand(args...))
}

func (m machine) cliCommand(args ...string) *exec.Cmd {
	common := []string{"--json", "--interface", "lo", "--discovery", "none", "--data-dir", m.t.TempDir(), "--set", "pilot.invulnerable=true"}
	return m.command(lantest.CLI(m.t), slices.Concat(args[:1], common, args[1:])...)
}

// host starts a host, and waits for its code.
func (m machine) host(relay string, args ...string) (*lantest.Process, string) {
	m.t.Helper()
	p := m.cli(append([]string{"host", "--name", "Den", "--relay", relay}, args...)...)
	return p, p.Await("room").Text("code")
}

type workerd struct {
	*lantest.Process
	machine
	address, state string
	env            []string
}

var listening = regexp.MustCompile(`"port":\s*(\d+)`)

// relay starts workerd on loopback, with limits given as NAME=VALUE.
func (m machine) relay(env ...string) *workerd {
	m.t.Helper()
	build(m.t, "relay/dist/worker.js")
	w := &workerd{machine: m, address: "127.0.0.1:0", state: m.t.TempDir(), env: env}
	w.start()
	return w
}

func (w *workerd) start() {
	w.t.Helper()
	w.serve("workerd.capnp", "--experimental", "--directory-path", "state="+w.state)
}

func (w *workerd) serve(args ...string) {
	w.t.Helper()
	t, dir := w.t, filepath.Join(root, "relay")
	find := exec.Command("node", "-p", `require("workerd").default`)
	find.Dir = dir
	program, err := find.Output()
	require.NoError(t, err)
	cmd := w.command(strings.TrimSpace(string(program)), slices.Concat([]string{"serve"}, args, []string{"--socket-addr", "http=" + w.address, "--control-fd", "1"})...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), w.env...)
	w.Process = lantest.Start(t, cmd)
	w.AwaitText(`"port"`)
	w.address = "127.0.0.1:" + listening.FindStringSubmatch(w.Stdout())[1]
}

func (w *workerd) url() string { return "ws://" + w.address }

// finishTogether checks that all end the run well, on one tick and checksum.
func finishTogether(t *testing.T, devices ...*lantest.Process) lantest.Event {
	t.Helper()
	first := devices[0].Await("ended", "reason=finished")
	for _, p := range devices {
		require.Zero(t, p.Wait())
		assert.Len(t, p.Events("ended", "reason=finished", "tick="+first.Text("tick"), "checksum="+first.Text("checksum")), 1)
		assert.Empty(t, p.Events("desync"))
	}
	return first
}
