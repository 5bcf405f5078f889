//go:build unix

package browser

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// driven is a browser behind one of the two WebDriver protocols, which describe input alike.
type driven struct {
	open       func(url string)
	run        func(script string) (any, error)
	perform    func(source object)
	screenshot func() []byte
}

// newDisplay starts an X server in a namespace, and returns the environment of programs there that draw on it.
// It has no socket file, which could take the place of another namespace's.
func newDisplay(t *testing.T, command func(string, ...string) *exec.Cmd, size string) []string {
	x := lantest.Start(t, command("Xvfb", "-displayfd", "1", "-screen", "0", size+"x24", "-noreset",
		"-nolisten", "tcp", "-nolisten", "unix"))
	require.Eventually(t, func() bool { return strings.HasSuffix(x.Stdout(), "\n") }, lantest.Patience, 20*time.Millisecond)
	return []string{"DISPLAY=:" + strings.TrimSpace(x.Stdout()), "WAYLAND_DISPLAY=", "LP_NUM_THREADS=1"}
}

// startBrowser gives a program a display and a home of its own, and ends it with all its helpers.
func startBrowser(t *testing.T, program string, args ...string) *lantest.Process {
	home := t.TempDir()
	cmd := exec.Command("setsid", append([]string{program}, args...)...)
	own := []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "NO_AT_BRIDGE=1"}
	cmd.Env = slices.Concat(os.Environ(), newDisplay(t, exec.Command, "720x520"), own)
	p := lantest.Start(t, cmd)
	t.Cleanup(func() { killGroup(p.Pid(), p.Kill) })
	return p
}

// killGroup waits for a browser's helpers too, since their folder is removed next.
func killGroup(leader int, reap func()) {
	_ = syscall.Kill(-leader, syscall.SIGKILL)
	reap()
	for i := 0; i < 100 && syscall.Kill(-leader, 0) == nil; i++ {
		time.Sleep(10 * time.Millisecond)
	}
}

func unbase64(t *testing.T, text any) []byte {
	data, err := base64.StdEncoding.DecodeString(text.(string))
	require.NoError(t, err)
	return data
}

// newFirefox speaks WebDriver BiDi, which needs no separate driver. The port is free in an isolated test.
func newFirefox(t *testing.T) driven {
	profile := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("webgl.force-enabled", true);`), 0o600))
	startBrowser(t, "firefox-esr", "--no-remote", "--kiosk", "--profile", profile, "--remote-debugging-port", "9222").
		AwaitText("WebDriver BiDi listening")
	conn, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1:9222/session", nil) //nolint:bodyclose // the library does
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	try := func(method string, params object) (object, error) {
		ctx, cancel := context.WithTimeout(t.Context(), lantest.Patience)
		defer cancel()
		var answer struct {
			Result  object
			Message string
		}
		err := errors.Join(wsjson.Write(ctx, conn, object{"id": 1, "method": method, "params": params}), wsjson.Read(ctx, conn, &answer))
		if err == nil && answer.Result == nil {
			err = errors.New(answer.Message)
		}
		return answer.Result, err
	}
	call := func(method string, params object) object {
		result, err := try(method, params)
		require.NoError(t, err, method)
		return result
	}
	call("session.new", object{"capabilities": object{}})
	tab := call("browsingContext.getTree", object{})["contexts"].([]any)[0].(object)["context"]
	return driven{
		open: func(url string) {
			call("browsingContext.navigate", object{"context": tab, "url": url, "wait": "complete"})
		},
		run: func(script string) (any, error) {
			answer, err := try("script.evaluate", object{"expression": script, "target": object{"context": tab}, "awaitPromise": true})
			result, _ := answer["result"].(object)
			return result["value"], err
		},
		perform: func(source object) { call("input.performActions", object{"context": tab, "actions": []object{source}}) },
		screenshot: func() []byte {
			return unbase64(t, call("browsingContext.captureScreenshot", object{"context": tab})["data"])
		},
	}
}

// newWebKit drives Safari's engine, in GTK's small browser.
func newWebKit(t *testing.T) driven {
	programs, _ := filepath.Glob("/usr/lib*/*/webkit2gtk-*/MiniBrowser")
	require.NotEmpty(t, programs, "WebKit's MiniBrowser is not installed")
	startBrowser(t, "WebKitWebDriver", "--port=4444")
	base, client := "http://127.0.0.1:4444/session", http.Client{Timeout: lantest.Patience}
	try := func(method, path string, params object) (any, error) {
		body, _ := json.Marshal(params)
		request, _ := http.NewRequest(method, base+path, bytes.NewReader(body))
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		defer func() { _ = response.Body.Close() }()
		var answer struct{ Value any }
		err = json.NewDecoder(response.Body).Decode(&answer)
		if response.StatusCode != http.StatusOK {
			err = fmt.Errorf("%s: %v", path, answer.Value)
		}
		return answer.Value, err
	}
	call := func(method, path string, params object) any {
		value, err := try(method, path, params)
		require.NoError(t, err)
		return value
	}
	require.Eventually(t, func() bool {
		_, err := try(http.MethodGet, "", nil)
		return !errors.Is(err, syscall.ECONNREFUSED)
	}, lantest.Patience, 20*time.Millisecond)
	wanted := object{"webkitgtk:browserOptions": object{"binary": programs[0], "args": []string{"--automation", "--geometry=640x480"}}}
	base += "/" + call(http.MethodPost, "", object{"capabilities": object{"alwaysMatch": wanted}}).(object)["sessionId"].(string)
	return driven{
		open: func(url string) { call(http.MethodPost, "/url", object{"url": url}) },
		run: func(script string) (any, error) {
			return try(http.MethodPost, "/execute/sync", object{"script": "return " + script, "args": []any{}})
		},
		perform:    func(source object) { call(http.MethodPost, "/actions", object{"actions": []object{source}}) },
		screenshot: func() []byte { return unbase64(t, call(http.MethodGet, "/screenshot", nil)) },
	}
}
