package session_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/session"
)

// The pair is three beats apart each way, and loses every tenth input.
func TestOutlookNamesTheRowOfEachInput(t *testing.T) {
	p := newPair()
	var up, down [3][]session.Message
	var o session.Outlook
	expected := map[uint32]uint8{}
	for beat := range 200 {
		p.down(down[beat%3])
		p.up(up[beat%3])
		down[beat%3] = p.beat()
		if row := p.host.Last(); beat > 30 && beat%10 != 3 {
			require.Equal(t, expected[row.Number], row.Inputs[1].Move, "row %d", row.Number)
		}
		up[beat%3] = p.frame(session.Input{Moving: true, Move: uint8(beat)})
		if beat%10 == 0 {
			up[beat%3] = nil
		}
		p.client.Foresee(&o)
		for row := 1; row <= o.Ahead; row++ {
			if number, move := p.client.Last().Number+uint32(row), o.Inputs(row, o.Ahead)[1].Move; row == o.Ahead {
				expected[number] = move
			} else if beat > 30 && row > len(o.Received) {
				require.Equal(t, expected[number], move)
			}
		}
	}
	assert.Zero(t, testing.AllocsPerRun(5, func() { p.client.Foresee(&o) }))
}

func TestOutlookHoldsInputsOverMissedBeatsAndKeepsPresses(t *testing.T) {
	p := newPair()
	p.run(10, session.Input{})
	p.frame(session.Input{Moving: true, Move: 1, Dash: true})
	p.client.Miss(2)
	p.frame(session.Input{Moving: true, Move: 2})
	var o session.Outlook
	p.client.Foresee(&o)
	var own []session.Input
	for row := len(o.Received) + 1; row <= o.Ahead; row++ {
		own = append(own, o.Inputs(row, o.Ahead)[1])
	}
	held := session.Input{Moving: true, Move: 1}
	assert.Equal(t, []session.Input{{Moving: true, Move: 1, Dash: true}, held, held, {Moving: true, Move: 2}}, own)
	next := len(o.Received) + 1
	assert.Equal(t, session.Input{Moving: true, Move: 2, Dash: true}, o.Inputs(next, next)[1])
}

func TestInputsThatComeInPairsAreAllUsed(t *testing.T) {
	p := newPair()
	p.run(10, right)
	p.beat()
	for pair := range 20 {
		p.up(append(p.frame(right), p.frame(right)...))
		before := p.host.Last().Seqs[1]
		for beat := range uint32(2) {
			p.beat()
			if pair >= 2 {
				require.Equal(t, before+beat+1, p.host.Last().Seqs[1], "pair %d", pair)
			}
		}
	}
}
