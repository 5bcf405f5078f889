package lantest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Event is one JSON line of a program's output.
type Event struct {
	Fields map[string]any
	// At is when the line was read.
	At time.Time
}

// Text returns a field as it would be printed: "7777", "true", "[beacon bonjour]". A missing one is "".
func (e Event) Text(field string) string {
	if value := e.Fields[field]; value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

// Is reports whether the event has one of the names, given as "found|changed", and all the
// fields, given as "name=value" with the value as Text prints it.
func (e Event) Is(names string, fields ...string) bool {
	return slices.Contains(strings.Split(names, "|"), e.Text("event")) && !slices.ContainsFunc(fields, func(field string) bool {
		name, value, _ := strings.Cut(field, "=")
		return e.Text(name) != value
	})
}

// Process is a running program. If the test fails, its output is logged.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}

	mu             sync.Mutex
	stdout, stderr bytes.Buffer
	parsed         int // bytes of stdout
	events         []Event
	awaited        int           // events that Await has passed
	grew           chan struct{} // closed and replaced on new output
}

// Start runs cmd until it ends or the test does. Use Node.Start for anything that touches a network.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, exited: make(chan struct{}), grew: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = collector{p, &p.stdout}, collector{p, &p.stderr}, time.Second
	dieWithParent(cmd)
	require.NoError(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Wait reports the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("%s\n%s%s", strings.Join(cmd.Args, " "), tail(p.Stdout()), tail(p.Stderr()))
		}
	})
	return p
}

func tail(text string) string { return text[max(0, len(text)-4000):] }

type collector struct {
	p   *Process
	buf *bytes.Buffer
}

func (c collector) Write(b []byte) (int, error) {
	p, now := c.p, time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	c.buf.Write(b)
	for line := range bytes.Lines(p.stdout.Bytes()[p.parsed:]) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		p.parsed += len(line)
		event, decoder := Event{At: now}, json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if decoder.Decode(&event.Fields) == nil {
			p.events = append(p.events, event)
		}
	}
	close(p.grew)
	p.grew = make(chan struct{})
	return len(b), nil
}

// Await returns the next event that Is as described. Each call goes on after the event that the last returned.
func (p *Process) Await(names string, fields ...string) Event {
	p.t.Helper()
	return p.AwaitWithin(Patience, names, fields...)
}

// AwaitWithin is Await with a limit other than Patience.
func (p *Process) AwaitWithin(limit time.Duration, names string, fields ...string) (event Event) {
	p.t.Helper()
	p.until(limit, fmt.Sprint(names, " ", fields), func() bool {
		for p.awaited < len(p.events) {
			event = p.events[p.awaited]
			if p.awaited++; event.Is(names, fields...) {
				return true
			}
		}
		return false
	})
	return event
}

// AwaitText waits until stdout or stderr holds the text.
func (p *Process) AwaitText(text string) {
	p.t.Helper()
	p.until(Patience, fmt.Sprintf("%q", text), func() bool {
		return bytes.Contains(p.stdout.Bytes(), []byte(text)) || bytes.Contains(p.stderr.Bytes(), []byte(text))
	})
}

// until calls done, with the lock held, whenever there is new output.
func (p *Process) until(limit time.Duration, what string, done func() bool) {
	p.t.Helper()
	for timeout, ended := time.After(limit), false; ; {
		p.mu.Lock()
		ok, grew := done(), p.grew
		p.mu.Unlock()
		if ok {
			return
		}
		require.False(p.t, ended, "%s ended without printing %s", p.cmd, what)
		select {
		case <-grew:
		case <-p.exited:
			ended = true
		case <-timeout:
			p.t.Fatalf("%s did not print %s within %v", p.cmd, what, limit)
		}
	}
}

// Events returns all events so far that are as described.
func (p *Process) Events(names string, fields ...string) []Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.events), func(e Event) bool { return !e.Is(names, fields...) })
}

// Stdout is the output so far.
func (p *Process) Stdout() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stdout.String()
}

// Stderr is the log so far.
func (p *Process) Stderr() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.String()
}

// Pid is the program's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Signal sends a signal to the program, which must still run.
func (p *Process) Signal(sig os.Signal) {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Signal(sig), "%s", p.cmd)
}

// Wait returns the exit code once the program has ended.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(2 * Patience):
		p.t.Fatalf("%s does not end", p.cmd)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stop asks the program to end, and returns its exit code.
func (p *Process) Stop() int {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Kill ends the program as a crash would.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.exited
}
