//go:build unix

package server

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/discovery"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

const withSecret = "JWT_SECRET=0123456789abcdef0123456789abcdef"

// rich makes a run that lasts, and in which gold comes within seconds.
var rich = []string{"--set", "pilot.invulnerable=true", "--set", "enemy.gold_percent=100", "--set", "wave.first_per_minute=600",
	"--set", "spawn.enemy_distance=200", "--set", "pilot.magnet_range=2000", "--set", "level.first_experience=100000"}

// TestMain runs more tests at once than there are cores, since they mostly wait for a game's clock.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6")
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GAMESERVER_") || strings.HasPrefix(name, "JWT_") {
			_ = os.Unsetenv(name)
		}
	}
	os.Exit(m.Run())
}

// machine is a data folder and an environment, from which the CLI runs on loopback.
type machine struct {
	t   testing.TB
	dir string
	env []string
}

func newMachine(t testing.TB, env ...string) *machine { return &machine{t, t.TempDir(), env} }

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command(lantest.CLI(m.t), slices.Concat(args, []string{"--interface", "lo", "--discovery", "none", "--data-dir", m.dir})...)
	cmd.Env = append(os.Environ(), m.env...)
	return cmd
}

func (m *machine) start(args ...string) *lantest.Process {
	return lantest.Start(m.t, m.command(append(args, "--json")...))
}

// run waits for a command, which must succeed.
func (m *machine) run(args ...string) *lantest.Process {
	m.t.Helper()
	p := m.start(args...)
	require.Zero(m.t, p.Wait(), p.Stderr())
	return p
}

// grant returns all that "token issue" or "invite" prints.
func (m *machine) grant(command, user, pilot string) string {
	out, err := m.command(append(strings.Fields(command), "--user", user, "--pilot", pilot)...).Output()
	require.NoError(m.t, err)
	return strings.TrimSpace(string(out))
}

func (m *machine) gold(pilot string) int {
	return number(m.run("admin", "pilots").Await("pilot", "pilot="+pilot), "gold")
}

// served is a running server.
type served struct {
	*lantest.Process
	*machine
	args          []string
	address, page string
}

func freePort(t testing.TB) string {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = socket.Close() }()
	return strconv.Itoa(socket.LocalAddr().(*net.UDPAddr).Port)
}

func (m *machine) serve(args ...string) *served {
	s := &served{machine: m, args: append([]string{"serve", "--port", freePort(m.t), "--http", ":0"}, args...)}
	s.restart()
	return s
}

func (s *served) restart() { s.adopt(s.start(s.args...)) }

func (s *served) adopt(p *lantest.Process) {
	s.Process = p
	s.address = "127.0.0.1:" + s.Await("listening").Text("port")
	s.AwaitText("url=http://127.0.0.1:")
	s.page = regexp.MustCompile(`url=(\S+)`).FindStringSubmatch(s.Stderr())[1]
}

func (s *served) get(path string) string {
	response, err := http.Get(s.page + path)
	require.NoError(s.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Equal(s.t, http.StatusOK, response.StatusCode)
	return string(body)
}

// watch follows a stream until ctx ends, and counts its snapshots.
func (s *served) watch(ctx context.Context, path string) *atomic.Int64 {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.page+path, nil)
	require.NoError(s.t, err)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // the goroutine does
	require.NoError(s.t, err)
	require.Equal(s.t, http.StatusOK, response.StatusCode)
	count := new(atomic.Int64)
	go func() {
		defer func() { _ = response.Body.Close() }()
		lines := bufio.NewScanner(response.Body)
		lines.Buffer(make([]byte, 64<<10), 1<<20)
		for lines.Scan() {
			if len(lines.Bytes()) > 0 {
				count.Add(1)
			}
		}
	}()
	return count
}

// metrics are by name, with any labels.
func (s *served) metrics() map[string]float64 {
	all := map[string]float64{}
	for line := range strings.Lines(s.get("/metrics")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		all[name], _ = strconv.ParseFloat(value, 64)
	}
	return all
}

func (s *served) joinFrom(m *machine, name string, args ...string) *lantest.Process {
	return m.start(append([]string{"join", s.address, "--name", name, "--adopt"}, args...)...)
}

// join starts a pilot on a device of its own.
func (s *served) join(name string, args ...string) *lantest.Process {
	return s.joinFrom(newMachine(s.t), name, args...)
}

// sit joins as the window does, so that the test can chat, shop and choose when to be ready.
func (s *served) sit(name string, guest netplay.GuestOptions) *station.Station {
	address, err := discovery.ParseAddress(s.address)
	require.NoError(s.t, err)
	node, err := station.Join(station.Options{
		Name: name, DataDir: s.t.TempDir(), Content: content.Default(), Discovery: discovery.Config{Interfaces: []string{"lo"}}, Autopilot: true,
	}, station.JoinOptions{Address: address, AdoptContent: true, GuestOptions: guest})
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		node.Leave(false)
		<-node.Done()
	})
	see(s.t, node, "a room", func(v *station.View) bool { return v.Roster.ID != 0 })
	return node
}

func until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(lantest.Patience); !holds(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited for %s", what)
	}
}

func see(t testing.TB, node *station.Station, what string, holds func(*station.View) bool) *station.View {
	t.Helper()
	var v station.View
	until(t, what, func() bool {
		node.Read(&v)
		require.NoError(t, v.Err)
		return holds(&v)
	})
	return &v
}

// refused checks that a join ends with that reason and those words.
func refused(t testing.TB, p *lantest.Process, reason, words string) {
	t.Helper()
	require.Contains(t, p.Await("rejected", "reason="+reason).Text("message"), words)
	require.Equal(t, 3, p.Wait())
}

func number(e lantest.Event, field string) int {
	n, _ := strconv.Atoi(e.Text(field))
	return n
}

func gapsOver(m map[string]float64, seconds float64) float64 {
	return m["darkcosmos_tick_gap_seconds_count"] - m[fmt.Sprintf(`darkcosmos_tick_gap_seconds_bucket{le="%v"}`, seconds)]
}
