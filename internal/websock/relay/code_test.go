package relay

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzParseCode(f *testing.F) {
	for _, seed := range []string{"K7QXM", " k7-qx m", "“2568u”.", "ＫＱ", "K7QX\xff", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if code, err := ParseCode(typed); err == nil {
			assert.Regexp(t, "^["+alphabet+"]{5}$", code)
			assert.Equal(t, code, CodeIn(strings.ToLower(code.Address())))
		}
	})
}

func TestCodesAreReadAsTheRelayReadsThem(t *testing.T) {
	table, err := os.ReadFile("../../../relay/test/codes.tsv")
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		typed, want, _ := strings.Cut(line, "\t")
		code, err := ParseCode(typed)
		assert.Equal(t, strings.Trim(want, "-"), string(code), typed)
		assert.Equal(t, want == "-", err != nil, typed)
	}
}

func TestParseServer(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                   "",
		"relay.example.org":                  "wss://relay.example.org",
		" “HTTPS://Relay.Example.org/”. ":    "wss://relay.example.org",
		"wss://relay.example.org:8443/mp/":   "wss://relay.example.org:8443",
		"https://relay.example.org/#K7QXM":   "wss://relay.example.org",
		"localhost:8787":                     "ws://127.0.0.1:8787",
		"http://[::1]:8787":                  "ws://[::1]:8787",
		"ws://192.168.1.5:8787":              "needs encryption",
		"ws://127.0.0.1.example.org":         "needs encryption",
		"ws://127.0.0.1@relay.example.org":   "not a relay's address",
		"wss://relay.example.org:99999":      "not a relay's address",
		"two words":                          "not a relay's address",
		"ftp://relay.example.org":            "not ftp://",
		"wss://relay.example.org/some/where": "has no path",
		strings.Repeat("a", 2000):            "limit is 1024 bytes",
	} {
		if server, err := ParseServer(typed); err != nil {
			assert.NotEmpty(t, want)
			assert.ErrorContains(t, err, want, typed)
		} else {
			assert.Equal(t, want, server.String(), typed)
		}
	}
}

func FuzzParseLink(f *testing.F) {
	for _, seed := range []string{
		"https://relay.example.org/#k7qxm", "<http://localhost:8787/#K7-QXM>", "[::1]/#AAAAA", "http://192.168.1.5/#/x", "/#",
		"relay.test/#AAAAA.00112233445566778899AABBCCDDEEFF.01234567", "relay.test/#AAAAA.0011.",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		invite, err := ParseLink(typed)
		if err != nil {
			return
		}
		assert.True(t, invite.Server.secure || invite.Server.IsLoopback())
		again, err := ParseLink(invite.Server.Link(invite.Code, hostID.Fingerprint(), testRoom.ID))
		require.NoError(t, err)
		assert.Equal(t, invite.Server, again.Server)
		assert.Equal(t, invite.Code, again.Code)
		assert.True(t, again.admits(hostID.Fingerprint(), greeting{Room: testRoom}))
	})
}
