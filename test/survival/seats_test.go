//go:build linux

package survival

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

func TestPlainJoinAfterACrashInAFullRoom(t *testing.T) {
	r := fly(t, 4, endless)
	r.procs[2].Kill()
	back := r.join(3)
	back.Await("joined", "pilot=2")
	flyAsOne(t, r.procs[0], back)
	assert.Len(t, r.procs[0].Events("pilot_joined|pilot_left"), 3)
}

func TestCopyThatRejoinsEvictsNoOtherInItsDataFolder(t *testing.T) {
	for _, crashes := range []string{"1", "2"} {
		t.Run("seat "+crashes, func(t *testing.T) {
			r := fly(t, 2, endless)
			second := r.join(2)
			second.Await("joined", "pilot=2")
			dead, live := r.procs[1], second
			if crashes == "2" {
				dead, live = live, dead
			}
			dead.Kill()
			back := r.cli(2, "join", "--rejoin")
			back.Await("joined", "pilot="+crashes)
			flyAsOne(t, r.procs[0], back, live)
			assert.Empty(t, live.Events("error|ended|reconnected"))
		})
	}
}

func TestSavedShipIsAskedForFromAnotherDevice(t *testing.T) {
	t.Parallel()
	r := &room{LAN: lantest.New(t, 3), t: t}
	file := filepath.Join(t.TempDir(), "evening.dcsave")
	host := r.cli(1, "host", "--save", file)
	host.Await("listening")
	guest := r.join(2, "--name", "Zoë")
	host.Await("checkpoint", "tick=120")
	require.Equal(t, [2]int{}, [2]int{host.Stop(), guest.Stop()})

	host = r.Node(1).CLI("host", "--resume", file)
	host.Await("listening")
	asker := r.join(3, "--name", "Zoë")
	asker.Await("rejected", "reason=declined")
	host.AwaitText("--give-ships")
	require.Zero(t, host.Stop())

	host = r.Node(1).CLI("host", "--resume", file, "--give-ships", "--ticks", "300")
	host.Await("listening")
	asker = r.join(3, "--name", "Zoë")
	asker.Await("joined", "pilot=1")
	asker.Await("started", "pilots=2")
	agree(t, host, asker)
}
