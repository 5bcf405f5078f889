//go:build !js

package app

import (
	"darkcosmos/app/internal/desktop"
	"darkcosmos/app/internal/kit"
)

func openStage(*launch) (*kit.Stage, error) { return desktop.Open() }

// showLink has nothing to do in a window, which has no address bar.
func showLink(string) {}
