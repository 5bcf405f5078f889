//go:build linux

package lan

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/testkit/lantest"
)

func TestHostFindTypeAndFly(t *testing.T) {
	lan := newLAN(t, 4)
	room := host(lan.Node(1), "Den TV", "--pilots", "3", "--ticks", "600", "--set", "pilot.invulnerable=true")
	lan.Node(4).Avahi("observer").Start("avahi-browse", "-rtp", "_darkcosmos._udp").AwaitText(";10.77.0.1;7777;")
	end := finish(t, room, join(lan.Node(2), first, "--find", "Den TV", "--adopt"), join(lan.Node(3), first, "10.77.0.1", "--adopt"))
	assert.Equal(t, "600", end.Text("tick"))
}

func TestNamesAreShownUnchangedThroughEitherSource(t *testing.T) {
	lan := newLAN(t, 2)
	names := []string{"Zoë’s Mac", "Mr. T v1.2", "客厅🎮", strings.Repeat("🎮", 64), `100% "a\b" =;<i>`}
	for _, name := range names {
		host(lan.Node(1), name)
	}
	for _, source := range []string{"beacon", "bonjour"} {
		browser := discover(lan.Node(2), "--discovery", source)
		for _, name := range names {
			eventually(t, browser, "found", "name="+name, "via=["+source+"]", "reachable=true")
		}
	}
}

func TestTwoHostsShareANameAndADataFolder(t *testing.T) {
	lan := newLAN(t, 3)
	one := host(lan.Node(1), "Den")
	require.NoError(t, os.CopyFS(lan.Node(2).DataDir, os.DirFS(lan.Node(1).DataDir)))
	two, browser := host(lan.Node(2), "Den"), discover(lan.Node(3))
	a := eventually(t, browser, "found|changed", "label=Den (10.77.0.1)")
	b := eventually(t, browser, "found|changed", "label=Den (10.77.0.2)")
	assert.NotEqual(t, a.Text("id"), b.Text("id"))

	unclear := lan.Node(3).CLI("join", "--find", "Den")
	assert.Regexp(t, `10\.77\.0\.1.*10\.77\.0\.2|10\.77\.0\.2.*10\.77\.0\.1`, unclear.Await("error").Text("message"))

	assert.Zero(t, one.Stop())
	browser.AwaitWithin(promptly, "lost", "id="+a.Text("id"))
	client := join(lan.Node(3), "10.77.0.2:7777", "--find", "Den")
	assert.Len(t, browser.Events("lost"), 1)
	finish(t, two, client)
}

func TestThePortIsTaken(t *testing.T) {
	lan := newLAN(t, 2)
	host(lan.Node(1), "Early", "--discovery", "none")
	moved := host(lan.Node(1), "Late")
	listening := moved.Events("listening")[0]
	assert.NotContains(t, []string{"7777", "7778"}, listening.Text("port"))
	address := "10.77.0.1:" + listening.Text("port")
	assert.Equal(t, address, listening.Text("address"))
	discover(lan.Node(2)).Await("found|changed", "name=Late", "address="+address, "via=[beacon bonjour]")

	asked := lan.Node(1).CLI("host", "--port", "7777")
	assert.Contains(t, asked.Await("error").Text("message"), "7777")
	assert.Equal(t, 1, asked.Wait())
	finish(t, moved, join(lan.Node(2), address, "--find", "Late"))
}

func TestThreeCopiesShareAMachineAndADataFolder(t *testing.T) {
	t.Parallel()
	for name, pick := range map[string]func(*lantest.LAN) *lantest.Node{
		"on a LAN":        func(lan *lantest.LAN) *lantest.Node { return lan.Node(1) },
		"with no network": (*lantest.LAN).Add,
	} {
		t.Run(name, func(t *testing.T) {
			node := pick(newLAN(t, 1))
			browsers := []*lantest.Process{discover(node), discover(node)}
			room := host(node, "Den", "--pilots", "3")
			for _, browser := range browsers {
				browser.Await("found", "name=Den", "reachable=true")
			}
			finish(t, room, node.CLI("join", "--find", "Den"), node.CLI("join", "--find", "Den"))
			damaged, err := filepath.Glob(filepath.Join(node.DataDir, "*damaged*"))
			require.NoError(t, err)
			assert.Empty(t, damaged)
			remembered, err := known.List(node.DataDir)
			require.NoError(t, err)
			assert.Len(t, remembered, 1)
		})
	}
}

func TestSettingsSavedAnotherWayKeepParity(t *testing.T) {
	lan := newLAN(t, 2)
	save := func(text string) string {
		path := filepath.Join(t.TempDir(), "settings.toml")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	plain := save("[enemy]\nspeed_percent = 120\n[pilot]\ninvulnerable = true\n")
	notepad := save("\ufeff# ours\r\npilot.invulnerable=true\r\n\r\n[enemy] # faster\r\n  speed_percent = 1_20\r\n")
	room := host(lan.Node(1), "Den", "--config", plain)
	discover(lan.Node(2)).Await("found", "compatible=false")
	discover(lan.Node(2), "--config", notepad).Await("found", "compatible=true")
	finish(t, room, join(lan.Node(2), first, first, "--config", notepad))
}

func TestSomeoneIncompatibleTriesARunningGame(t *testing.T) {
	lan := newLAN(t, 3)
	room := host(lan.Node(1), "Den", "--ticks", "420")
	player := join(lan.Node(2), first, first)
	player.Await("started")
	other := []string{"--set", "enemy.speed_percent=120"}
	row := discover(lan.Node(3), other...).Await("found|changed", "phase=running", "compatible=false")
	assert.NotEmpty(t, row.Text("mismatch"))
	refused := lan.Node(3).CLI(append([]string{"join", first}, other...)...)
	assert.Regexp(t, `enemy.speed_percent.*100.*120`, refused.Await("rejected").Text("message"))
	assert.Equal(t, 3, refused.Wait())
	finish(t, player, room)
	// A busy machine stalls a few frames by itself. Waiting for the stranger would stall a second or more.
	assert.Less(t, must(strconv.Atoi(player.Events("ended")[0].Text("stalls"))), 60)
}
