package session

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"darkcosmos/internal/codec/wire"
)

func unhex(t *testing.T, text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	require.NoError(t, err)
	return b
}

func golden[M interface{ append(wire.Buffer) wire.Buffer }](t *testing.T, kind uint8, m M, read func(*wire.Reader) M, want string) {
	t.Helper()
	run := Run{Number: 3, Epoch: 1}
	msg := []byte(m.append(run.header(kind)))
	require.Equal(t, unhex(t, want), msg)
	_, r, current := run.open(msg)
	assert.True(t, current)
	assert.Equal(t, m, read(r))
	assert.NoError(t, r.Done())
	for size := range msg {
		_, r, _ := run.open(msg[:size])
		read(r)
		assert.Error(t, r.Done(), "cut to %d bytes", size)
	}
}

func TestGoldenMessages(t *testing.T) {
	golden(t, typeInput, inputMessage{applied: 300, seats: []seatSamples{
		{1, 5, []sample{{Input{Moving: true, Move: 64, AimX: -1, AimY: 2}, 3, 4}, {Input{}, 3, 4}}}, {3, 1, []sample{{}}},
	}}, readInputMessage, "20 03 01  ac02 02  01 05 02  03 40 ff 02 03 04  00 00 00 00  03 01 01  00 00 00 00")
	golden(t, typeRows, rowsMessage{first: 9, rows: [][]byte{{1, 1, 64}}}, readRowsMessage, "21 03 01  09  01 01 40")
	golden(t, typeRequest, Command{Pilot: 2, Kind: 17, Args: []byte{7}}, readCommand, "22 03 01  02 11 01 07")
	golden(t, typeState, stateMessage{evidence: true, total: 200, offset: 198, chunk: []byte{1, 2}}, readStateMessage, "23 03 01  01 c801 c601 02 0102")
	golden(t, typeMismatch, mismatchMessage{{row: 31, checksum: 0x0102}}, readMismatchMessage, "24 03 01  01 1f 0201000000000000")
	golden(t, typeFinding, findingMessage{Field: "x", A: "1", B: "2"}, readFindingMessage, "25 03 01  0178 0131 0132")
}

func TestGoldenRow(t *testing.T) {
	prev := Row{Number: 4, Inputs: [Seats]Input{{Moving: true, Move: 1}, {}, {Moving: true, Move: 9}}, Seqs: [Seats]uint32{0, 7, 20}}
	row := Row{
		Number: 5, Inputs: [Seats]Input{{Moving: true, Move: 2, AimX: 3, AimY: -4}, {Dash: true}, {}}, Seqs: [Seats]uint32{0, 8, 20},
		Commands: []Command{Join(3, Pilot{Name: "Z", Setup: []byte{1}})}, Pause: PausedByGame, End: GameOver, Checked: true, Checksum: 0xab,
	}
	coded := row.Append(nil, &prev)
	require.Equal(t, unhex(t, "3f 43 0c  02 03fc  02  01 00  10 02  01 03 01 04 015a 0101  ab00000000000000"), coded)
	for size := range coded {
		_, _, err := ParseRow(coded[:size], &prev)
		assert.Error(t, err, "cut to %d bytes", size)
	}
}

func TestGoldenRun(t *testing.T) {
	run := Run{ID: 1, Number: 2, Epoch: 3, Limit: 4, Start: Start{Seed: 5, Mode: 6, Arena: 7, Flags: 8, Pilots: [Seats]*Pilot{1: {Name: "Z", Setup: []byte{9}}}}}
	coded := run.Append(nil)
	require.Equal(t, unhex(t, "0100000000000000 02 03 04  0500000000000000 06 07 08000000  00 01 015a 0109 00 00"), coded)
	parsed, err := ParseRun(coded)
	require.NoError(t, err)
	assert.Equal(t, run, parsed)
}

func TestSharedConstants(t *testing.T) {
	assert.Equal(t, []int{4, 60, 30, 4, 256, 1024, 48, 8192}, []int{Seats, TickRate, checkEvery, inputCopies, MaxSetup, MaxArgs, maxCommands, stateChunk})
	assert.Equal(t, []Kind{1, 2, 3, 4, 8, 9, 16}, []Kind{KindJoin, KindLeave, KindPark, KindUnpark, KindPause, KindResume, FirstGameKind})
	assert.Equal(t, uint64(0x78af5f94892f3950), Checksum([]byte("abc")))
}

func TestBusiestRowOfTwoPilotsIsUnderTwentyBytes(t *testing.T) {
	busy := Input{Moving: true, Move: 1, AimX: 1, Dash: true}
	row := Row{Inputs: [Seats]Input{busy, busy}, Seqs: [Seats]uint32{0, 3}, Checked: true}
	assert.Less(t, len(row.Append(nil, &Row{})), 20)
}

func TestRowsRoundTrip(t *testing.T) {
	rows := rapid.Custom(func(t *rapid.T) (row Row) {
		for seat := range Seats {
			row.Inputs[seat], row.Seqs[seat] = rapid.Make[Input]().Draw(t, "input"), rapid.Uint32().Draw(t, "seq")
			if !row.Inputs[seat].Moving {
				row.Inputs[seat].Move = 0
			}
		}
		row.Pause = Pause(rapid.Uint8Max(31).Draw(t, "pause"))
		return row
	})
	rapid.Check(t, func(t *rapid.T) {
		prev, row := rows.Draw(t, "prev"), rows.Draw(t, "row")
		row.Number = 1
		coded := row.Append(nil, &prev)
		parsed, size, err := ParseRow(append(coded, 0xff), &prev)
		require.NoError(t, err)
		require.Equal(t, len(coded), size)
		require.Equal(t, row, parsed)
	})
}
