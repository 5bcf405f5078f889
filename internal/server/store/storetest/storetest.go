//go:build unix

// Package storetest gives tests a throw-away PostgreSQL, which listens only on a Unix socket.
package storetest

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// Postgres is a cluster that ends with its test.
type Postgres struct {
	t         testing.TB
	bin, dir  string
	owner     *syscall.Credential // nil unless the tests run as root, which PostgreSQL refuses
	server    *lantest.Process
	databases atomic.Int32
}

// NewPostgres makes a cluster and starts it. Without PostgreSQL the test is skipped, or with CI=true fails.
func NewPostgres(t testing.TB) *Postgres {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil && len(found) == 0 {
		found = append(found, path)
	}
	if len(found) == 0 {
		lantest.Lack(t, "PostgreSQL is not installed")
	}
	// A test's own folder is closed to other users, and too long for a socket.
	dir, err := os.MkdirTemp("/tmp", "darkcosmos-pg-") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	p := &Postgres{t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir}
	if os.Geteuid() == 0 {
		postgres, err := user.Lookup("postgres")
		require.NoError(t, err)
		uid, _ := strconv.Atoi(postgres.Uid)
		gid, _ := strconv.Atoi(postgres.Gid)
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		require.NoError(t, os.Chown(dir, uid, gid))
	}
	out, err := p.command("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C").CombinedOutput()
	require.NoError(t, err, "%s", out)
	p.Start()
	return p
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, program), append([]string{"-D", filepath.Join(p.dir, "data")}, args...)...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

// Start starts a cluster that was stopped.
func (p *Postgres) Start() {
	p.server = lantest.Start(p.t, p.command("postgres", "-k", p.dir, "-h", "", "-p", "5432", "-F", "-c", "shared_buffers=16MB"))
	p.server.AwaitText("ready to accept connections")
	p.t.Cleanup(p.Stop)
}

// Stop ends every connection and the cluster. The data stays.
func (p *Postgres) Stop() {
	if p.server != nil {
		p.Thaw()
		p.server.Signal(syscall.SIGINT)
		p.server.Wait()
		p.server = nil
	}
}

// Freeze stops every process of the cluster, so that connections stay open and nothing answers.
func (p *Postgres) Freeze() {
	p.server.Signal(syscall.SIGSTOP)
	time.Sleep(20 * time.Millisecond) // a fork that was under way shows among the children
	p.signalChildren(syscall.SIGSTOP)
}

// Thaw undoes Freeze.
func (p *Postgres) Thaw() {
	p.signalChildren(syscall.SIGCONT)
	p.server.Signal(syscall.SIGCONT)
}

func (p *Postgres) signalChildren(signal syscall.Signal) {
	children, err := exec.Command("pgrep", "-P", strconv.Itoa(p.server.Pid())).Output()
	require.NoError(p.t, err)
	for child := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(child)
		_ = syscall.Kill(pid, signal) // it may just have ended
	}
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://postgres@/%s?host=%s&port=5432", database, p.dir)
}

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase(t testing.TB) string {
	db, err := sql.Open("pgx", p.url("postgres"))
	require.NoError(t, err)
	defer func() { _ = db.Close() }()
	name := fmt.Sprint("game", p.databases.Add(1))
	_, err = db.Exec("CREATE DATABASE " + name)
	require.NoError(t, err)
	return p.url(name)
}
