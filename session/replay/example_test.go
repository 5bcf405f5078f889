package replay_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"log"

	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// walk is as much of a game as a solo run needs. It counts ticks, and those spent moving.
type walk struct {
	session.Game
	state [2]uint32
}

func (g *walk) Apply(row *session.Row) {
	if row.Ticks() {
		g.state[0]++
	}
	if row.Ticks() && row.Inputs[0].Moving {
		g.state[1]++
	}
}

func (g *walk) AppendState(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, g.state)
	return dst
}

func (g *walk) Status() session.Status                      { return session.Status{Tick: g.state[0]} }
func (g *walk) Due(dst []session.Command) []session.Command { return dst }

// A host's rows are recorded, and then verified against a fresh game.
func Example() {
	run := session.Run{Limit: 90, Start: session.Start{Pilots: [session.Seats]*session.Pilot{{Name: "Host"}}}}
	var file bytes.Buffer
	host, writer := session.NewHost(run, &walk{}, 0), replay.NewWriter(&file, replay.Header{Room: "Den TV", Run: run})
	for beat := 0; host.Last().End == session.Running; beat++ {
		host.Beat(session.Input{Moving: beat%3 == 0})
		writer.Row(host.Last())
	}
	if err := writer.Finish(); err != nil {
		log.Panic(err)
	}

	recorded, err := replay.Read(&file)
	if err != nil {
		log.Panic(err)
	}
	again := &walk{}
	_, err = recorded.Verify(again, nil)
	fmt.Println(recorded.Room, again.state, err)
	// Output: Den TV [90 30] <nil>
}
