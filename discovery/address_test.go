package discovery

import (
	"context"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/plaintext"
)

func typedAddresses(t testing.TB) (cases [][2]string) {
	text, err := os.ReadFile("testdata/typed-addresses.tsv")
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if quoted, want, _ := strings.Cut(strings.TrimSpace(line), "\t"); quoted[0] != '#' {
			typed, err := strconv.Unquote(quoted)
			require.NoError(t, err, line)
			cases = append(cases, [2]string{typed, want})
		}
	}
	require.NotEmpty(t, cases)
	return cases
}

func TestTypedAddresses(t *testing.T) {
	for _, c := range typedAddresses(t) {
		got, err := ParseAddress(c[0])
		if fault, refused := strings.CutPrefix(c[1], "error: "); refused {
			assert.ErrorContains(t, err, fault, "%q gave %s", c[0], got)
		} else if assert.NoError(t, err, "%q", c[0]) {
			assert.Equal(t, c[1], got.String(), "%q", c[0])
		}
	}
}

func TestLongInputIsRefused(t *testing.T) {
	_, err := ParseAddress(strings.Repeat("1.", 1<<20))
	assert.ErrorContains(t, err, "1024 bytes")
	_, err = ParseAddress(strings.Repeat("a", 64) + ".local")
	assert.ErrorContains(t, err, "63 between dots")
}

func FuzzParseAddress(f *testing.F) {
	for _, c := range typedAddresses(f) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, typed string) {
		a, err := ParseAddress(typed)
		if err != nil {
			require.Equal(t, plaintext.Clean(err.Error()), err.Error())
			return
		}
		again, err := ParseAddress(a.String())
		require.NoError(t, err, "%s", a)
		require.Equal(t, a, again)
	})
}

func TestResolveOnLoopbackAsksNobody(t *testing.T) {
	resolve := func(typed string) ([]netip.AddrPort, error) {
		a, err := ParseAddress(typed)
		require.NoError(t, err)
		return Resolve(context.Background(), Config{Interfaces: []string{"lo"}}, a)
	}
	got, err := resolve("localhost:7790")
	require.NoError(t, err)
	assert.Equal(t, []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:7790")}, got)
	for _, name := range []string{"den-tv", "den-tv.local", "den-tv.invalid"} {
		_, err = resolve(name)
		assert.ErrorContains(t, err, "--interface lo")
	}
}

func TestNearMisses(t *testing.T) {
	at := netip.MustParseAddrPort
	hosts := []Host{
		{Room: Room{Name: "Den TV"}, Addr: at("192.168.1.20:7777"), Others: []netip.AddrPort{at("[fd00::20]:7777")}, Reachable: true},
		{Room: Room{Name: "Bo"}, Addr: at("192.168.1.134:7790"), Reachable: true},
		{Room: Room{Name: "Walled"}, Addr: at("192.168.1.21:7777")},
	}
	for typed, want := range map[string]string{
		"192.168.1.200": "192.168.1.20:7777", "192.168.0.20": "192.168.1.20:7777", "192.186.1.20": "192.168.1.20:7777",
		"192.168.1.2": "192.168.1.20:7777", "192.168.1.143": "192.168.1.134:7790", "192.168.1.134": "192.168.1.134:7790",
		"fd00::2": "[fd00::20]:7777", "den-tv.local": "192.168.1.20:7777", "dentc": "192.168.1.20:7777", "bo": "192.168.1.134:7790",
		"192.168.1.21": "", "192.168.1.20": "", "10.0.0.20": "", "pc": "", "example.org": "",
	} {
		a, err := ParseAddress(typed)
		require.NoError(t, err)
		meant, ok := a.NearMiss(hosts)
		assert.Equal(t, want, meant.Where(), typed)
		assert.Equal(t, want != "", ok, typed)
	}
}
