//go:build platforms

package platforms

import (
	"encoding/binary"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// Linux's codes for a remote's keys.
const keyUp, keyDown, keyBack, keyOK = 103, 108, 158, 352

// remote is a virtual keyboard at a Wayland compositor. No packaged tool can send a code as high as KEY_OK.
type remote struct {
	t    *testing.T
	conn *net.UnixConn
}

// The IDs that the remote gives its objects.
const display, registry, synced, seat, manager, keyboard = 1, 2, 3, 4, 5, 6

func (r remote) request(object, opcode uint32, file []byte, args ...any) {
	var body []byte
	for _, arg := range args {
		if text, ok := arg.(string); ok {
			body = append(binary.NativeEndian.AppendUint32(body, uint32(len(text)+1)), text...)
			body = append(body, make([]byte, 4-len(text)%4)...)
		} else {
			body = binary.NativeEndian.AppendUint32(body, uint32(arg.(int)))
		}
	}
	head := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, object), uint32(8+len(body))<<16|opcode)
	_, _, err := r.conn.WriteMsgUnix(append(head, body...), file, nil)
	require.NoError(r.t, err)
}

// globals returns the compositor's numbers for its interfaces.
func (r remote) globals() map[string]int {
	r.request(display, 1, nil, registry)
	r.request(display, 0, nil, synced)
	numbers := map[string]int{}
	for {
		var head [2]uint32
		require.NoError(r.t, binary.Read(r.conn, binary.NativeEndian, &head))
		body := make([]byte, head[1]>>16-8)
		require.NoError(r.t, binary.Read(r.conn, binary.NativeEndian, body))
		if head[0] != registry {
			return numbers
		}
		numbers[string(body[8:7+binary.NativeEndian.Uint32(body[4:])])] = int(binary.NativeEndian.Uint32(body))
	}
}

func plugInRemote(t *testing.T, socket string) remote {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	r := remote{t, conn}
	numbers := r.globals()
	r.request(registry, 0, nil, numbers["wl_seat"], "wl_seat", 1, seat)
	r.request(registry, 0, nil, numbers["zwp_virtual_keyboard_manager_v1"], "zwp_virtual_keyboard_manager_v1", 1, manager)
	r.request(manager, 0, nil, seat, keyboard)

	const keymap = `xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
		xkb_compat { include "complete" }; xkb_symbols { include "pc+us+inet(evdev)" }; };` + "\x00"
	file, err := os.Create(filepath.Join(t.TempDir(), "keymap"))
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	_, err = file.WriteString(keymap)
	require.NoError(t, err)
	r.request(keyboard, 0, syscall.UnixRights(int(file.Fd())), 1, len(keymap))
	return r
}

func (r remote) press(codes ...int) {
	for _, code := range codes {
		r.request(keyboard, 1, nil, 0, code, 1)
		r.request(keyboard, 1, nil, 0, code, 0)
		time.Sleep(500 * time.Millisecond)
	}
}

// waylandSession starts sway with no screen on a node, as a user who is not root.
func waylandSession(t *testing.T, node *lantest.Node) (home string, asUser []string) {
	home = openDir(t)
	run(t, "chown", "nobody", home)
	require.NoError(t, os.Chmod(home, 0o700))
	node.Env = []string{
		"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "XDG_CONFIG_HOME=", "DISPLAY=", "LP_NUM_THREADS=1",
		"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1",
	}
	asUser = []string{"--reuid=nobody", "--regid=nogroup", "--clear-groups"}
	require.NoError(t, os.WriteFile(home+"/sway", []byte("xwayland disable\ndefault_border none\noutput * resolution 960x540\n"), 0o644))
	node.Env = append(node.Env, "SWAYSOCK="+home+"/sway.socket")
	node.Start("setpriv", slices.Concat(asUser, []string{"sway", "--config", home + "/sway"})...)
	node.Env = append(node.Env, "WAYLAND_DISPLAY=wayland-1")
	require.Eventually(t, func() bool { _, err := os.Stat(home + "/sway.socket"); return err == nil }, lantest.Patience, 50*time.Millisecond)
	return home, asUser
}

func TestTheKioskBootsIntoARoomAndTakesARemote(t *testing.T) {
	lan, dir, prefix := lantest.New(t, 2), unpack(t, "linux-amd64"), openDir(t)
	run(t, dir+"/install.sh", prefix)
	unit, err := os.ReadFile(dir + "/darkcosmos-kiosk.service")
	require.NoError(t, err)
	command := regexp.MustCompile(`(?m)^ExecStart=(.*)`).FindStringSubmatch(strings.ReplaceAll(string(unit), "/usr/local", prefix))[1]

	box := lan.Node(1)
	home, asUser := waylandSession(t, box)
	// Debian 12's cage takes no virtual keyboard, so it runs inside a compositor that does.
	box.Env = append(box.Env, "WLR_BACKENDS=wayland")
	remote := plugInRemote(t, filepath.Join(home, "wayland-1"))
	app := box.Start("setpriv", slices.Concat(asUser, strings.Fields(command), []string{"--json"}, calm)...)
	at(app, "lobby")
	guest := lan.Node(2).CLI(append([]string{"join", "10.77.0.1", "--name", "Ada"}, calm...)...)
	guest.Await("joined")
	screenshot(t, box, "grim", "lobby")

	remote.press(keyDown, keyOK)
	at(app, "hull")
	remote.press(keyBack, keyUp, keyOK)
	at(app, "controls")
	remote.press(keyOK)
	at(app, "run")
	agree(t, guest, app)
	screenshot(t, box, "grim", "run")
	remote.press(keyBack)
	at(app, "pause")
}

// Sway sends no frame callbacks to a window on another workspace.
func TestAHiddenWaylandWindowGoesOnTicking(t *testing.T) {
	lan, program := lantest.New(t, 2), unpack(t, "linux-amd64")+"/darkcosmos"
	box := lan.Node(1)
	_, asUser := waylandSession(t, box)

	host := lan.Node(2).CLI(append([]string{"host", "--name", "Den"}, calm...)...)
	host.Await("listening")
	app := box.Start("setpriv", slices.Concat(asUser, []string{program, "--json", "--name", "Box", "--join", "10.77.0.2"}, calm)...)
	at(app, "run")
	box.Sh("swaymsg workspace 2")
	time.Sleep(2 * time.Second)
	agree(t, app, host)

	// It also takes the run over while it is hidden.
	assert.Zero(t, host.Stop())
	app.Await("host_changed")
	guest := lan.Node(2).CLI(append([]string{"join", "10.77.0.1", "--name", "Ada"}, calm...)...)
	agree(t, guest, app)
	assert.Zero(t, app.Stop())
}
