// Package page is the browser app as static files, for a host to serve. "make page" builds them from src.
package page

import (
	"embed"
	"io/fs"
)

// Files holds index.html, controller.html, and other files with a hash of their content in their names. A file X.gz,
// beside X or instead of it, is its gzip form. In a program that was built without "make page" there are no files.
func Files() fs.FS {
	site, err := fs.Sub(built, "built/site")
	if err == nil {
		_, err = fs.Stat(site, "index.html")
	}
	if err != nil {
		return embed.FS{}
	}
	return site
}
