// Command build compiles the browser app and its script into internal/page/built/site. "make page" runs it from
// the module's root. It needs nothing but Go, and leaves files that are up to date alone.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	sourceDir = "internal/page/src"
	siteDir   = "internal/page/built/site"
	// appFile is kept, so that Go does not link an unchanged app again.
	appFile = "bin/app.wasm"
)

// notInlined are large packages in which a frame spends little time. Without inlining the download is 4% smaller.
var notInlined = []string{
	"darkcosmos/app", "darkcosmos/discovery", "darkcosmos/internal/datadir/...", "darkcosmos/lobby",
	"github.com/pelletier/...", "log/slog", "regexp/...",
}

func main() {
	if err := build(); err != nil {
		fmt.Fprintln(os.Stderr, "The page was not built:", err)
		os.Exit(1)
	}
}

func build() error {
	app, appErr := compileApp()
	script, scriptErr := bundle("main.ts")
	style, styleErr := bundle("page.css")
	icon, iconErr := os.ReadFile("assets/icon.svg")
	index, indexErr := template.ParseFiles(filepath.Join(sourceDir, "index.html"))
	if err := errors.Join(appErr, scriptErr, styleErr, iconErr, indexErr, os.MkdirAll(siteDir, 0o755)); err != nil {
		return err
	}
	s := site{wanted: map[string]bool{}}
	names := map[string]any{
		"App": s.add("app", ".wasm", app, false), "AppSize": len(app), "Script": s.add("page", ".js", script, true),
		"Style": s.add("page", ".css", style, true), "Icon": s.add("icon", ".svg", icon, true),
	}
	var html bytes.Buffer
	if err := index.Execute(&html, names); err != nil {
		return err
	}
	controller, err := controllerPage(names["Icon"])
	if err != nil {
		return err
	}
	s.write("index.html", html.Bytes())
	s.write("controller.html", controller)
	s.removeOthers()
	return s.err
}

// controllerPage has its script and style inside, so that a phone is a gamepad after one request.
func controllerPage(icon any) ([]byte, error) {
	script, scriptErr := bundle("controller/main.ts")
	style, styleErr := bundle("controller/style.css")
	page, pageErr := template.ParseFiles(filepath.Join(sourceDir, "controller", "index.html"))
	if err := errors.Join(scriptErr, styleErr, pageErr); err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err := page.Execute(&html, map[string]any{"Icon": icon, "Script": string(script), "Style": string(style)})
	return html.Bytes(), err
}

func compileApp() ([]byte, error) {
	// Without the commit in it, the app keeps its name, and browsers their copy, until its code changes.
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", appFile}
	for _, pattern := range notInlined {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	cmd := exec.Command("go", append(args, ".")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	return os.ReadFile(appFile)
}

func bundle(entry string) ([]byte, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(sourceDir, entry)}, Bundle: true, Format: api.FormatESModule, Target: api.ES2022,
		Alias:            map[string]string{"wasm_exec": strings.TrimSpace(string(goroot)) + "/lib/wasm/wasm_exec.js"},
		MinifyWhitespace: true, MinifySyntax: true, LogLevel: api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("%s has errors", entry)
	}
	return result.OutputFiles[0].Contents, nil
}

// site is the files of one build, and the errors in writing them.
type site struct {
	wanted map[string]bool
	err    error
}

// add stores a file's gzip form, and if plain the file too. It returns the file's name.
func (s *site) add(stem, extension string, content []byte, plain bool) string {
	name := fmt.Sprintf("%s-%.8x%s", stem, sha256.Sum256(content), extension)
	if plain {
		s.write(name, content)
	}
	s.wanted[name+".gz"] = true
	if _, err := os.Stat(filepath.Join(siteDir, name+".gz")); err != nil {
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
		_, _ = packer.Write(content)                                    // to memory
		_ = packer.Close()
		s.write(name+".gz", packed.Bytes())
	}
	return name
}

// write goes by a rename, since half a file under its hashed name would pass for the whole.
func (s *site) write(name string, content []byte) {
	s.wanted[name] = true
	path, partial := filepath.Join(siteDir, name), fmt.Sprint(appFile, ".", os.Getpid())
	if before, _ := os.ReadFile(path); bytes.Equal(before, content) {
		return
	}
	err := os.WriteFile(partial, content, 0o644)
	if err == nil {
		err = os.Rename(partial, path)
	}
	s.err = errors.Join(s.err, err)
}

func (s *site) removeOthers() {
	entries, err := os.ReadDir(siteDir)
	s.err = errors.Join(s.err, err)
	for _, entry := range entries {
		if !s.wanted[entry.Name()] {
			s.err = errors.Join(s.err, os.Remove(filepath.Join(siteDir, entry.Name())))
		}
	}
}
