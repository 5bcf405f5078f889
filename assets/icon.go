package assets

import _ "embed" // for the icon

// Icon is the app's icon, a PNG of 512 by 512 pixels.
//
//go:embed icon.png
var Icon []byte
