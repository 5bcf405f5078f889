package app

import (
	"fmt"
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/station"
)

// lagging is how far a pilot's picture must trail the run to be pointed out.
const lagging = 250 * time.Millisecond

// networkLines is the network overlay. The renderer draws it, as its figures change on every frame.
func networkLines(view *station.View) []string {
	stats := view.Stats
	lines := []string{"This device is the host"}
	if !view.Hosting {
		lines = []string{
			"Round trip " + millis(view.Ping),
			fmt.Sprintf("Loss %.1f%%", 100*stats.Loss),
			fmt.Sprintf("Reserve %d rows, %d queued", stats.Reserve, stats.Queued),
			"Input delay " + millis(stats.InputDelay()),
		}
	}
	stalled := 100 * float64(stats.Stalls) / float64(max(1, stats.Frames))
	lines = append(lines, fmt.Sprintf("Stalls %d (%.2f%%)", stats.Stalls, stalled))
	for seat, m := range view.Roster.Seats {
		if !m.Taken || m.Host {
			continue
		}
		health := view.Health[seat]
		state := millis(health.Ping)
		switch {
		case m.Away:
			state = "away"
		case health.Quiet >= station.SilenceWarning:
			state = "SILENT for " + seconds(health.Quiet)
		case health.Behind >= lagging:
			state += ", LAGGING by " + millis(health.Behind)
		}
		// The number is the HUD's, and still tells who it is where no font has the name's script.
		lines = append(lines, fmt.Sprintf("%d · %s: %s", seat+1, plaintext.Clip(m.Name, 12), state))
	}
	return lines
}
