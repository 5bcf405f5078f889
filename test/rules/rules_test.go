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

// They are handed the time as a duration, so a jump of the wall clock cannot reach them.
func TestStateMachinesHaveNoGoroutineClockOrRandomSource(t *testing.T) {
	files, _ := filepath.Glob("../../lobby/*.go")
	more, _ := filepath.Glob("../../session/*.go")
	require.NotEmpty(t, files)
	require.NotEmpty(t, more)
	for _, path := range append(files, more...) {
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
