package main

import (
	"fmt"
	"math"
	"time"

	"darkcosmos/internal/command/report"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// watchLink prints what the window's network overlay shows, until the node is done.
func (c *cli) watchLink(node *station.Station, every time.Duration) {
	var v station.View
	var before session.Stats
	for beat := time.Tick(max(every, session.Interval)); ; before = v.Stats {
		select {
		case <-node.Done():
			return
		case <-beat:
		}
		if node.Read(&v); v.Phase != netplay.Flying {
			continue
		}
		s := v.Stats
		delay := session.Stats{Inputs: s.Inputs - before.Inputs, InputTime: s.InputTime - before.InputTime}.InputDelay()
		c.printer.Print("link", fmt.Sprintf("Round trip %v, loss %.0f%%, reserve %d, stalls %d, frozen frames %d, input delay %v.",
			v.Ping.Round(time.Millisecond), 100*s.Loss, s.Reserve, s.Stalls, v.Frozen, delay.Round(time.Millisecond)),
			"tick", v.Sim.Status().Tick, "entities", v.Sim.Entities(), "rtt_ms", report.Millis(v.Ping), "loss", math.Round(1000*s.Loss)/1000,
			"reserve", s.Reserve, "stalls", s.Stalls, "frozen", v.Frozen, "input_delay_ms", report.Millis(delay))
	}
}
