package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func list(t *testing.T, args ...string) []string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = "../..", os.Stderr
	out, err := cmd.Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestStateMachinesHaveNoNetworkAndKnowNoGame(t *testing.T) {
	assert.NotContains(t, list(t, "-deps", "./lobby", "./session/...", "./internal/game"), "net")
	assert.NotContains(t, list(t, "-deps", "./lobby", "./session/...", "./discovery"), "darkcosmos/internal/game")
}

func TestPublicPackagesKnowNoGameDiskOrScreen(t *testing.T) {
	for _, pkg := range list(t, "-deps", "./netplay", "./transport", "./discovery", "./lobby", "./session/...") {
		if strings.HasPrefix(pkg, "darkcosmos/") {
			assert.Regexp(t, `^darkcosmos/(netplay|transport|discovery|lobby|session|internal/(codec|lan))\b`, pkg)
		}
	}
}

// Each group of packages may import itself, the public packages, and the groups beside its name.
func TestLayersImportOnlyDownwards(t *testing.T) {
	below := map[string]string{
		"codec": "", "page": "", "queue": "", "version": "", "testkit": "codec websock", "lan": "codec", "websock": "codec lan",
		"game": "codec datadir/datafile", "datadir": "codec game",
		"controller": "codec game websock/socket",
		"station":    "codec version lan page websock game datadir controller",
		"server":     "codec version lan websock game datadir station testkit",
		"command":    "codec version lan game datadir station",
	}
	for _, line := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...") {
		paths := strings.Fields(line)
		group, _, _ := strings.Cut(strings.TrimPrefix(paths[0], "darkcosmos/internal/"), "/")
		require.Contains(t, below, group)
		allowed := strings.Join(append(strings.Fields(below[group]), group, "queue"), "|")
		for _, imported := range paths[1:] {
			if name, internal := strings.CutPrefix(imported, "darkcosmos/internal/"); internal {
				assert.Regexp(t, "^("+allowed+")", name, "%s imports it", paths[0])
			}
		}
	}
}

// They are handed the time as a duration, so a jump of the wall clock cannot reach them.
func TestStateMachinesHaveNoGoroutineClockOrRandomSource(t *testing.T) {
	var files []string
	for _, pkg := range []string{"lobby", "session", "netplay"} {
		found, _ := filepath.Glob("../../" + pkg + "/*.go")
		require.NotEmpty(t, found)
		files = append(files, found...)
	}
	for _, path := range files {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.GoStmt:
				t.Errorf("%s starts a goroutine", path)
			case *ast.ImportSpec:
				assert.NotRegexp(t, `rand|"os"`, n.Path.Value, path)
			case *ast.SelectorExpr:
				if pkg, ok := n.X.(*ast.Ident); ok && pkg.Name == "time" {
					assert.NotRegexp(t, `^(Now|Since|Until|Sleep|After|Tick|New)`, n.Sel.Name, path)
				}
			}
		}
	}
}

func TestWindowLinksNoServer(t *testing.T) {
	for _, pkg := range list(t, "-deps", ".") {
		assert.NotRegexp(t, `internal/server|sqlite|pgx|goose|prometheus`, pkg)
	}
}
