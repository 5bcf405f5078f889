package settings

import (
	"fmt"
	"path/filepath"

	"darkcosmos/internal/datadir/datafile"
)

// FullVolume is the loudest.
const FullVolume = 100

// Comfort is the content of comfort.toml. A copy of release 1.0.0 would take these keys in settings.toml for damage.
type Comfort struct {
	Effects int `toml:"effects_volume"`
	Music   int `toml:"music_volume"`
	// Calm leaves out shaking and flashing.
	Calm bool `toml:"reduce_motion"`
	// Assist is that of the device's own pilot.
	Assist bool `toml:"assist"`
}

// ComfortFile is a data folder's comfort.toml.
func ComfortFile(dataDir string) datafile.File[Comfort] {
	return datafile.File[Comfort]{
		Path: filepath.Join(dataDir, "comfort.toml"), Format: 1, Check: checkComfort,
		Default: func() Comfort { return Comfort{Effects: FullVolume, Music: FullVolume / 2} },
	}
}

func checkComfort(c *Comfort) error {
	for _, volume := range []int{c.Effects, c.Music} {
		if volume < 0 || volume > FullVolume {
			return fmt.Errorf("a volume goes from 0 to %d, and one is %d", FullVolume, volume)
		}
	}
	return nil
}
