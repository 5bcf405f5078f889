//go:build !js

package page

import "embed"

//go:embed all:built
var built embed.FS
