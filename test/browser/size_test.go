//go:build unix

package browser

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	site "darkcosmos/internal/page"
)

func TestAFirstVisitStaysUnderFourMegabytes(t *testing.T) {
	const forHeaders = 80_000
	packed, err := fs.Glob(site.Files(), "*.gz")
	require.NoError(t, err)
	require.NotEmpty(t, packed, "run make page first")
	total := int64(forHeaders)
	for _, name := range append(packed, "index.html") {
		info, err := fs.Stat(site.Files(), name)
		require.NoError(t, err)
		total += info.Size()
	}
	assert.Less(t, total, int64(4_000_000))
}
