//go:build !js

package app

import (
	"darkcosmos/app/internal/desktop"
	"darkcosmos/app/internal/kit"
)

func openStage() (*kit.Stage, error) { return desktop.Open() }
