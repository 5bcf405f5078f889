//go:build linux

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// The phone's screen, in CSS pixels.
const width, height = 844, 390

type object = map[string]any

// chromium is one headless page, driven over the DevTools pipe. err is the first that it met.
type chromium struct {
	cmd      *exec.Cmd
	commands *os.File
	messages *bufio.Reader
	session  string
	lastID   int
	err      error
}

// openChromium opens the controller page as a phone that has given its name before.
func openChromium(dir, url string) (*chromium, error) {
	theirCommands, commands, commandsErr := os.Pipe()
	messages, theirMessages, messagesErr := os.Pipe()
	if err := errors.Join(commandsErr, messagesErr); err != nil {
		return nil, err
	}
	cmd := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
		"--user-data-dir="+filepath.Join(dir, "chromium"))
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirCommands, theirMessages}, &syscall.SysProcAttr{Setpgid: true}
	if err := errors.Join(cmd.Start(), theirCommands.Close(), theirMessages.Close()); err != nil {
		return nil, err
	}
	c := &chromium{cmd: cmd, commands: commands, messages: bufio.NewReader(messages)}
	target := c.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	c.session, _ = c.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	c.call("Page.enable", object{})
	c.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": true})
	c.call("Emulation.setTouchEmulationEnabled", object{"enabled": true})
	c.call("Page.addScriptToEvaluateOnNewDocument", object{"source": `localStorage["darkcosmos.controller.name"] = "Ada"`})
	c.call("Page.navigate", object{"url": url})
	if c.err != nil {
		c.close()
		return nil, c.err
	}
	// No answer is needed from here on.
	go func() { _, _ = io.Copy(io.Discard, c.messages) }()
	return c, nil
}

func (c *chromium) send(method string, params object) {
	c.lastID++
	command := object{"id": c.lastID, "method": method, "params": params}
	if c.session != "" {
		command["sessionId"] = c.session
	}
	raw, _ := json.Marshal(command) // it holds only strings and numbers
	_, err := c.commands.Write(append(raw, 0))
	c.err = cmp.Or(c.err, err)
}

func (c *chromium) call(method string, params object) object {
	c.send(method, params)
	for c.err == nil {
		var answer struct {
			ID     int
			Result object
		}
		var raw []byte
		raw, c.err = c.messages.ReadBytes(0)
		if c.err == nil && json.Unmarshal(raw[:len(raw)-1], &answer) == nil && answer.ID == c.lastID {
			return answer.Result
		}
	}
	return nil
}

// touch does not wait for the browser.
func (c *chromium) touch(kind string, x, y float64) {
	c.send("Input.dispatchTouchEvent", object{"type": kind, "touchPoints": []object{{"x": x, "y": y}}})
}

func (c *chromium) close() {
	_ = syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL)
	_ = c.cmd.Wait()
}
