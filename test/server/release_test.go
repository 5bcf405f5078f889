//go:build unix

package server

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/server/store/storetest"
)

// released reads what the programs of release 1.0.0 stored and printed. It is never made again. Each database has
// a finished run, chat, a ban, the users bob and Bob, and ann and bob's run in Attic, saved in its second arena.
// The credentials are ann's token, a used invite code and a fresh one.
func released(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", "1.0.0", name))
	require.NoError(t, err)
	if strings.HasSuffix(name, ".gz") {
		packed, err := gzip.NewReader(bytes.NewReader(data))
		require.NoError(t, err)
		data, err = io.ReadAll(packed)
		require.NoError(t, err)
	}
	return data
}

// hasFields checks that every field of the release's JSON is still there, with the same type.
func hasFields(t *testing.T, path string, old, now any) {
	require.IsType(t, old, now, path)
	switch old := old.(type) {
	case map[string]any:
		for name, value := range old {
			// These are left out while they are empty.
			if field, ok := now.(map[string]any)[name]; ok || name != "enemies" && name != "chat" {
				hasFields(t, path+"."+name, value, field)
			}
		}
	case []any:
		// The room with the run was the release's last, and is the first after a restart.
		hasFields(t, path+"[]", old[len(old)-1], now.([]any)[0])
	}
}

func TestTheFirstReleasesDatabaseGoesOnWhole(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		m := newMachine(t)
		require.NoError(t, os.WriteFile(filepath.Join(m.dir, "server.db"), released(t, "sqlite/server.db.gz"), 0o600))
		goesOn(t, m, "sqlite")
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		source := storetest.NewPostgres(t).NewDatabase(t)
		db, err := sql.Open("pgx", source)
		require.NoError(t, err)
		defer func() { _ = db.Close() }()
		_, err = db.Exec(string(released(t, "postgres/dump.sql.gz")))
		require.NoError(t, err)
		goesOn(t, newMachine(t, "GAMESERVER_DB="+source), "postgres")
	})
}

func goesOn(t *testing.T, m *machine, kind string) {
	m.env = append(m.env, withSecret, "TZ=UTC")
	require.NoError(t, os.WriteFile(filepath.Join(m.dir, "secrets.toml"), released(t, "secrets.toml"), 0o600))
	backup := filepath.Join(t.TempDir(), "copy.db")
	m.run("backup", backup)
	for _, flags := range [][]string{nil, {"--db", backup}} {
		var stored string
		for _, list := range []string{"pilots", "chat", "results"} {
			stored += m.run(append([]string{"admin", list}, flags...)...).Stdout()
		}
		assert.Equal(t, string(released(t, kind+"/stored.jsonl")), stored)
	}
	m.run("audit").Await("audit", "room=Attic", "pilot=Ace")

	s, banked := m.serve(), m.gold("Ace")
	status := s.run("admin", "status")
	assert.Contains(t, status.Await("server").Text("rooms"), "phase:saved")
	status.Await("ban", "user=eve", "reason=rude")
	credentials := strings.Fields(string(released(t, kind+"/credentials.txt")))
	refused(t, s.join("Eve", "--token", credentials[1]), "token", "has been used")
	s.join("Bob", "--token", credentials[2]).Await("signed_in", "name=Other")
	ann := s.join("Ann", "--token", credentials[0])
	ann.Await("joined", "name=Attic")
	assert.Greater(t, number(ann.Await("checkpoint"), "tick"), 180)
	until(t, "more gold", func() bool { return m.gold("Ace") > banked })

	for path, file := range map[string]string{"/snapshot": "snapshot.json", "/healthz": "healthz.json"} {
		var old, now any
		require.NoError(t, json.Unmarshal(released(t, file), &old))
		require.NoError(t, json.Unmarshal([]byte(s.get(path)), &now))
		hasFields(t, path, old, now)
	}
	assert.Subset(t, strings.Split(s.get("/metrics"), "\n"), strings.Split(string(released(t, "metrics.txt")), "\n"))
	require.Zero(t, s.Stop())
	s.restart()
	s.join("Ann", "--token", credentials[0]).Await("joined", "name=Attic")
}
