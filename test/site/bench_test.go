package site

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/page"
	"darkcosmos/internal/testkit/lantest"
)

// BenchmarkTicksDuringDownloads is a host's pacing in a 20 s run with a guest, while others fetch the app
// 200 times each, as fast as it comes.
func BenchmarkTicksDuringDownloads(b *testing.B) {
	apps, _ := fs.Glob(page.Files(), "*.wasm*")
	require.NotEmpty(b, apps, `run "make page" first`)
	for _, downloads := range []int{0, 8} {
		b.Run(fmt.Sprint(downloads, " at once"), func(b *testing.B) {
			lan := lantest.New(b, 3)
			lantest.Build(b, "./test/site/guest")
			host, _ := listen(lan.Node(1), "host", "--ticks", "1200", "--seed", "1")
			pilot := guest(b, lan.Node(2), first)
			host.Await("started")
			var fetchers []*lantest.Process
			for range downloads {
				fetchers = append(fetchers, lan.Node(3).Start("curl", "--silent", "--fail", "--fail-early", "--noproxy", "*",
					"--header", "Accept-Encoding: gzip", "--output", os.DevNull,
					"--write-out", "%{stderr}%{size_download}\n", first+strings.TrimSuffix(apps[0], ".gz")+"?[1-200]"))
			}
			b.ReportMetric(sum(pilot.Await("ended").Text("stalls")), "guest-stalls")
			require.Zero(b, host.Wait())
			var fetched float64
			for _, f := range fetchers {
				fetched += sum(f.Stderr())
			}
			b.ReportMetric(fetched/1e6, "MB-fetched")
			log, err := os.ReadFile(filepath.Join(lan.Node(1).DataDir, "logs", "pacing.log"))
			require.NoError(b, err)
			for _, figure := range []string{"gap_max_ms", "inside_max_ms", "long_gaps", "slow_beats"} {
				var worst float64
				for _, match := range regexp.MustCompile(figure+`=(\S+)`).FindAllSubmatch(log, -1) {
					worst = max(worst, sum(string(match[1])))
				}
				b.ReportMetric(worst, figure)
			}
		})
	}
}

func sum(numbers string) (total float64) {
	for word := range strings.FieldsSeq(numbers) {
		n, _ := strconv.ParseFloat(word, 64)
		total += n
	}
	return total
}
