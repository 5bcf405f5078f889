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

// controllersMark names the meta element that makes the page offer the controller.
const controllersMark = "darkcosmos-controllers"

// preparePages gives the index the marks of this host and each page its policy, and drops a controller
// that is not offered.
func (all files) preparePages(controllers bool) error {
	marks := `<meta name="` + direct.Mark + `">`
	if pad := all[controller]; pad != nil && controllers {
		html, err := pad.plain()
		if err != nil {
			return err
		}
		all[controller] = pageFile(html, "")
		marks = `<meta name="` + controllersMark + `">` + marks
	} else {
		delete(all, controller)
	}
	html, err := all[index].plain()
	at := bytes.Index(html, []byte("</head>"))
	if at < 0 {
		at = len(html)
	}
	delete(all, index+".gz")
	all[index] = pageFile(slices.Concat(html[:at], []byte(marks), html[at:]), " 'wasm-unsafe-eval'")
	return err
}

// pageFile is an HTML file with its policy, which allows those sources of scripts beside its own.
func pageFile(html []byte, scripts string) *file {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(html) // writing to memory cannot fail
	_ = w.Close()

	f := plainFile(html)
	f.packed = packed.Bytes()
	// A successor's socket can be at any address.
	f.policy = basePolicy + "; script-src 'self'" + scripts + inlineHashes(html, "script") +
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
