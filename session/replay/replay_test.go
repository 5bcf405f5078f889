package replay

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/squeeze"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// sum is a game whose state depends on every input.
type sum struct {
	session.Game
	tick, total uint32
}

func (g *sum) Apply(row *session.Row) {
	if row.Ticks() {
		g.tick++
		g.total = g.total*31 + uint32(row.Inputs[0].Move)
	}
}
func (g *sum) Due(dst []session.Command) []session.Command { return dst }
func (g *sum) Status() session.Status                      { return session.Status{Tick: g.tick} }
func (g *sum) AppendState(dst []byte) []byte               { return wire.Buffer(dst).U32(g.tick).U32(g.total) }
func (g *sum) Restore(state []byte) error {
	r := wire.NewReader(state)
	g.tick, g.total = r.U32(), r.U32()
	return r.Done()
}

var header = Header{Rules: 1, Channel: "release", App: "1.0", Recorded: time.Unix(1e9, 0), Room: "Den", Seat: 0, Content: []byte{1, 2},
	Run: session.Run{Start: session.Start{Seed: 5, Pilots: [session.Seats]*session.Pilot{{Name: "a"}}}}}

// play hosts a run with a pause in it, and returns its rows and the total after each tick.
func play(ticks uint32) (rows []session.Row, totals []uint32) {
	game, random := &sum{}, rand.New(rand.NewPCG(1, 2))
	host := session.NewHost(session.Run{Limit: ticks}, game, 0)
	totals = []uint32{0}
	for i := 0; host.Last().End == session.Running; i++ {
		_ = host.Request(session.Command{Kind: map[bool]session.Kind{true: session.KindPause, false: session.KindResume}[i >= 40 && i < 50]})
		host.Beat(session.Input{Moving: true, Move: uint8(random.Uint32())})
		rows, totals = append(rows, host.Last()), append(totals[:game.tick], game.total)
	}
	return rows, totals
}

func write(rows []session.Row) []byte {
	var file bytes.Buffer
	w := NewWriter(&file, header)
	for _, row := range rows {
		w.Row(row)
	}
	_ = w.Finish()
	return file.Bytes()
}

func TestRecordingAReplayReproducesIt(t *testing.T) {
	rows, _ := play(200)
	rows[3].Seqs[0] = 77 // not kept
	file := write(rows)
	r, err := Read(bytes.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, header, r.Header)
	assert.Equal(t, []any{uint32(0), uint32(200), session.Finished, true}, []any{r.FirstTick, r.LastTick, r.End, r.Complete})

	var again []session.Row
	for p := r.NewPlayer(&sum{}); !errors.Is(p.Step(), io.EOF); {
		again = append(again, p.Row())
	}
	assert.Equal(t, file, write(again))
}

func TestAlteredInputIsCaughtAtTheNextChecksum(t *testing.T) {
	rows, _ := play(200)
	rows[110].Inputs[0].Move++ // tick 101, after ten hold rows
	r, err := Read(bytes.NewReader(write(rows)))
	require.NoError(t, err)
	_, err = r.Verify(&sum{}, nil)
	var bad *Error
	require.ErrorAs(t, err, &bad)
	assert.Equal(t, uint32(120), bad.Tick)
}

func TestEveryCutIsUnfinishedAndEveryFlippedBitIsDamage(t *testing.T) {
	rows, _ := play(150)
	file, headerSize := write(rows), len(write(nil))-recordHead-recordTail-1
	for size := range len(file) {
		r, err := Read(bytes.NewReader(file[:size]))
		if size < headerSize {
			require.ErrorAs(t, err, new(*Error), "cut to %d", size)
			continue
		}
		require.NoError(t, err, "cut to %d", size)
		require.False(t, r.Complete)
		_, err = r.Verify(&sum{}, nil)
		require.NoError(t, err)
	}
	for bit := range 8 * len(file) {
		damaged := bytes.Clone(file)
		damaged[bit/8] ^= 1 << (bit % 8)
		_, err := Read(bytes.NewReader(damaged))
		require.ErrorAs(t, err, new(*Error), "bit %d", bit)
	}
	_, err := Read(bytes.NewReader(append(file, 0)))
	assert.ErrorContains(t, err, "more after its end")
}

func TestUnsoundFilesAreRefusedByName(t *testing.T) {
	rows, _ := play(150)
	_, err := Read(bytes.NewReader(write(append(rows[:60:60], rows[120:]...))))
	assert.ErrorContains(t, err, "row 121 follows row 60")

	_, err = Read(bytes.NewReader([]byte(magic + "\x02\x00")))
	assert.ErrorContains(t, err, "it has format 2")

	plain, err := squeeze.Unpack(header.payload())
	require.NoError(t, err)
	for size := range len(plain) {
		_, err := parseHeader(squeeze.Pack(nil, plain[:size]))
		require.Error(t, err, "a header of %d bytes lacks a field", size)
	}
}

func TestSeek(t *testing.T) {
	rows, totals := play(1000)
	var late bytes.Buffer
	w := NewWriter(&late, header)
	w.State(0, 400, &session.Snapshot{Row: rows[409], State: (&sum{tick: 400, total: totals[400]}).AppendState(nil)})
	for _, row := range rows[410:] {
		w.Row(row)
	}
	require.NoError(t, w.Finish())

	for first, file := range map[uint32][]byte{0: write(rows), 400: late.Bytes()} {
		r, err := Read(bytes.NewReader(file))
		require.NoError(t, err)
		require.Equal(t, first, r.FirstTick)
		index, err := r.Verify(&sum{}, nil)
		require.NoError(t, err)
		game := &sum{}
		p := r.NewPlayer(game)
		for _, tick := range []uint32{999, 0, 701, 700, 45, 5000, 300} {
			require.NoError(t, p.Seek(index, tick))
			want := min(max(tick, first), 1000)
			assert.Equal(t, sum{tick: want, total: totals[want]}, *game)
		}
	}
}

func FuzzRead(f *testing.F) {
	rows, _ := play(70)
	f.Add(write(rows), uint8(kindRows), rows[0].Append([]byte{1}, &session.Row{}))
	f.Add([]byte{}, uint8(kindState), append([]byte{0, 9}, (&session.Snapshot{State: make([]byte, 8)}).Pack()...))
	f.Fuzz(func(t *testing.T, file []byte, kind uint8, payload []byte) {
		// The second file has sound checks around a record that may be anything.
		var sound bytes.Buffer
		NewWriter(&sound, header).record(kind, payload)
		for _, data := range [][]byte{file, sound.Bytes()} {
			r, err := Read(bytes.NewReader(data))
			if err == nil {
				_, err = r.Verify(&sum{}, nil)
			}
			if err != nil {
				require.ErrorAs(t, err, new(*Error))
			}
		}
	})
}

func TestLimitOfAFile(t *testing.T) {
	for size, cause := range map[int64]string{MaxSize: "damaged at byte 10", MaxSize + 1: "limit of 256 MiB"} {
		_, err := Read(io.MultiReader(bytes.NewReader(write(nil)[:10]), io.LimitReader(rand.NewChaCha8([32]byte{}), size)))
		assert.ErrorContains(t, err, cause)
	}
}
