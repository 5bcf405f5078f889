//go:build unix

package server

import (
	"database/sql"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/saves"
)

// flipBit damages the first page of a table in a stopped server's database.
func (m *machine) flipBit(table string) {
	path := filepath.Join(m.dir, "server.db")
	db, err := sql.Open("sqlite", path)
	require.NoError(m.t, err)
	var offset int
	row := db.QueryRow("SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = $1", table)
	require.NoError(m.t, row.Scan(&offset))
	require.NoError(m.t, db.Close())
	data, err := os.ReadFile(path)
	require.NoError(m.t, err)
	data[offset] ^= 0x40
	require.NoError(m.t, os.WriteFile(path, data, 0o600))
}

func TestADamagedTableOfResultsCostsOnlyResults(t *testing.T) {
	t.Parallel()
	m := newMachine(t, withSecret)
	token := m.grant("token issue", "ann", "Ace")
	m.flipBit("results")
	s := m.serve(append(rich, "--ticks", "360", "--set", "wave.first_per_minute=3000")...)
	earned := 0
	for range 2 {
		require.Zero(t, s.join("Ann", "--token", token).Wait())
		until(t, "more gold", func() bool { return m.gold("Ace") > earned })
		earned = m.gold("Ace")
	}
	require.Zero(t, s.Stop())
	assert.Regexp(t, "damaged.* table=results", s.Stderr())

	mended := filepath.Join(t.TempDir(), "mended.db")
	assert.Contains(t, m.run("backup", mended).Stderr(), "table=results")
	m.run("admin", "results", "--db", mended)
	assert.Equal(t, m.gold("Ace"), number(m.run("admin", "pilots", "--db", mended).Await("pilot"), "gold"))
}

func TestDamagedGoldIsFoundAtTheStart(t *testing.T) {
	t.Parallel()
	m := newMachine(t, withSecret)
	m.grant("token issue", "ann", "Ace")
	m.flipBit("earnings")
	s := m.start("serve", "--port", freePort(t))
	assert.Contains(t, s.Await("error|listening").Text("message"), "damaged in its table earnings")
	assert.Equal(t, 1, s.Wait())
}

func TestAServerNeverChangesItsIdentityInSilence(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve()
	require.Zero(t, s.Stop())
	path := filepath.Join(s.dir, "secrets.toml")
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, size := range []int{40, len("format = 1\n"), 0} {
		require.NoError(t, os.WriteFile(path, whole[:size], 0o600))
		for range 2 {
			refusal := s.start(s.args...)
			require.Contains(t, refusal.Await("error|listening").Text("message"), "Restore that file")
			assert.Equal(t, 1, refusal.Wait())
			// Playing from the same folder must not clear the way either.
			s.run("host", "--port", freePort(t), "--pilots", "1", "--ticks", "1")
		}
	}
	require.NoError(t, os.WriteFile(path, whole, 0o600))
	s.restart()
	require.Zero(t, s.Stop())
	assert.NotContains(t, s.Stderr(), "another identity")

	require.NoError(t, os.Remove(path))
	s.restart()
	s.AwaitText("another identity")
}

func TestASavedRunWaitsUntilAPilotIsAdmitted(t *testing.T) {
	t.Parallel()
	s, device := newMachine(t, withSecret).serve(rich...), newMachine(t)
	ann := s.joinFrom(device, "Ann", "--token", s.grant("token issue", "ann", "Ace"))
	ann.Await("checkpoint", "tick=60")
	s.Signal(syscall.SIGHUP)
	require.Zero(t, s.Wait())
	ann.Wait()
	kept, err := saves.List(device.dir)
	require.NoError(t, err)
	assert.Empty(t, kept, "the server keeps a signed-in pilot's run")

	changed := append([]string{"--set", "enemy.speed_percent=120"}, rich...)
	s.args = append(s.args, changed...)
	s.restart()
	refused(t, device.start(append([]string{"join", s.address}, changed...)...), "content", "enemy.speed_percent")
	assert.Contains(t, s.run("admin", "status").Stdout(), `"phase":"saved"`)
	assert.GreaterOrEqual(t, number(s.joinFrom(device, "Ann").Await("started"), "tick"), 60)
}
