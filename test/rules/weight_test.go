package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A guest downloads all that the browser app links, and a page can use none of these.
func TestTheBrowserAppLinksNoSocketsOrTLS(t *testing.T) {
	t.Setenv("GOOS", "js")
	t.Setenv("GOARCH", "wasm")
	const heavy = `quic-go|zeroconf|miekg/dns|coder/websocket|websock/site|internal/controller|^golang.org/x/net/|^net/http|^crypto/(tls|x509)$`
	below := slices.DeleteFunc(list(t, "-deps", "."), func(pkg string) bool {
		return !strings.HasPrefix(pkg, "darkcosmos/") || strings.HasPrefix(pkg, "darkcosmos/app")
	})
	require.Contains(t, below, "darkcosmos/internal/station")
	for _, pkg := range list(t, append([]string{"-deps"}, below...)...) {
		assert.NotRegexp(t, heavy, pkg)
	}
}
