// Package web is the kit.Platform of a browser. It hands each page to the script in internal/page/src, which
// draws it as HTML, and each frame's render.List, which that draws with WebGL.
package web
