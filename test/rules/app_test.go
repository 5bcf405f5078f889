package rules

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const toolkits = `fyne\.io/|github\.com/(fyne-io|go-gl)/`

// Each set of tags picks other files of the window.
func TestOnlyDesktopImportsAToolkit(t *testing.T) {
	for _, tags := range []string{"", "ci"} {
		for _, line := range list(t, "-tags", tags, "-f", "{{.ImportPath}} {{.Imports}}", "./...") {
			if !strings.HasPrefix(line, "darkcosmos/app/internal/desktop ") {
				assert.NotRegexp(t, toolkits, line)
			}
		}
	}
}

func TestTheBrowserAppLinksNoToolkitAndNoFont(t *testing.T) {
	t.Setenv("GOOS", "js")
	t.Setenv("GOARCH", "wasm")
	linked := list(t, "-deps", ".")
	assert.Contains(t, linked, "darkcosmos/app/internal/web")
	for _, pkg := range linked {
		assert.NotRegexp(t, toolkits+`|x/image/font|ebitengine`, pkg)
	}
}

func TestKitLinksNoToolkit(t *testing.T) {
	for _, pkg := range list(t, "-deps", "./app/internal/kit") {
		assert.NotRegexp(t, toolkits, pkg)
	}
}
