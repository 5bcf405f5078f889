//go:build !js

package app

import (
	"darkcosmos/app/internal/desktop"
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/command/options"
)

func openStage(l *launch) (*kit.Stage, error) {
	name, tv := desktop.Device()
	l.tv = l.tv || tv
	if name, err := options.CheckName(name); err == nil && l.flags.Name == "" {
		l.options.Name = name
	}
	return desktop.Open(l.options.DataDir)
}

// showLink has nothing to do in a window, which has no address bar.
func showLink(string) {}
