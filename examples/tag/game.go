package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

const (
	width, height = 40, 12
	stepEvery     = 6 // ticks; whoever is it steps every fifth
	headStart     = 2 * session.TickRate
)

// rules is Tag as the driver sees it. It has no content, and a player has no setup.
type rules struct{}

func (rules) Build() lobby.Build {
	return lobby.Build{Game: appName, Protocol: lobby.Protocol, Rules: 1}
}

func (rules) Content() []byte         { return nil }
func (rules) CheckSetup([]byte) error { return nil }

func (rules) NewGame(run session.Run) (session.Game, error) {
	g := &tag{Frozen: headStart}
	for seat, pilot := range run.Start.Pilots {
		if pilot != nil {
			g.enter(uint8(seat))
		}
	}
	return g, nil
}

// tag is the whole state. It has integers only, so every device computes the same.
type tag struct {
	Tick uint32
	// It is the seat that chases, once Frozen has run out.
	It, Frozen uint8
	Runners    [session.Seats]runner
}

type runner struct {
	Playing bool
	X, Y    int8
	Caught  uint16
}

func (g *tag) enter(seat uint8) {
	g.Runners[seat] = runner{Playing: true, X: int8(5 + 10*seat), Y: height / 2}
}

func (g *tag) Apply(row *session.Row) {
	for _, c := range row.Commands {
		switch c.Kind {
		case session.KindJoin:
			g.enter(c.Pilot)
		case session.KindUnpark:
			g.Runners[c.Pilot].Playing = true
		case session.KindPark, session.KindLeave:
			g.Runners[c.Pilot].Playing = false
		}
	}
	if row.Ticks() {
		g.tick(row.Inputs)
	}
}

func (g *tag) tick(inputs [session.Seats]session.Input) {
	g.Tick++
	g.Frozen -= min(g.Frozen, 1)
	if !g.Runners[g.It].Playing {
		g.It = (g.It + 1) % session.Seats
	}
	for seat, in := range inputs {
		due := g.Tick%stepEvery == 0
		if uint8(seat) == g.It {
			due = g.Frozen == 0 && g.Tick%(stepEvery-1) == 0
		}
		if in.Moving && due {
			g.Runners[seat].step(in.Move)
		}
	}
	it := g.Runners[g.It]
	for seat, r := range g.Runners {
		if g.Frozen == 0 && uint8(seat) != g.It && r.Playing && r.X == it.X && r.Y == it.Y {
			g.It, g.Frozen = uint8(seat), headStart
			g.Runners[seat].Caught++
		}
	}
}

// step takes a direction in 256ths of a turn, from the right towards down.
func (r *runner) step(direction uint8) {
	by := [4][2]int8{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}[(direction+32)/64]
	r.X, r.Y = (r.X+by[0]+width)%width, (r.Y+by[1]+height)%height
}

func (g *tag) Status() session.Status                      { return session.Status{Tick: g.Tick} }
func (g *tag) Validate(session.Command, bool) error        { return errors.New("tag has no commands") }
func (g *tag) Due(dst []session.Command) []session.Command { return dst }

func (g *tag) AppendState(dst []byte) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, g) // every field has a fixed size
	return dst
}

func (g *tag) Restore(state []byte) error {
	var next tag
	if _, err := binary.Decode(state, binary.LittleEndian, &next); err != nil || next.It >= session.Seats {
		return errors.New("that is no state of Tag")
	}
	*g = next
	return nil
}

func (g *tag) Diff(a, b []byte) (session.Difference, error) {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return session.Difference{Field: fmt.Sprint("byte ", i), A: fmt.Sprint(a[i]), B: fmt.Sprint(b[i])}, nil
		}
	}
	return session.Difference{}, nil
}

// draw shows each player as its seat's number, and whoever is it in reverse.
func (g *tag) draw(roster lobby.Roster) string {
	cells := strings.Split(strings.Repeat(".", width*height), "")
	var scores string
	for seat, r := range g.Runners {
		mark := fmt.Sprint(seat + 1)
		if uint8(seat) == g.It {
			mark = "\x1b[7m" + mark + "\x1b[0m"
		}
		if r.Playing {
			cells[int(uint8(r.Y)%height)*width+int(uint8(r.X)%width)] = mark
			scores += fmt.Sprintf("%s %s, caught %d times\r\n", mark, roster.Seats[seat].Name, r.Caught)
		}
	}
	screen := "\x1b[H\x1b[J"
	for y := range height {
		screen += strings.Join(cells[y*width:][:width], "") + "\r\n"
	}
	return screen + scores + "W A S D run, Q leaves.\r\n"
}
