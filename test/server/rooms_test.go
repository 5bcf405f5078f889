//go:build unix

package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

func TestRoomsOnOnePort(t *testing.T) {
	t.Parallel()
	replays := filepath.Join(t.TempDir(), "replays")
	s := newMachine(t, "GAMESERVER_NAME=Den", "GAMESERVER_MAX_CLIENTS=5", "GAMESERVER_RECORD_INPUTS="+replays).serve("--pilots", "2", "--ticks", "180")
	ann := s.join("Ann")
	ann.Await("joined", "name=Den")
	owner := s.join("Cy", "--open", "Cy's room", "--password", "sesame")
	owner.Await("joined", "name=Cy's room")
	refused(t, s.join("Eve", "--room", "cy's room", "--password", "guess"), "password", "wrong")
	refused(t, s.join("Eve", "--room", "attic"), "no_room", `"Den"`)
	friend, bob := s.join("Di", "--room", "Cy's room", "--password", "sesame"), s.join("Bob")
	bob.Await("started", "pilots=2")
	late := s.join("Fay")
	late.Await("joined", "name=Den 2")

	for room, crew := range map[string][]*lantest.Process{"Den": {ann, bob}, "Cy's room": {owner, friend}} {
		for _, p := range crew {
			require.Zero(t, p.Wait())
			assert.Len(t, s.Events("ended", "room="+room, "tick=180", "checksum="+p.Await("ended").Text("checksum")), 1)
		}
	}
	require.Zero(t, late.Stop())
	until(t, "empty rooms to go", func() bool {
		snapshot := s.get("/snapshot")
		return strings.Count(snapshot, `"phase"`) == 1 && !strings.Contains(snapshot, "Den 2")
	})
	assert.Len(t, s.run("admin", "results").Events("result", "reason=finished"), 2)
	require.Zero(t, s.Stop())
	files, _ := filepath.Glob(filepath.Join(replays, "*"))
	require.Len(t, files, 2)
	s.run("replay", "verify", files[0]).Await("verified", "ticks=180", "complete=true")
}

func TestAdminActsThroughTheDatabase(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve("--pilots", "2", "--max-clients", "2")
	ann, bob := s.join("Ann"), s.join("Bob", "--open", "Bob's")
	ann.Await("joined")
	bob.Await("joined")
	refused(t, s.join("Cy"), "full", "limit of 2 players")
	assert.Contains(t, s.run("admin", "status").Await("server", "name=main", "running=true", "players=2").Text("rooms"), "name:Ann")
	s.run("admin", "say", "Dinner", "in 5").Await("said", "reached=2")
	ann.Await("chat", "text=Dinner in 5")
	s.run("admin", "kick", "ann")
	assert.Equal(t, 3, ann.Wait())
	assert.Equal(t, 1, s.start("admin", "kick", "nobody").Wait())
	s.run("admin", "ban", "BOB", "--reason", "too loud").Await("banned", "reached=1")
	assert.Equal(t, 3, bob.Wait())
	assert.Len(t, bob.Events("chat"), 1)
	refused(t, s.join("Bob"), "banned", "too loud")
	s.run("admin", "unban", "Bob")
	s.join("Bob").Await("joined")

	backup := filepath.Join(t.TempDir(), "copy.db")
	s.run("backup", backup)
	assert.Len(t, s.run("admin", "chat", "--db", backup).Events("chat", "text=Dinner in 5"), 2)
	require.Zero(t, s.Stop())
	status := s.start("admin", "status")
	status.Await("server", "running=false")
	assert.Equal(t, 1, status.Wait())
}

// The first spawn is deep in a rock, the second outside the arena, and the third both.
const badArena = `
[arena.belt]
name = "Trap"
width = 2000
height = 2000
spawns = [[1000, 1000], [-50, 100], [2005, 1900], [100, 100]]
rocks = [[1000, 1000, 600], [2000, 1900, 50]]
`

func TestSpawnsAreAuditedAndLogged(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "GAMESERVER_DEFAULT_SPAWN=200, 1800", "GAMESERVER_AUDIT_SPAWNS=1")
	config := filepath.Join(t.TempDir(), "arena.toml")
	require.NoError(t, os.WriteFile(config, []byte(badArena), 0o600))
	report := m.run("audit", "--config", config)
	report.Await("audit", "arena=belt", "spawn=1", "findings=[inside a rock]", "at=[200 1800]", "distance=1131.4", "remaining=[]")
	report.Await("audit", "arena=belt", "spawn=2", "findings=[outside the arena]", "remaining=[]")
	report.Await("audit", "arena=belt", "spawn=3", "findings=[outside the arena inside a rock]", "remaining=[]")
	report.Await("audit", "arena=belt", "spawn=4", "findings=[]", "distance=0")
	report.Await("audited", "with_findings=3")
	files, _ := os.ReadDir(m.dir)
	assert.Empty(t, files, "an audit makes no database")

	s := m.serve("--config", config)
	s.AwaitText("audit: Arena belt, spawn 1 at 1000,1000: inside a rock")
	// The default spawn is the server's own affair, so it needs no --adopt.
	ann := newMachine(t).start("join", s.address, "--name", "Ann", "--config", config)
	s.AwaitText("pilot=Ann arena=belt wanted=1000,1000 at=200,1800 moved=true")
	sum := ann.Await("checkpoint", "tick=60").Text("checksum")
	s.Await("checkpoint", "tick=60", "checksum="+sum)
	refused(t, newMachine(t).start("join", s.address), "content", "settings differ")
	require.Zero(t, s.Stop())

	before, err := os.ReadFile(filepath.Join(m.dir, "server.db"))
	require.NoError(t, err)
	m.run("audit").Await("audit", "pilot=Ann", "room=main", "findings=[]", "distance=0")
	after, _ := os.ReadFile(filepath.Join(m.dir, "server.db"))
	assert.Equal(t, before, after)
}

func TestWrongSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{
		"JWT_SECRET=hunter2": "needs at least 32", "JWT_SECRET=": "has 0 bytes", "GAMESERVER_PORT=seven": `GAMESERVER_PORT is "seven"`,
		"GAMESERVER_PORT=70000": "GAMESERVER_PORT", "GAMESERVER_MAX_CLIENTS=0": "GAMESERVER_MAX_CLIENTS", "GAMESERVER_DEFAULT_SPAWN=5": "x,y",
		"GAMESERVER_DEFAULT_SPAWN=NaN,1": "x,y", "GAMESERVER_AUDIT_SPAWNS=maybe": "1 or 0", "GAMESERVER_HOST=a b": "GAMESERVER_HOST",
		"GAMESERVER_DB=mysql://me:hunter2@db/game": "postgres://", "GAMESERVER_HTTP=8080": ":8080", "GAMESERVER_RECORD_INPUTS=/dev/null/x": "GAMESERVER_RECORD_INPUTS",
	} {
		p := newMachine(t, setting).start("serve")
		assert.Equal(t, 2, p.Wait(), setting)
		assert.Contains(t, p.Await("error").Text("message"), want)
		assert.NotContains(t, p.Stderr(), "hunter2")
	}
	// A flag wins over its variable.
	s := newMachine(t, "GAMESERVER_PORT=1", "GAMESERVER_HOST=den.example").serve()
	assert.Len(t, s.Events("listening", "address="+strings.Replace(s.address, "127.0.0.1", "den.example", 1)), 1)
	twin := s.start("serve", "--port", freePort(t))
	assert.Contains(t, twin.Await("error").Text("message"), "already runs")
}

func TestCountdownWaitsForEveryone(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve()
	idle := s.sit("Ann", netplay.GuestOptions{})
	s.join("Bob").Await("joined")
	time.Sleep(3500 * time.Millisecond)
	v := see(t, idle, "both", func(v *station.View) bool { return v.Roster.Seats[1].Ready })
	assert.Zero(t, v.Roster.Countdown)
	assert.Empty(t, s.Events("started"))
	ready := time.Now()
	require.NoError(t, idle.Wish(true, game.Setup{}))
	see(t, idle, "the countdown", func(v *station.View) bool { return v.Roster.Countdown > 0 })
	assert.GreaterOrEqual(t, s.Await("started", "pilots=2").At.Sub(ready), 2900*time.Millisecond)
	v = see(t, idle, "the run", func(v *station.View) bool { return v.Phase == netplay.Flying })
	assert.Empty(t, v.Roster.Successors(), "nobody takes over a server's room")
}

func TestStartsBeforeTheNetwork(t *testing.T) {
	t.Parallel()
	lan := lantest.New(t, 1)
	box := lan.Add()
	s := box.CLI("serve", "--ticks", "60", "--http", "10.77.0.9:8080")
	s.Await("listening", "address=", "port=7777")
	lan.Plug(box, "eth0", 0, "10.77.0.9/24")
	s.Await("listening", "address=10.77.0.9:7777")
	s.AwaitText("url=http://10.77.0.9:8080")
	pilot := lan.Node(1).CLI("join", "--find", "main")
	pilot.Await("ended", "reason=finished")
	assert.Zero(t, s.Stop())
}

func TestAdvertisesItsHostWithBonjour(t *testing.T) {
	t.Parallel()
	lan := lantest.New(t, 2)
	lan.Node(1).Sh("ip addr add 10.77.0.50/24 dev eth0")
	lan.Node(1).CLI("serve", "--host", "10.77.0.50", "--discovery", "bonjour").Await("listening", "address=10.77.0.50:7777")
	lan.Node(2).CLI("discover", "--for", "0", "--discovery", "bonjour").Await("found", "name=main", "address=10.77.0.50:7777")
}

func TestThePagesURLIsOneThatABrowserOpens(t *testing.T) {
	t.Parallel()
	lantest.New(t, 1).Node(1).CLI("serve", "--http", ":8080").AwaitText("url=http://localhost:8080")
}
