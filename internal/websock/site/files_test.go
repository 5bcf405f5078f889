//go:build !js

package site

import (
	"net/http"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/websock/direct"
)

func TestTheIndexIsMarkedAndHasAStrictPolicy(t *testing.T) {
	s := serve(t, Config{})
	require.NoError(t, s.CheckPage())
	page := s.ask("GET", "/")
	assert.Contains(t, page.body, `<meta name="darkcosmos-host"></head>`)
	assert.Equal(t, page.body, s.ask("GET", "/index.html?from=chat").body)
	policy := page.header.Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'none'")
	assert.Regexp(t, `style-src 'self' 'sha256-[^']{44}';`, policy)
	assert.NotRegexp(t, `'unsafe-|\*|https?:|script-src[^;]*sha256`, policy)
	assert.Equal(t, "nosniff", page.header.Get("X-Content-Type-Options"))
}

func TestFilesGoPackedAndAreNotFetchedTwice(t *testing.T) {
	s := serve(t, Config{})
	for _, c := range []struct{ path, takes, encoding, kind, body string }{
		{"/app.b2.wasm", "br, gzip;q=0.5", "gzip", "application/wasm", string(gzipped(wasm))},
		{"/app.b2.wasm", "gzip;q=0.0", "", "application/wasm", wasm},
		{"/app.b2.wasm.gz", "gzip", "", "application/gzip", string(gzipped(wasm))},
		{"/load.a1.js", "", "", "text/javascript; charset=utf-8", "load()"},
		{"/load.a1.js", "gzip", "gzip", "text/javascript; charset=utf-8", string(gzipped("load()"))},
	} {
		got := s.ask("GET", c.path, "Accept-Encoding", c.takes)
		assert.Equal(t, c.body, got.body, c.path)
		assert.Equal(t, c.encoding, got.header.Get("Content-Encoding"), c.path)
		assert.Equal(t, c.kind, got.header.Get("Content-Type"), c.path)
		assert.Contains(t, got.header.Get("Cache-Control"), "immutable", c.path)
	}
	first := s.ask("GET", "/", "Accept-Encoding", "gzip")
	assert.Equal(t, "no-cache", first.header.Get("Cache-Control"))
	etag := first.header.Get("ETag")
	assert.Equal(t, http.StatusNotModified, s.ask("GET", "/", "Accept-Encoding", "gzip", "If-None-Match", etag).status)
	assert.Equal(t, http.StatusOK, s.ask("GET", "/", "If-None-Match", etag).status, "that is the other form's")
	assert.Empty(t, s.ask("HEAD", "/large.c3.png").body)
}

func TestNothingElseIsServed(t *testing.T) {
	s := serve(t, Config{})
	for _, path := range []string{"/secrets.toml", "/../site.go", "/%2e%2e/site.go", "//load.a1.js", "/.", "/index.html.gz"} {
		assert.Equal(t, http.StatusNotFound, s.ask("GET", path).status, path)
	}
	for _, method := range []string{"POST", "PUT", "OPTIONS", "TRACE"} {
		assert.Equal(t, http.StatusMethodNotAllowed, s.ask(method, "/").status, method)
	}
}

func TestABuildWithoutThePageSaysSoAndTakesSockets(t *testing.T) {
	s := serve(t, Config{Files: fstest.MapFS{}})
	require.ErrorIs(t, s.CheckPage(), ErrNoPage)
	page := s.ask("GET", "/")
	assert.Equal(t, http.StatusServiceUnavailable, page.status)
	assert.Contains(t, page.body, "lacks the browser page")
	assert.Equal(t, http.StatusSwitchingProtocols, s.upgrade(direct.Path))
}

func TestOnlyPrivateNamesAreAnswered(t *testing.T) {
	s := serve(t, Config{Name: "game.example.org"})
	for host, own := range map[string]bool{
		"192.168.1.20:7777": true, "[fd00::1]:7777": true, "localhost": true, "den:7777": true, "Den.Local.:7777": true,
		"den.home.arpa": true, "GAME.example.org:443": true,
		"evil.example:7777": false, "den.local.evil.example": false, "192.168.1.20.evil.example": false, "ai.": false,
		"www.game.example.org": false, "evil.notlocal": false, ":7777": false,
	} {
		assert.Equal(t, own, s.ask("GET", "/", "Host", host).status == http.StatusOK, host)
		status := s.upgrade(direct.Path, "Host", host, "Origin", "http://"+host)
		assert.Equal(t, own, status == http.StatusSwitchingProtocols, host)
	}
}

func TestOnlyPagesOfTheRoomGetASocket(t *testing.T) {
	const former = "http://192.168.1.9:7777"
	named := direct.Path + "?" + direct.RoomKey + "=" + direct.RoomValue(roomID)
	for name, successive := range map[string]bool{"a pilot's room": true, "a server": false} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, Config{Successive: successive})
			admits := func(path, origin string) bool {
				status := s.upgrade(path, "Origin", origin)
				assert.Contains(t, []int{http.StatusSwitchingProtocols, http.StatusForbidden}, status)
				return status == http.StatusSwitchingProtocols
			}
			assert.True(t, admits(direct.Path, "http://"+s.address))
			for _, origin := range []string{"http://evil.example", "http://127.0.0.1:1", former, "null", "", "file://" + s.address} {
				assert.False(t, admits(direct.Path, origin), origin)
			}
			assert.Equal(t, successive, admits(named, former))
			assert.False(t, admits(named+"0", former))
			assert.False(t, admits(named, "http://evil.example"))
		})
	}
}
