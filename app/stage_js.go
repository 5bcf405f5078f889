package app

import (
	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/web"
)

func openStage() (*kit.Stage, error) { return web.Open() }
