// Command crosscpu prints the checksums of a whole scripted run, as "darkcosmos-cli probe" does.
// It imports only the game, so that its test can build it quickly for five targets.
package main

import (
	"fmt"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

func main() {
	fmt.Printf("handshake %016x\n", game.ProbeChecksum())
	script, err := game.NewScript(content.Default(), 1234, session.Seats, game.NormalRun)
	if err != nil {
		panic(err)
	}
	for {
		row := script.Next()
		tick, ended := script.Sim.Status().Tick, row.End != session.Running
		if ended || row.Ticks() && tick%600 == 0 {
			fmt.Printf("%d %016x\n", tick, session.Checksum(script.Sim.AppendState(nil)))
		}
		if ended {
			return
		}
	}
}
