package app

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// replayScreen plays one recording.
type replayScreen struct {
	nav   *navigator
	input *input
	*replay.Replay
	sim    *game.Sim
	player *replay.Player
	index  *replay.Verified

	seat   uint8
	speed  int // an index into speeds
	paused bool
	// owed is the ticks that are due and not yet played.
	owed float64
	err  error
	// touched is when a control was last used. They make way for the HUD a while after.
	touched time.Time
}

var speeds = []float64{1, 2, 4, 8, 0.25, 0.5}

const (
	seekStep       = 10 * session.TickRate
	controlsLinger = 4 * time.Second
)

// load plays a file through once, which proves it and builds the index for seeking.
func (r *replayScreen) load(path string, progress func(share float32) error) (err error) {
	if r.Replay, err = recordings.Open(path); err != nil {
		return err
	}
	r.seat = either(r.Seat == session.NoSeat, 0, r.Seat)
	if r.sim, err = recordings.NewGame(r.Header); err != nil {
		return err
	}
	if r.index, err = r.Verify(r.sim, func(tick uint32) error { return progress(r.share(tick)) }); err != nil {
		return err
	}
	r.player = r.NewPlayer(r.sim)
	r.seek(0)
	return r.err
}

// checkingScreen stands in for a replay until it has loaded.
type checkingScreen struct {
	percent atomic.Int32
	stop    func()
}

func (c *checkingScreen) page() kit.Page {
	return waitScreen{"indexing", "Checking the replay…", "", float32(c.percent.Load()) / 100, c.stop}.page()
}

func openReplay(nav *navigator, path string) {
	checking, r := &checkingScreen{stop: nav.back}, &replayScreen{nav: nav, input: nav.input}
	ctx := nav.open(checking)
	nav.tasks.Go(func() {
		rested := time.Now()
		err := r.load(path, func(share float32) error {
			// A browser has one thread, and draws only while every goroutine waits.
			if inBrowser && time.Since(rested) > 50*time.Millisecond {
				time.Sleep(5 * time.Millisecond)
				rested = time.Now()
			}
			checking.percent.Store(int32(100 * share))
			return ctx.Err()
		})
		nav.tasks.post(func() {
			if ctx.Err() != nil {
				return
			}
			nav.back()
			if err != nil {
				nav.fail("Can't play this replay", sentence(err.Error()))
				return
			}
			r.touched = r.input.now
			nav.open(r)
		})
	})
}

func (r *replayScreen) tick() uint32 { return r.sim.Status().Tick }

func (r *replayScreen) share(tick uint32) float32 {
	return float32(tick-r.FirstTick) / float32(max(1, r.LastTick-r.FirstTick))
}

func (r *replayScreen) seek(tick int64) {
	r.err = r.player.Seek(r.index, uint32(max(int64(r.FirstTick), min(int64(r.LastTick), tick))))
}

func (r *replayScreen) advance(elapsed time.Duration) {
	if r.paused {
		return
	}
	// A window that was frozen goes on from where it was.
	r.owed += min(elapsed, time.Second/4).Seconds() * session.TickRate * speeds[r.speed]
	target := r.tick() + uint32(r.owed)
	r.owed -= float64(uint32(r.owed))
	for r.tick() < target && !r.paused {
		err := r.player.Step()
		r.paused = err != nil
		if !errors.Is(err, io.EOF) {
			r.err = err
		}
	}
}

// behind is how far from the end of its latest tick the game is drawn, so that it moves evenly at any speed.
func (r *replayScreen) behind() int32 { return int32((1 - r.owed) * game.WholeTick) }

func (r *replayScreen) togglePause() {
	r.paused = !r.paused
	if !r.paused && r.tick() >= r.LastTick {
		r.seek(0)
	}
}

func (r *replayScreen) page() kit.Page {
	hidden := !r.paused && r.input.since(r.touched) > controlsLinger && !r.input.mouseInUse()
	page := kit.Page{ID: "replay", Width: dialogWidth, Anchor: kit.Bottom, Focus: "play", Key: func(key kit.Key) bool {
		r.touched = r.input.now
		if key == kit.KeySpace {
			r.togglePause()
		}
		return hidden && key != kit.KeyEscape
	}}
	if hidden {
		return page
	}
	timeline := kit.Control{
		ID: "seek", Label: "Position", Press: r.togglePause, Child: progress(r.share(r.tick())),
		Adjust: func(step int) { r.seek(int64(r.tick()) + int64(step)*seekStep) },
		Point:  func(share float32) { r.seek(int64(r.FirstTick) + int64(share*float32(r.LastTick-r.FirstTick))) },
	}
	speed := kit.Button(fmt.Sprintf("%g×", speeds[r.speed]), func() { r.speed = (r.speed + 1) % len(speeds) })
	play := kit.Button(either(r.paused, "Play", "Pause"), r.togglePause)
	seat := presentFrom(r.sim, r.seat, 1)
	follow := kit.Control{
		ID: "follow", Press: func() { r.seat = presentFrom(r.sim, seat+1, 1) },
		Child: kit.Strong("Following " + r.sim.Pilot(seat).Name).Sized(16).In(tint(seat)).Centred().Clipped(1),
	}
	page.Body = kit.Panel{Child: kit.Column(
		kit.Row(timeline, kit.Fixed(104, kit.Body(clockTime(r.sim.Clock())+" / "+clockTime(r.LastTick-r.IdleTicks)).Right())),
		kit.Grid(90, play.As("play"), speed.As("speed"), kit.Button("Back", r.nav.back)),
		kit.If(presentFrom(r.sim, seat+1, 1) != seat, follow),
	)}
	if r.err != nil {
		page.Notices = kit.Panel{Edge: kit.Alarm, Child: kit.Body(sentence(r.err.Error()))}
	}
	return page
}
