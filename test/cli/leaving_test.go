//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/testkit/lantest"
)

// rich makes a run that lasts, and in which gold comes within seconds.
func rich(args ...string) []string {
	return append(args, "--set", "pilot.invulnerable=true", "--set", "enemy.gold_percent=100", "--set", "wave.first_per_minute=3000",
		"--set", "spawn.enemy_distance=200", "--set", "pilot.magnet_range=2000", "--set", "level.first_experience=100000")
}

func gold(t *testing.T, dir string) int32 {
	p, err := profile.Open(dir).Load()
	require.NoError(t, err)
	return p.Gold
}

// piped is the CLI with outputs that the test chooses.
type piped struct {
	*exec.Cmd
	t      *testing.T
	exited chan struct{}
}

func startPiped(t *testing.T, stdout, stderr *os.File, args ...string) piped {
	common := []string{"--json", "--interface", "lo", "--discovery", "none", "--data-dir", t.TempDir()}
	p := piped{exec.Command(lantest.CLI(t), slices.Concat(common, args)...), t, make(chan struct{})}
	p.Stdout, p.Stderr = stdout, stderr
	require.NoError(t, p.Start())
	go func() {
		_ = p.Wait() // exit reports the code
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.Process.Kill() // it may have ended
		<-p.exited
	})
	return p
}

func (p piped) exit() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(lantest.Patience):
		p.t.Fatalf("%s does not end", p)
	}
	return p.ProcessState.ExitCode()
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

// fullPipe is one whose reader has stopped.
func fullPipe(t *testing.T) (r, w *os.File) {
	r, w = pipe(t)
	require.NoError(t, w.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
	_, err := w.Write(bytes.Repeat([]byte("\n"), 4<<20))
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)
	return r, w
}

func awaitLine(t *testing.T, r *os.File, text string) {
	require.NoError(t, r.SetReadDeadline(time.Now().Add(lantest.Patience)))
	for lines := bufio.NewScanner(r); !strings.Contains(lines.Text(), text); {
		require.True(t, lines.Scan(), "no line has %s", text)
	}
}

func freePort(t *testing.T) string {
	socket, port := takePort(t)
	require.NoError(t, socket.Close())
	return port
}

func TestAHangUpOrAClosedOutputEndsAHostAsSIGTERMDoes(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"hang up", "close"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			dir, file, port := t.TempDir(), filepath.Join(t.TempDir(), "run.dcsave"), freePort(t)
			r, w := pipe(t)
			h := startPiped(t, w, w, rich("host", "--port", port, "--data-dir", dir, "--save", file)...)
			awaitLine(t, r, "listening")
			guest := run(t, "join", "127.0.0.1:"+port, "--adopt")
			guest.Await("checkpoint", "tick=240")
			if way == "close" {
				require.NoError(t, r.Close())
			} else {
				require.NoError(t, h.Process.Signal(syscall.SIGHUP))
				_ = h.Process.Signal(syscall.SIGHUP) // the shell passes it on too, unless the host has ended
			}
			require.Zero(t, h.exit())
			guest.Await("host_changed")
			assert.Positive(t, gold(t, dir))
			_, err := saves.Read(file)
			assert.NoError(t, err)
		})
	}
}

func TestAQuietServerNoticesThatItsOutputIsClosed(t *testing.T) {
	t.Parallel()
	r, w := pipe(t)
	s := startPiped(t, w, w, "serve", "--port", freePort(t))
	awaitLine(t, r, `"listening"`)
	require.NoError(t, r.Close())
	assert.Zero(t, s.exit())
}

func TestNohupStillHolds(t *testing.T) {
	t.Parallel()
	lantest.Need(t, "nohup")
	h := lantest.Start(t, exec.Command("nohup", lantest.CLI(t), "host", "--json", "--interface", "lo", "--discovery", "none",
		"--data-dir", t.TempDir(), "--port", freePort(t), "--pilots", "1", "--ticks", "90"))
	h.Await("started")
	h.Signal(syscall.SIGHUP)
	assert.Equal(t, "finished", h.Await("ended").Text("reason"))
}

func TestNoReaderHoldsUpGoldSavesOrTheExit(t *testing.T) {
	t.Parallel()
	_, stuck := fullPipe(t)
	h, address := host(t, rich("--pilots", "3", "--ticks", "600")...)
	dirs := []string{t.TempDir(), t.TempDir()}
	file, fifo := filepath.Join(t.TempDir(), "run.dcsave"), filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	quitter := startPiped(t, stuck, stuck, "join", address, "--adopt", "--data-dir", dirs[0], "--save", file, "--record", fifo)
	stayer := startPiped(t, stuck, stuck, "join", address, "--adopt", "--data-dir", dirs[1])
	h.Await("checkpoint", "tick=360")
	require.Eventually(t, func() bool { return gold(t, dirs[0]) > 0 }, lantest.Patience, 50*time.Millisecond)
	require.NoError(t, quitter.Process.Signal(os.Interrupt))
	assert.Zero(t, quitter.exit())
	assert.FileExists(t, file)
	assert.Zero(t, stayer.exit())
	assert.Positive(t, gold(t, dirs[1]))
}

func TestACommandThatOnlyPrintsWaitsForItsReaderUntilASignal(t *testing.T) {
	t.Parallel()
	slow, w := fullPipe(t)
	_, stuck := fullPipe(t)
	patient, interrupted := startPiped(t, w, w, "probe", "--ticks", "600"), startPiped(t, stuck, stuck, "probe", "--ticks", "600")
	time.Sleep(6 * time.Second) // longer than a program that plays would wait
	awaitLine(t, slow, `"ended"`)
	assert.Zero(t, patient.exit())
	require.NoError(t, interrupted.Process.Signal(os.Interrupt))
	assert.Zero(t, interrupted.exit())
}

func TestSIGTERMIsHeardWhileAnInputIsRead(t *testing.T) {
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	p := run(t, "host", "--config", fifo)
	w, err := os.OpenFile(fifo, os.O_WRONLY, 0) // it returns once the program is reading
	require.NoError(t, err)
	defer func() { _ = w.Close() }()
	assert.Equal(t, 1, p.Stop())
}

func TestARunIsSavedUnaskedUntilItIsPlayedOut(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	h, address := host(t, rich("--data-dir", dir, "--name", "Ann")...)
	guest := run(t, "join", address, "--adopt", "--data-dir", dir, "--name", "Bob")
	guest.Await("started")
	var entries []saves.Entry
	require.Eventually(t, func() bool {
		entries, _ = saves.List(dir)
		return len(entries) == 2
	}, lantest.Patience, 100*time.Millisecond, "each copy has a file")
	h.Kill()
	left := guest.Await("ended", "reason=host_lost")

	latest, found := saves.Latest(dir)
	require.True(t, found)
	assert.True(t, latest.Automatic)
	assert.EqualValues(t, 1, latest.Run.Seat)
	resumed, _ := host(t, "--data-dir", dir, "--resume", latest.Path, "--pilots", "1", "--ticks", "60")
	resumed.Await("started", "tick="+left.Text("tick"))
	require.Zero(t, resumed.Wait())

	entries, err := saves.List(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Zero(t, entries[0].Run.Seat, "the other copy's stays")
	_, found = saves.Latest(dir)
	assert.False(t, found)
}
