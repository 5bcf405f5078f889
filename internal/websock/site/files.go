//go:build !js

package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const index, controller = "index.html", "controller.html"

// roomPath is the address of one of a server's rooms. The page reads the number from it.
var roomPath = regexp.MustCompile(`^/[1-9]\d{3}$`)

// contentTypes are spelled out, since a system's own table can be wrong, and a browser then runs nothing.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".json": "application/json", ".webmanifest": "application/manifest+json", ".wasm": "application/wasm",
	".svg": "image/svg+xml", ".png": "image/png", ".txt": "text/plain; charset=utf-8", ".gz": "application/gzip",
}

// files are all that can be fetched, by name. No request reaches a file system.
type files map[string]*file

type file struct {
	// plain unpacks a file that is stored only packed, when the first client needs that.
	plain  func() ([]byte, error)
	packed []byte // nil if there is no gzip form
	hash   string
	policy string // a page's own
}

func hashOf(data []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(data)) }

func plainFile(data []byte) *file {
	return &file{plain: func() ([]byte, error) { return data, nil }, hash: hashOf(data)}
}

func loadFiles(fsys fs.FS, controllers bool) (files, error) {
	all := files{}
	// X comes before X.gz.
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		all[name] = plainFile(data)
		if base, packed := strings.CutSuffix(name, ".gz"); packed {
			unpack := sync.OnceValues(func() ([]byte, error) { return gunzip(data) })
			all[base] = cmp.Or(all[base], &file{plain: unpack, hash: all[name].hash})
			all[base].packed = data
		}
		return err
	})
	if err != nil || all[index] == nil {
		return nil, cmp.Or(err, ErrNoPage)
	}
	return all, all.preparePages(controllers)
}

func gunzip(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func (s *Site) serveFile(w http.ResponseWriter, r *http.Request) {
	all, err := s.files()
	if err != nil {
		refuse(w, http.StatusServiceUnavailable, ErrNoPage.Error())
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), index)
	if r.URL.Path == ControllerPage {
		name = controller
	} else if roomPath.MatchString(r.URL.Path) {
		name = index
	}
	f := all[name]
	if f == nil {
		http.Error(w, "This Dark Cosmos host has no such page.", http.StatusNotFound)
		return
	}
	header, body, etag := w.Header(), f.packed, `"`+f.hash+`-gzip"`
	if body != nil && takesGzip(r) {
		header.Set("Content-Encoding", "gzip")
	} else if body, err = f.plain(); err != nil {
		refuse(w, http.StatusInternalServerError, "This build's page is damaged.")
		return
	} else {
		etag = `"` + f.hash + `"`
	}
	header.Set("Content-Type", cmp.Or(contentTypes[path.Ext(name)], "application/octet-stream"))
	header.Set("ETag", etag)
	header.Set("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	if f.policy != "" {
		header.Set("Cache-Control", "no-cache")
		header.Set("Content-Security-Policy", f.policy)
	}
	if strings.Contains(r.Header.Get("If-None-Match"), etag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	if r.Method == http.MethodGet {
		send(w, body)
	}
}

func takesGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", ""), ",") {
		coding, weight, weighted := strings.Cut(strings.ToLower(offer), ";q=")
		if coding == "gzip" {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}

// send gives up on a reader that is too slow, however large the file.
func send(w http.ResponseWriter, body []byte) {
	control := http.NewResponseController(w)
	for chunk := range slices.Chunk(body, chunkSize) {
		_ = control.SetWriteDeadline(time.Now().Add(chunkTimeout)) // it fails only if the write does
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}
