//go:build !js

package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"slices"

	"darkcosmos/internal/websock/direct"
)

// basePolicy lets a response load nothing, and be framed by nobody.
const basePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// indexFile is the page with the mark of a host, and the policy for it.
func indexFile(html []byte) *file {
	at := bytes.Index(html, []byte("</head>"))
	if at < 0 {
		at = len(html)
	}
	marked := slices.Concat(html[:at], []byte(`<meta name="`+direct.Mark+`">`), html[at:])
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(marked) // writing to memory cannot fail
	_ = w.Close()

	f := plainFile(marked)
	f.packed = packed.Bytes()
	// A successor's socket can be at any address.
	f.policy = basePolicy + "; script-src 'self' 'wasm-unsafe-eval'" + inlineHashes(html, "script") +
		"; style-src 'self'" + inlineHashes(html, "style") +
		"; img-src 'self'; connect-src 'self' ws:"
	return f
}

// inlineHashes allows the page's own elements of a kind, and no others.
func inlineHashes(html []byte, element string) (sources string) {
	pattern := regexp.MustCompile(`(?s)<` + element + `\b[^>]*>(.*?)</` + element + `>`)
	for _, match := range pattern.FindAllSubmatch(html, -1) {
		if sum := sha256.Sum256(match[1]); len(match[1]) > 0 {
			sources += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
		}
	}
	return sources
}
