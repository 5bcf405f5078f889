//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/testkit/lantest"
)

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files := map[string]string{
		"save": contents(t, "testdata/format-1.dcsave"), "replay": contents(t, "testdata/format-1.dcreplay"), "letter": "Dear Ann", "empty": "",
	}
	for name, data := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600))
	}
	require.NoError(t, os.Symlink("empty", filepath.Join(dir, "link")))
	start := func(args string) *lantest.Process {
		return run(t, strings.Fields(strings.ReplaceAll(args, "@", dir+"/"))...)
	}
	solo := "host --pilots 1 --port " + freePort(t)
	for args, cause := range map[string]string{
		solo + " --ticks 1 --resume @save --record @save": "not a replay",
		solo + " --ticks 1 --save @replay":                "not a saved run",
		solo + " --ticks 1 --save @new --record @./new":   "both name",
		solo + " --ticks 1 --config @empty --save @link":  "both name",
		"join 127.0.0.1:1 --save @letter":                 "not a saved run",
		"probe --ticks 1 --record @letter":                "not a replay",
		"probe --ticks 1 --config @empty --record @empty": "both name",

		solo + " --ticks 1 --save @auto-0123456789abcdef-seat0-01234567.dcsave": "automatic save",
	} {
		p := start(args)
		assert.Equal(t, 2, p.Wait(), args)
		assert.Contains(t, p.Stderr(), cause, args)
	}
	for name, data := range files {
		assert.True(t, data == contents(t, filepath.Join(dir, name)), name)
	}

	for _, output := range []string{"@replay", "@empty", os.DevNull} {
		assert.Zero(t, start("probe --ticks 1 --record "+output).Wait(), output)
	}
	h := start(solo + " --resume @save --save @save")
	h.Await("checkpoint")
	require.Zero(t, h.Stop())
	saved, err := saves.Read(filepath.Join(dir, "save"))
	require.NoError(t, err)
	assert.Greater(t, saved.Tick, uint32(717), "a save can be brought up to date")
}

func TestAFileOfManyKeysIsRefusedQuickly(t *testing.T) {
	t.Parallel()
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, "k%d=1\n", i)
	}
	dir := t.TempDir()
	for _, name := range []string{"config", "profile", "secrets"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".toml"), []byte(keys.String()), 0o600))
	}
	refused := run(t, "probe", "--config", filepath.Join(dir, "config.toml"))
	assert.Contains(t, refused.AwaitWithin(5*time.Second, "error").Text("message"), "more than 4096 keys")
	assert.Equal(t, 2, refused.Wait())
	h := run(t, "host", "--port", freePort(t), "--data-dir", dir)
	h.AwaitWithin(5*time.Second, "listening")
	h.AwaitText("profile.toml.damaged-1")
}

func TestWhatACrashLeftUnfinishedIsCleared(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "saves"), 0o700))
	left := []string{filepath.Join(dir, "profile.toml.new-123"), filepath.Join(dir, "saves", "run-1.dcsave.new-456")}
	for _, path := range left {
		require.NoError(t, os.WriteFile(path, []byte("half"), 0o600))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	h, _ := host(t, "--pilots", "1", "--data-dir", dir)
	h.Await("started")
	require.Zero(t, h.Stop())
	for _, path := range left {
		assert.NoFileExists(t, path)
	}
}

// smallDisk is a file system of one megabyte that only the programs started through it can see.
type smallDisk struct {
	t   *testing.T
	dir string
	pid string
}

func newSmallDisk(t *testing.T) smallDisk {
	lantest.Need(t, "unshare", "nsenter", "mount")
	dir := t.TempDir()
	const mount = `mount -t tmpfs -o size=1m tmpfs "$0"`
	if exec.Command("unshare", "--mount", "sh", "-ec", mount, dir).Run() != nil {
		lantest.Lack(t, "mounting a file system needs root on Linux")
	}
	holder := lantest.Start(t, exec.Command("unshare", "--mount", "sh", "-ec", mount+"; echo mounted; exec sleep 600", dir))
	holder.AwaitText("mounted")
	return smallDisk{t, dir, fmt.Sprint(holder.Pid())}
}

func (d smallDisk) start(args ...string) *lantest.Process {
	return lantest.Start(d.t, exec.Command("nsenter", append([]string{"--mount", "--target", d.pid}, args...)...))
}

func (d smallDisk) cli(args ...string) *lantest.Process {
	return d.start(append([]string{lantest.CLI(d.t), "--json", "--interface", "lo", "--discovery", "none", "--data-dir", d.dir}, args...)...)
}

// sh runs a script in the disk's folder, and returns its output.
func (d smallDisk) sh(script string) string {
	p := d.start("sh", "-ec", `cd "$0"; `+script, d.dir)
	require.Zero(d.t, p.Wait())
	return p.Stdout()
}

func TestAFullDiskIsToldAndTriedAgain(t *testing.T) {
	t.Parallel()
	for _, freed := range []bool{true, false} {
		t.Run(fmt.Sprint("freed ", freed), func(t *testing.T) {
			t.Parallel()
			disk := newSmallDisk(t)
			h := disk.cli(rich("host", "--port", freePort(t), "--pilots", "1")...)
			h.Await("started")
			disk.sh("! cat /dev/zero >filler")
			h.AwaitText("gold is not saved yet: the disk that holds " + disk.dir + " is full")
			if !freed {
				assert.Equal(t, 1, h.Stop())
				assert.Contains(t, h.Await("error").Text("message"), "could not be saved")
				return
			}
			disk.sh("rm filler")
			h.AwaitText("gold is saved now")
			assert.Zero(t, h.Stop())
			assert.Regexp(t, `(?m)^gold = [1-9]`, disk.sh("cat profile.toml"))
		})
	}
}

func TestAReadOnlyFolderIsRead(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	first := func(p *lantest.Process) string { return p.Await("checkpoint", "tick=60").Text("checksum") }
	solo := []string{"host", "--name", "Ann", "--port", freePort(t), "--pilots", "1", "--seed", "1", "--ticks", "60"}
	disk.sh(`printf "format = 1\nhull = 'bulwark'\n[bought]\nbulwark = 1\n" >profile.toml`)
	writable := disk.cli(solo...)
	require.Zero(t, writable.Wait())
	require.Zero(t, disk.cli("invite", "--user", "ann", "--pilot", "Ace").Wait())

	disk.sh(`rm *.lock; mount -o remount,ro "$0"`)
	assert.Equal(t, first(writable), first(disk.cli(solo...)), "it flies the same hull")
	disk.cli("admin", "pilots").Await("pilot", "pilot=Ace")
	assert.Zero(t, disk.cli("backup", filepath.Join(t.TempDir(), "copy.db")).Wait())
}
