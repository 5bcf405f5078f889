//go:build unix

package window_test

import (
	"bufio"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/testkit/lantest"
)

func flyingPair(t *testing.T) (host, guest *desk) {
	host, guest = twoDesks(t)
	host.open("--host").at("lobby")
	guest.open("--join", host.node.IP).at("lobby")
	host.press("Return", "run")
	guest.at("run")
	guest.Await("checkpoint")
	return host, guest
}

// endTogether has the host end the run, which both must then have alike, with a ship each.
func endTogether(t *testing.T, host, guest *desk) {
	host.press("Escape", "pause")
	host.press("shift+Tab shift+Tab shift+Tab Return", "end-run")
	host.press("Right Return", "results")
	guest.at("results")
	for _, d := range []*desk{host, guest} {
		assert.Len(t, d.Events("pilot_joined"), 1)
		assert.Empty(t, d.Events("pilot_left|desync"))
	}
	assert.Zero(t, guest.Stop())
	assert.Zero(t, host.Stop())
	require.Len(t, host.Events("ended", "reason=finished"), 1)
	assert.Len(t, guest.Events("ended", "reason=finished", "checksum="+host.Events("ended")[0].Text("checksum")), 1)
}

func TestAWiFiDropWithEnterHeldEndsInOneRun(t *testing.T) {
	t.Parallel()
	host, guest := flyingPair(t)
	guest.do("keydown", "Return")
	guest.node.Sh("ip link set eth0 down")
	back := time.Now().Add(8 * time.Second)
	guest.shoot("dropped")
	host.shoot("dropped")
	guest.Await("link_lost", "cause=network")
	guest.at("reconnecting")
	host.shoot("parked")
	time.Sleep(time.Until(back.Add(-time.Second)))
	guest.do("keyup", "Return", "key", "--repeat", "5", "--delay", "100", "Return", "keydown", "Return")
	time.Sleep(time.Until(back))
	guest.node.Sh("ip link set eth0 up")
	guest.Await("reconnected")
	guest.do("keyup", "Return")
	guest.shoot("back")

	endTogether(t, host, guest)
	assert.Empty(t, guest.Events("host_changed|listening"))
	assert.Empty(t, guest.Events("screen", "name=leave"))
}

func TestAHostThatSleepsJoinsTheRunThatWentOn(t *testing.T) {
	t.Parallel()
	sleeper, other := flyingPair(t)
	sleeper.Signal(syscall.SIGSTOP)
	other.shoot("silent")
	other.Await("link_lost", "cause=host")
	other.at("reconnecting")
	other.do("key", "--repeat", "2", "--delay", "1000", "Return")
	require.Empty(t, other.Events("host_changed"), "a dash takes nothing over")
	other.takeOver()

	sleeper.Signal(syscall.SIGCONT)
	sleeper.Await("host_changed", "merged=true")
	sleeper.shoot("merged")
	other.shoot("merged")
	other.Await("checkpoint") // by when Enter no longer counts as a late dash
	endTogether(t, other, sleeper)
	entries, err := saves.List(sleeper.node.DataDir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Contains(t, entries[0].Path, "branch")
}

func TestAClosedOutputEndsTheWindowWithItsRunHandedOver(t *testing.T) {
	t.Parallel()
	host, guest := twoDesks(t)
	app := host.command("--host")
	output, err := app.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, app.Start())
	watchdog := time.AfterFunc(3*lantest.Patience, func() { _ = app.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = app.Process.Kill() // it has ended, unless the test has failed
	})
	for lines := bufio.NewScanner(output); lines.Scan() && !strings.Contains(lines.Text(), `"lobby"`); {
	}
	host.focus()
	pilot := guest.node.CLI("join", host.node.IP, "--adopt")
	pilot.Await("joined")
	host.do("key", "Return")
	pilot.Await("checkpoint")

	require.NoError(t, output.Close())
	assert.NoError(t, app.Wait())
	pilot.Await("host_changed")
	_, saved := saves.Latest(host.node.DataDir)
	assert.True(t, saved)
}
