//go:build unix

package relay

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// browserPatience allows for compiling the app and drawing it in software on a busy machine.
const browserPatience = 4 * lantest.Patience

type object = map[string]any

// chromium drives one headless page over the DevTools pipe.
type chromium struct {
	// Process has the page's console as its output, and so the app's JSON events.
	*lantest.Process
	t       *testing.T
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

func (m machine) chromium(t *testing.T) *chromium {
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
		"--headless", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--mute-audio", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := m.command("chromium", args...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirCommands, theirMessages}, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		// Its helpers must be gone too before their folder is removed.
		_, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait()
		for i := 0; i < 100 && syscall.Kill(-cmd.Process.Pid, 0) == nil; i++ {
			time.Sleep(10 * time.Millisecond)
		}
	})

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
	return c
}

func (c *chromium) listen(messages *bufio.Reader, console io.Writer) {
	for {
		raw, err := messages.ReadBytes(0)
		var m devtoolsMessage
		if err != nil || json.Unmarshal(raw[:len(raw)-1], &m) != nil {
			return
		}
		var logged struct{ Args []struct{ Value any } }
		switch {
		case m.ID != 0:
			c.answers <- m
		case m.Method == "Page.javascriptDialogOpening":
			_, _ = fmt.Fprintln(console, `{"event":"dialog"}`)
		case m.Method == "Runtime.exceptionThrown":
			_, _ = fmt.Fprintf(console, "exception: %s\n", m.Params)
		case m.Method == "Runtime.consoleAPICalled" && json.Unmarshal(m.Params, &logged) == nil && len(logged.Args) > 0:
			_, _ = fmt.Fprintln(console, logged.Args[0].Value)
		}
	}
}

func (c *chromium) call(result any, method string, params object) {
	c.t.Helper()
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
	_, err := c.commands.Write(append(raw, 0))
	require.NoError(c.t, err)
	select {
	case answer := <-c.answers:
		require.Nil(c.t, answer.Error, method)
		if result != nil {
			require.NoError(c.t, json.Unmarshal(answer.Result, result))
		}
	case <-time.After(browserPatience):
		c.t.Fatalf("Chromium did not answer %s", method)
	}
}

func (c *chromium) awaitScreen(name string) {
	c.t.Helper()
	c.AwaitWithin(browserPatience, "screen", "name="+name)
}

func (c *chromium) press(key, code string, number int) {
	for _, kind := range []string{"keyDown", "keyUp"} {
		c.call(nil, "Input.dispatchKeyEvent", object{"type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number})
	}
}

func (c *chromium) enter() { c.press("Enter", "Enter", 13) }

func (c *chromium) touch(kind string, points ...object) {
	c.call(nil, "Input.dispatchTouchEvent", object{"type": kind, "touchPoints": append([]object{}, points...)})
}

func (c *chromium) evaluate(script string) string {
	var answer struct{ Result struct{ Value string } }
	c.call(&answer, "Runtime.evaluate", object{"expression": script})
	return answer.Result.Value
}

// screenshot returns a PNG. With SCREENSHOTS naming a folder, it is also kept there.
func (c *chromium) screenshot(name string) []byte {
	var shot struct{ Data []byte }
	c.call(&shot, "Page.captureScreenshot", nil)
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		require.NoError(c.t, os.WriteFile(filepath.Join(dir, name+".png"), shot.Data, 0o600))
	}
	return shot.Data
}
