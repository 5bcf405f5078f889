//go:build !js

package site

import (
	"net/http"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/websock/socket"
)

func withController() fstest.MapFS {
	files := testFiles()
	files[controller] = &fstest.MapFile{Data: []byte(`<script type="module">pad()</script>`)}
	return files
}

func TestASiteWithoutControllersOffersNone(t *testing.T) {
	s := serve(t, Config{Files: withController()})
	assert.NotContains(t, s.ask("GET", "/").body, controllersMark)
	assert.Equal(t, http.StatusNotFound, s.ask("GET", ControllerPage).status)
	assert.Equal(t, http.StatusNotFound, s.ask("GET", "/"+controller).status)
	assert.Equal(t, http.StatusNotFound, s.upgrade(ControllerSocket))
}

func TestTheControllerHasTheSitesChecksAndItsOwnQuota(t *testing.T) {
	s := serve(t, Config{Files: withController(), Controllers: func(ws *socket.Socket, _ string) {
		defer ws.Abort()
		_, _ = ws.Read(t.Context())
	}})
	assert.Contains(t, s.ask("GET", "/").body, controllersMark)
	page := s.ask("GET", ControllerPage)
	assert.Contains(t, page.body, "pad()")
	assert.Equal(t, "no-cache", page.header.Get("Cache-Control"))
	assert.Regexp(t, `script-src 'self' 'sha256-[^']{44}';`, page.header.Get("Content-Security-Policy"))

	assert.Equal(t, http.StatusForbidden, s.upgrade(ControllerSocket, "Origin", "http://example.com"))
	assert.Equal(t, http.StatusForbidden, s.upgrade(ControllerSocket, "Host", "example.com", "Origin", "http://example.com"))
	for range maxControllersPerAddress {
		ws, err := socket.Dial(t.Context(), "ws://"+s.address+ControllerSocket, nil)
		require.NoError(t, err)
		t.Cleanup(ws.Abort)
	}
	assert.Equal(t, http.StatusServiceUnavailable, s.upgrade(ControllerSocket))
	assert.Equal(t, http.StatusSwitchingProtocols, s.upgrade("/play"), "guests are counted apart")
}
