package replay

import (
	"fmt"
	"io"
	"slices"

	"darkcosmos/session"
)

// keyframeEvery is the most ticks that a seek has to simulate.
const keyframeEvery = 5 * session.TickRate

// Player feeds a replay to a game.
type Player struct {
	replay  *Replay
	game    session.Game
	at      position
	scratch []byte
}

type position struct {
	record, offset int
	last           session.Row
}

// NewPlayer plays into a game that is at tick 0 of the header's run.
func (r *Replay) NewPlayer(game session.Game) *Player { return &Player{replay: r, game: game} }

// Row returns the row that was applied last.
func (p *Player) Row() session.Row { return p.at.last }

// Step applies the next row or state. It returns io.EOF after the last, and an *Error when the
// game does not match a recorded checksum.
func (p *Player) Step() error {
	records := p.replay.records
	for p.at.record < len(records) && p.at.offset == len(records[p.at.record].data) {
		p.at.record, p.at.offset = p.at.record+1, 0
	}
	if p.at.record == len(records) {
		return io.EOF
	}
	// Read has seen that both kinds parse.
	rest := records[p.at.record].data[p.at.offset:]
	if records[p.at.record].kind == kindState {
		s, _ := session.Unpack(rest)
		if err := p.game.Restore(s.State); err != nil {
			return &Error{Tick: p.game.Status().Tick + 1, Err: fmt.Errorf("a state in it cannot be used: %w", err)}
		}
		p.at.offset, p.at.last = len(rest), recorded(s.Row)
		return nil
	}
	row, size, _ := session.ParseRow(rest, &p.at.last)
	p.at.offset, p.at.last = p.at.offset+size, row
	if p.game.Apply(&p.at.last); row.Checked {
		if got, tick := p.checksum(), p.game.Status().Tick; got != row.Checksum {
			return &Error{Tick: tick, Err: fmt.Errorf("at tick %d the game has checksum %016x and the recording %016x", tick, got, row.Checksum)}
		}
	}
	return nil
}

func (p *Player) checksum() uint64 {
	p.scratch = p.game.AppendState(p.scratch[:0])
	return session.Checksum(p.scratch)
}

// Verified is the result of playing a whole replay. It is also the index that Seek needs.
type Verified struct {
	// Checksum is that of the last state.
	Checksum  uint64
	keyframes []keyframe
}

type keyframe struct {
	tick  uint32
	at    position
	state []byte
}

// maxKeyframes bounds an index's memory. A replay of over an hour gets fewer, and seeks slower.
const maxKeyframes = 720

// Verify plays the whole replay into a game at tick 0, and compares every checksum.
// progress, if set, hears of each keyframe's tick, and stops the work by returning an error.
func (r *Replay) Verify(game session.Game, progress func(tick uint32) error) (*Verified, error) {
	var v Verified
	p := r.NewPlayer(game)
	spacing := max(keyframeEvery, (r.LastTick-min(r.FirstTick, r.LastTick))/maxKeyframes)
	for {
		tick, count := game.Status().Tick, len(v.keyframes)
		if tick >= r.FirstTick && (count == 0 || count <= maxKeyframes && tick >= v.keyframes[count-1].tick+spacing) {
			v.keyframes = append(v.keyframes, keyframe{tick, p.at, game.AppendState(nil)})
			if progress != nil {
				if err := progress(tick); err != nil {
					return nil, err
				}
			}
		}
		if err := p.Step(); err == io.EOF { //nolint:errorlint // a wrapped EOF is a damaged state, not the end
			v.Checksum = p.checksum()
			return &v, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// Seek moves to a tick, or to the nearest that the replay has.
func (p *Player) Seek(index *Verified, tick uint32) error {
	for i, k := range slices.Backward(index.keyframes) {
		if k.tick <= tick || i == 0 {
			if err := p.game.Restore(k.state); err != nil {
				return err
			}
			p.at = k.at
			break
		}
	}
	for p.game.Status().Tick < tick {
		if err := p.Step(); err == io.EOF { //nolint:errorlint // a wrapped EOF is a damaged state, not the end
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}
