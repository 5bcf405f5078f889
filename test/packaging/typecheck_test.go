//go:build unix

package packaging

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// patched is the package of Fyne's that the Android patch changes.
const patched = "fyne.io/fyne/v2/internal/driver/mobile/app"

type listedPackage struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
}

type importer struct {
	listedPackage
	checked map[string]*types.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	if vendored, ok := i.ImportMap[path]; ok {
		path = vendored
	}
	if pkg := i.checked[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("not listed")
}

// typeCheck checks the programs for a system from source, with every name of C's taken on trust.
// It returns the faults in our own packages and the patched one. Other packages only supply their declarations.
func typeCheck(t *testing.T, system string, flags ...string) (faults []string) {
	list := exec.Command("go", slices.Concat([]string{"list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap", "-tags=accessibility"},
		flags, []string{".", "./cmd/darkcosmos-cli"})...)
	list.Dir, list.Env, list.Stderr = root, append(os.Environ(), "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=1"), os.Stderr
	out, err := list.Output()
	require.NoError(t, err)

	files, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		var p listedPackage
		require.NoError(t, packages.Decode(&p))
		if p.ImportPath == "unsafe" {
			continue
		}
		var parsed []*ast.File
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			parsed = append(parsed, file)
		}
		ours := strings.HasPrefix(p.ImportPath, "darkcosmos") || p.ImportPath == patched && system == "android"
		config := types.Config{
			Importer: importer{p, checked}, FakeImportC: true, IgnoreFuncBodies: !ours, Sizes: types.SizesFor("gc", "arm64"),
			Error: func(err error) {
				// Constants that come from C all have the value "unknown".
				if ours && !strings.Contains(err.Error(), "duplicate key unknown") {
					faults = append(faults, err.Error())
				}
			},
		}
		checked[p.ImportPath], _ = config.Check(p.ImportPath, files, parsed, nil)
	}
	require.Contains(t, checked, "darkcosmos/app/internal/desktop")
	return faults
}

func TestTheAppleBuildsTypeCheck(t *testing.T) {
	assert.Empty(t, typeCheck(t, "darwin"))
	assert.Empty(t, typeCheck(t, "ios"))
}

func TestTheAndroidBuildTypeChecksOnlyWithThePatch(t *testing.T) {
	lantest.Need(t, "patch")
	dir := t.TempDir()
	run(t, root+"/packaging/android/patch-fyne.sh", dir)
	assert.Empty(t, typeCheck(t, "android", "-modfile="+filepath.Join(dir, "go.mod")))
	assert.Contains(t, strings.Join(typeCheck(t, "android"), "\n"), "OnAndroidKey")
}
