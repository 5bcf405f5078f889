package app

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/station"
)

// lagging is how far a pilot's picture must trail the run to be pointed out.
const lagging = 250 * time.Millisecond

// overlayName falls back on the seat's number, as the HUD does, for a script that the window's font lacks.
func overlayName(seat int, name string) string {
	name = plaintext.Clip(name, 12)
	if !inBrowser && strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxLatin1 && r != '’' }) {
		return fmt.Sprint("Pilot ", seat+1)
	}
	return name
}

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
		lines = append(lines, fmt.Sprintf("%s: %s", overlayName(seat, m.Name), state))
	}
	return lines
}
