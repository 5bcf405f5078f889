package cli

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// run starts the CLI on loopback, with no announcements and a data folder of its own.
func run(t *testing.T, args ...string) *lantest.Process {
	common := []string{"--json", "--interface", "lo", "--discovery", "none", "--data-dir", t.TempDir()}
	return lantest.Start(t, exec.Command(lantest.CLI(t), append(common, args...)...))
}

func takePort(t *testing.T) (socket net.PacketConn, port string) {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return socket, fmt.Sprint(socket.LocalAddr().(*net.UDPAddr).Port)
}

func host(t *testing.T, args ...string) (p *lantest.Process, address string) {
	socket, port := takePort(t)
	require.NoError(t, socket.Close())
	p = run(t, append([]string{"host", "--port", port}, args...)...)
	return p, p.Await("listening").Text("address")
}

func TestFlagsStay(t *testing.T) {
	const common = "name data-dir config set discovery interface json relay relay-list "
	for command, flags := range map[string]string{
		"host":          "port seed pilots ticks record password resume save link-every",
		"join":          "find code room open adopt password token spectate rejoin on-host-loss nudge-at record save link-every",
		"discover":      "for",
		"doctor":        "",
		"probe":         "seed ticks pilots record",
		"replay verify": "",
		"replay info":   "",
		"serve":         "port pilots ticks seed max-clients host db record-inputs default-spawn audit-spawns http jwt-secret jwt-issuer jwt-audience",
		"token issue":   "user pilot valid-for db",
		"invite":        "user pilot valid-for db",
		"admin status":  "db",
		"admin say":     "db",
		"admin kick":    "db",
		"admin ban":     "db",
		"admin unban":   "db",
		"audit":         "db",
		"backup":        "db",
	} {
		help := run(t, append(strings.Fields(command), "--help")...)
		require.Zero(t, help.Wait())
		assert.Contains(t, help.Stdout(), "darkcosmos-cli "+command+" ")
		for _, flag := range strings.Fields(common + flags) {
			assert.Regexp(t, `\s--`+flag+`\s`, help.Stdout(), command)
		}
	}
	version := run(t, "--version")
	require.Zero(t, version.Wait())
	assert.Regexp(t, `\d+\.\d+\.\d+ \(protocol \d+, rules \d+, channel release`, version.Stdout())
}

func hasFields(t *testing.T, e lantest.Event, fields string) {
	t.Helper()
	assert.Subset(t, slices.Collect(maps.Keys(e.Fields)), strings.Fields(fields), e.Text("event"))
}

func TestEventsStay(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.dcreplay")
	h, address := host(t, "--name", `Zoë's "Mac"`, "--seed", "7", "--ticks", "180", "--set", "enemy.speed_percent=120", "--password", "open", "--record", file)
	hasFields(t, h.Events("listening")[0], "address addresses port")

	for reason, args := range map[string][]string{"password": {"--adopt"}, "content": {"--password", "open"}} {
		refused := run(t, append([]string{"join", address}, args...)...)
		message := refused.Await("rejected", "reason="+reason).Text("message")
		assert.Equal(t, reason == "content", strings.Contains(message, "enemy.speed_percent is 120 there and 100 here"))
		assert.Equal(t, 3, refused.Wait())
	}

	c := run(t, "join", " http://"+address+"/", "--name", "Guest", "--adopt", "--password", "open", "--nudge-at", "70", "--link-every", "500ms")
	c.Await("joined", "pilot=1", "address="+address)
	c.Await("pilot_joined", "pilot=0", `name=Zoë's "Mac"`)
	c.Await("started", "seed=7", "pilots=2", "tick=0")
	assert.Regexp(t, "^[0-9a-f]{16}$", c.Await("checkpoint", "tick=60").Text("checksum"))
	hasFields(t, c.Await("desync"), "tick field host_value local_value report")
	hasFields(t, c.Await("resynced"), "tick")
	ended := c.Await("ended", "reason=finished", "tick=180")
	hasFields(t, ended, "checksum level_ups frames stalls frozen pause_waits cushion_waits rtt_ms input_delay_ms")
	hasFields(t, c.Events("link")[0], "tick entities rtt_ms loss reserve stalls frozen input_delay_ms")
	assert.Equal(t, [2]int{}, [2]int{h.Wait(), c.Wait()})

	run(t, "replay", "verify", file).Await("verified", "ticks=180", "complete=true", "checksum="+ended.Text("checksum"))
	hasFields(t, run(t, "replay", "info", file).Await("replay", "seed=7", "ticks=180"), "room names pilots recorded first_tick complete rules channel app")

	data, err := os.ReadFile(file)
	require.NoError(t, err)
	data[len(data)-100] ^= 1
	require.NoError(t, os.WriteFile(file, data, 0o600))
	damaged := run(t, "replay", "verify", file)
	hasFields(t, damaged.Await("verified", "complete=false"), "first_bad_tick")
	assert.Contains(t, damaged.Await("error").Text("message"), "damaged at byte")
	assert.Equal(t, 4, damaged.Wait())
}

func TestSignalSaysGoodbyeAndFinishesTheReplay(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.dcreplay")
	h, address := host(t)
	c := run(t, "join", address, "--name", "Guest", "--record", file)
	c.Await("checkpoint")
	assert.Zero(t, c.Stop())
	h.Await("pilot_left", "pilot=1", "name=Guest")
	run(t, "replay", "verify", file).Await("verified", "complete=true", "checksum="+c.Await("ended", "reason=left").Text("checksum"))
	assert.Zero(t, h.Stop())
}

func TestBadInputIsNamed(t *testing.T) {
	t.Parallel()
	_, taken := takePort(t)
	broken := filepath.Join(t.TempDir(), "broken.toml")
	require.NoError(t, os.WriteFile(broken, []byte("[enemy]\nspeed_percent = \n"), 0o600))
	for _, c := range []struct {
		args, cause string
		exit        int
	}{
		{"host --port " + taken, "UDP port " + taken + " is taken", 1},
		{"host --port 70000", "--port must be from 0 to 65535", 2},
		{"host --pilots 5", "--pilots must be from 1 to 4", 2},
		{"host --ticks -1", "--ticks", 2},
		{"host --frobnicate", "unknown flag", 2},
		{"host --config " + broken, "broken.toml, line 2", 2},
		{"host --config " + broken + "x", "broken.tomlx", 2},
		{"host --set enemy.sped_percent=1", "enemy.sped_percent", 2},
		{"host --interface nonesuch0", "nonesuch0", 2},
		{"host --discovery radio", `not "radio"`, 2},
		{"host --name " + strings.Repeat("é", 65), "the limit is 64", 2},
		{"host --record " + broken + "/x/run", "there is no folder", 2},
		{"host --resume " + broken, "not a saved run", 2},
		{"join", "either an address, --find NAME or --code", 2},
		{"join 127.0.0.300", "300", 2},
		{"join 127.0.0.1 --on-host-loss panic", "end, retry or take-over", 2},
		{"join --rejoin", "has not joined a host before", 2},
		{"join 127.0.0.1:" + taken, "127.0.0.1", 1},
		{"fly", "unknown command", 2},
		{"replay", "needs one of these commands", 2},
		{"replay verify " + broken, "not a Dark Cosmos replay", 4},
		{"replay verify " + broken + "x", "broken.tomlx", 1},
	} {
		p := run(t, strings.Fields(c.args)...)
		assert.Contains(t, p.Await("error").Text("message"), c.cause, c.args)
		assert.Equal(t, c.exit, p.Wait(), c.args)
	}
}
