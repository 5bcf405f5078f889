package game

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// allowedImports leaves out time, net, maps, math/rand and whatever else can differ between devices.
var allowedImports = []string{
	"bytes", "cmp", "errors", "fmt", "iter", "math", "math/bits", "reflect", "slices", "strconv", "strings", "sync", "unsafe",
	"github.com/zeebo/xxh3", "darkcosmos/session",
	"darkcosmos/internal/game/content", "darkcosmos/internal/game/fixed", "darkcosmos/internal/codec/plaintext", "darkcosmos/internal/codec/wire",
}

func goList(t *testing.T, args ...string) []string {
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// TestRulesUseNothingThatVaries checks types, so it also finds a float that is never named.
func TestRulesUseNothingThatVaries(t *testing.T) {
	exports := map[string]string{}
	for _, line := range goList(t, "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}", ".") {
		path, file, _ := strings.Cut(line, "=")
		exports[path] = file
	}
	files := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})}
	for _, dir := range []string{".", "./fixed"} {
		var sources []*ast.File
		for _, name := range goList(t, "-f", `{{join .GoFiles "\n"}}`, dir) {
			source, err := parser.ParseFile(files, filepath.Join(dir, name), nil, 0)
			require.NoError(t, err)
			sources = append(sources, source)
			for _, spec := range source.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				assert.True(t, slices.Contains(allowedImports, path), "%s imports %s", name, path)
			}
		}
		info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, err := config.Check(dir, files, sources, &info)
		require.NoError(t, err)
		require.NotEmpty(t, info.Types)
		for expr, typed := range info.Types {
			switch kind := typed.Type.Underlying().(type) {
			case *types.Map:
				t.Errorf("%v: a map, whose order varies", files.Position(expr.Pos()))
			case *types.Basic:
				assert.Zero(t, kind.Info()&(types.IsFloat|types.IsComplex), "%v: a float", files.Position(expr.Pos()))
			}
		}
	}
}
