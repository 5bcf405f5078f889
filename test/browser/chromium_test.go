//go:build unix

package browser

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

type object = map[string]any

// chromium drives one headless page over the DevTools pipe.
type chromium struct {
	// Process has the page's console as its output, and so the app's JSON events.
	*lantest.Process
	t       testing.TB
	session string
	answers chan devtoolsMessage

	mu       sync.Mutex
	commands io.Writer
	lastID   int
}

type devtoolsMessage struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// newChromium must be given a command that runs in a namespace, since a browser dials out by itself.
func newChromium(t testing.TB, command func(string, ...string) *exec.Cmd) *chromium {
	lantest.Need(t, "chromium")
	pipe := func() (*os.File, *os.File) {
		r, w, err := os.Pipe()
		require.NoError(t, err)
		t.Cleanup(func() { _, _ = r.Close(), w.Close() })
		return r, w
	}
	theirCommands, commands := pipe()
	messages, theirMessages := pipe()
	console, toConsole := pipe()
	args := []string{
		"--headless", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--mute-audio", "--remote-debugging-pipe",
		"--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := command("chromium", args...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirCommands, theirMessages}, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { killGroup(cmd.Process.Pid, func() { _ = cmd.Wait() }) })
	echo := exec.Command("cat")
	echo.Stdin = console
	c := &chromium{Process: lantest.Start(t, echo), t: t, commands: commands, answers: make(chan devtoolsMessage, 16)}
	go c.listen(bufio.NewReader(messages), toConsole)
	var page struct{ TargetID, SessionID string }
	c.call(&page, "Target.createTarget", object{"url": "about:blank"})
	c.call(&page, "Target.attachToTarget", object{"targetId": page.TargetID, "flatten": true})
	c.session = page.SessionID
	c.call(nil, "Runtime.enable", nil)
	c.call(nil, "Page.enable", nil)
	c.call(nil, "Log.enable", nil)
	t.Cleanup(func() {
		assert.NotRegexp(t, "exception: |panic|level=ERROR|Content Security Policy", c.Stdout())
	})
	return c
}

func (c *chromium) listen(messages *bufio.Reader, console io.Writer) {
	for {
		raw, err := messages.ReadBytes(0)
		var m devtoolsMessage
		if err != nil || json.Unmarshal(raw[:len(raw)-1], &m) != nil {
			return
		}
		var logged struct {
			Args  []struct{ Value any }
			Entry struct{ Level, Text string }
		}
		switch {
		case m.ID != 0:
			c.answers <- m
		case m.Method == "Page.javascriptDialogOpening":
			_, _ = fmt.Fprintln(console, `{"event":"dialog"}`)
		case m.Method == "Runtime.exceptionThrown":
			_, _ = fmt.Fprintf(console, "exception: %.600s\n", m.Params)
		case m.Method == "Log.entryAdded" && json.Unmarshal(m.Params, &logged) == nil && logged.Entry.Level == "error":
			_, _ = fmt.Fprintln(console, logged.Entry.Text)
		case m.Method == "Runtime.consoleAPICalled" && json.Unmarshal(m.Params, &logged) == nil && len(logged.Args) > 0:
			_, _ = fmt.Fprintln(console, logged.Args[0].Value)
		}
	}
}

func (c *chromium) call(result any, method string, params object) {
	c.t.Helper()
	require.NoError(c.t, c.try(result, method, params), method)
}

func (c *chromium) try(result any, method string, params object) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	command := object{"id": c.lastID, "method": method}
	if params != nil {
		command["params"] = params
	}
	if c.session != "" {
		command["sessionId"] = c.session
	}
	raw, _ := json.Marshal(command)
	if _, err := c.commands.Write(append(raw, 0)); err != nil {
		return err
	}
	for timeout := time.After(lantest.Patience); ; {
		select {
		case answer := <-c.answers:
			switch {
			case answer.ID != c.lastID:
				continue
			case answer.Error != nil:
				return errors.New(answer.Error.Message)
			case result == nil:
				return nil
			}
			return json.Unmarshal(answer.Result, result)
		case <-timeout:
			return errors.New("Chromium did not answer")
		}
	}
}

// run evaluates a script, and waits for it if it is a promise.
func (c *chromium) run(script string) (any, error) {
	var answer struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	err := c.try(&answer, "Runtime.evaluate", object{"expression": script, "returnByValue": true, "awaitPromise": true})
	if err == nil && answer.ExceptionDetails != nil {
		err = fmt.Errorf("%s", answer.ExceptionDetails)
	}
	return answer.Result.Value, err
}

// screenshot returns a PNG.
func (c *chromium) screenshot(name string) []byte {
	var shot struct{ Data []byte }
	c.call(&shot, "Page.captureScreenshot", nil)
	return keepScreenshot(c.t, name, shot.Data)
}

// keepScreenshot puts a PNG in the folder that SCREENSHOTS names, if it does.
func keepScreenshot(t testing.TB, name string, png []byte) []byte {
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600))
	}
	return png
}
