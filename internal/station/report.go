package station

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
)

// maxReports is how many are kept. A client decides when its host writes one, so there must be a cap.
const maxReports = 20

// writeReport puts all that is known of a desync into one zip file. Neither states nor replays
// hold tickets, passwords, tokens or addresses, so the file can be shared.
func writeReport(dir string, d Desync, replayPath string) (string, error) {
	text := fmt.Sprintf(`Dark Cosmos desync report

first differing tick: %d
field:                %s
host value:           %s
client value:         %s
host:                 %s
client:               %s
protocol and rules:   %d and %d (%s)
seed:                 %d

host.state and client.state, where this device had them, are the states after that tick.
"darkcosmos-cli replay verify run.dcreplay" shows whether a machine computes the host's run.
`, d.Tick, cmp.Or(d.Difference.Field, "not found: the states could not be compared"), d.Difference.A, d.Difference.B,
		d.HostApp, d.ClientApp, lobby.Protocol, game.RulesVersion, game.Channel, d.Run.Start.Seed)
	var recording []byte
	// A recording that failed has been reported, and may not be a file that ends.
	if info, err := os.Stat(replayPath); err == nil && info.Mode().IsRegular() {
		recording, _ = os.ReadFile(replayPath)
	}

	var out bytes.Buffer
	archive, now := zip.NewWriter(&out), time.Now()
	for _, file := range []struct {
		name string
		data []byte
	}{{"report.txt", []byte(text)}, {"host.state", d.Host}, {"client.state", d.Client}, {"run.dcreplay", recording}} {
		if len(file.data) > 0 {
			// Writing to memory cannot fail.
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: now})
			_, _ = w.Write(file.data)
		}
	}
	_ = archive.Close()

	side := "client"
	if d.Peer != 0 {
		side = "host"
	}
	path := filepath.Join(dir, fmt.Sprintf("desync-%s-tick-%d-%s.zip", now.Format("2006-01-02-150405"), d.Tick, side))
	if err := datafile.Replace(path, out.Bytes()); err != nil {
		return "", fmt.Errorf("The desync report was not saved: %w.", err)
	}
	reports, _ := fs.Glob(os.DirFS(dir), "desync-*.zip")
	slices.Sort(reports)
	for _, old := range reports[:max(0, len(reports)-maxReports)] {
		_ = os.Remove(filepath.Join(dir, old)) // the next report tries again
	}
	return path, nil
}
