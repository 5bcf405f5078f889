package settings

import (
	"path/filepath"

	"darkcosmos/internal/datadir/datafile"
)

// Hosting is the content of hosting.toml. A copy of release 1.0.0 would take these keys in settings.toml for damage.
type Hosting struct {
	// Browser serves the page to guests.
	Browser bool `toml:"browser"`
	// PhoneMenus lets the phones that are gamepads work the menus.
	PhoneMenus bool `toml:"phone_menus"`
}

// HostingFile is a data folder's hosting.toml.
func HostingFile(dataDir string) datafile.File[Hosting] {
	return datafile.File[Hosting]{
		Path: filepath.Join(dataDir, "hosting.toml"), Format: 1, Default: func() Hosting { return Hosting{Browser: true} },
	}
}
