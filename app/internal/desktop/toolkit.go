package desktop

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
)

// homeVariables are those from which Fyne, its font index and Mesa work out where to write.
var homeVariables = map[string][]string{
	"linux": {"XDG_CONFIG_HOME", "XDG_CACHE_HOME"}, "darwin": {"HOME"}, "windows": {"USERPROFILE", "LocalAppData"},
}

// confineToolkit keeps Fyne's files and complaints in a folder of its own in the data folder. If that is read-only,
// Fyne does without.
func confineToolkit(dataDir string) {
	dir, _ := filepath.Abs(filepath.Join(dataDir, "toolkit"))
	_ = os.MkdirAll(dir, 0o700)
	for _, name := range homeVariables[runtime.GOOS] {
		_ = os.Setenv(name, dir)
	}
	// The app has one theme. Asking the desktop for its own would start a D-Bus where there is none.
	_ = os.Setenv("FYNE_THEME", "dark")
	if runtime.GOOS == "linux" && os.Getenv("WAYLAND_DISPLAY") == "" {
		_ = os.Setenv("FYNE_PLATFORM", "x11") // or libwayland complains that it finds nothing
	}
	log.SetOutput(io.Discard)
	if file, err := os.Create(filepath.Join(dir, "fyne.log")); err == nil {
		const limit = 1 << 20
		log.SetOutput(&limitedWriter{file, limit})
	}
}

// limitedWriter drops what comes after that many bytes.
type limitedWriter struct {
	io.Writer
	left int
}

func (l *limitedWriter) Write(line []byte) (int, error) {
	if l.left < len(line) {
		return len(line), nil
	}
	l.left -= len(line)
	return l.Writer.Write(line)
}
