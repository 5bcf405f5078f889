//go:build platforms

package platforms

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// randomLibrary is the one function that Go needs from a library that Wine 8 lacks.
const randomLibrary = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }`

// underWine returns the Windows package's folder, with three aids that Wine 8 needs and Windows does not.
func underWine(t *testing.T, node *lantest.Node) string {
	dir, prefix := unpack(t, "windows-amd64"), openDir(t)
	withDisplay(t, node, "800x500")
	node.Env = append(node.Env, "WINEPREFIX="+prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "HOME="+prefix)
	node.Sh("wineboot --init >/dev/null 2>&1 </dev/null")
	t.Cleanup(func() { node.Sh("wineserver --kill || true; wineserver --wait") })

	source := filepath.Join(dir, "random.c")
	require.NoError(t, os.WriteFile(source, []byte(randomLibrary), 0o600))
	run(t, "x86_64-w64-mingw32-gcc", "-shared", "-o", prefix+"/drive_c/windows/system32/bcryptprimitives.dll", source, "-ladvapi32")

	// Wine refuses SIO_UDP_NETRESET, which Go sets on every UDP socket. It takes SIO_UDP_CONNRESET a second time.
	netReset, connReset := []byte{0xbb, 0x0f, 0, 0, 0x98}, []byte{0xbb, 0x0c, 0, 0, 0x98}
	for _, name := range []string{"darkcosmos.exe", "darkcosmos-cli.exe"} {
		program, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		require.Equal(t, 1, bytes.Count(program, netReset), "the instruction that loads that code")
		program = bytes.Replace(program, netReset, connReset, 1)
		// Wine exports this function for screen readers, and aborts if it is called. Fyne does without one that it cannot find.
		program = bytes.ReplaceAll(program, []byte("UiaRaiseStructureChangedEvent"), []byte("UiaRaiseStructureChangedEven_"))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), program, 0o700))
	}
	return dir
}

func TestWindows(t *testing.T) {
	lan := lantest.New(t, 2)
	pc, linux := lan.Node(1), lan.Node(2)
	dir := underWine(t, pc)
	start := func(program string, args ...string) *lantest.Process {
		return pc.Start("wine", append([]string{filepath.Join(dir, program)}, append(args, "--json", "--discovery", "beacon", "--data-dir", `C:\data`)...)...)
	}
	sameEnd := func(one, other *lantest.Process) {
		other.AwaitWithin(slow, "ended", "reason=finished", "checksum="+one.AwaitWithin(slow, "ended", "reason=finished").Text("checksum"))
		assert.Equal(t, [2]int{}, [2]int{one.Wait(), other.Wait()})
	}

	// The CLI hosts, and then joins.
	host := start("darkcosmos-cli.exe", "host", "--name", "PC", "--ticks", "300")
	host.AwaitWithin(slow, "listening", "address=10.77.0.1:7777")
	sameEnd(host, linux.CLI("join", "--find", "PC", "--discovery", "beacon"))
	host = linux.CLI("host", "--name", "Den", "--ticks", "300", "--discovery", "beacon")
	sameEnd(host, start("darkcosmos-cli.exe", "join", "--find", "Den"))

	// The window hosts.
	app := start("darkcosmos.exe", "--host", "--name", "PC")
	at(app, "lobby")
	pc.Sh(`timeout 200 xdotool search --sync --onlyvisible --name "Dark Cosmos" windowmove 0 0 windowsize 800 500 windowfocus`)
	guest := linux.CLI("join", "--find", "PC", "--discovery", "beacon", "--name", "Ada", "--on-host-loss", "end")
	guest.AwaitWithin(slow, "joined")
	screenshot(t, pc, fromX, "lobby")
	pc.Sh("xdotool key Return")
	at(app, "controls")
	pc.Sh("xdotool key Return")
	agree(t, guest, app)
	screenshot(t, pc, fromX, "run")
	assert.Zero(t, guest.Stop())
	pc.Sh("wineserver --kill; wineserver --wait")

	// The window finds a host in its list, and joins.
	host = linux.CLI("host", "--name", "Den", "--pilots", "1", "--discovery", "beacon", "--set", "pilot.invulnerable=true")
	app = start("darkcosmos.exe", "--name", "PC", "--set", "pilot.invulnerable=true")
	app.AwaitWithin(slow, "listed", "name=Den", "reachable=true")
	pc.Sh(`timeout 200 xdotool search --sync --onlyvisible --name "Dark Cosmos" windowmove 0 0 windowsize 800 500 windowfocus`)
	screenshot(t, pc, fromX, "home")
	pc.Sh("xdotool key Return")
	app.AwaitWithin(slow, "joined", "name=Den")
	agree(t, app, host)
}
