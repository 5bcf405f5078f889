package app

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// replayer plays one recording.
type replayer struct {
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

// loadReplay plays a file through once, which proves it and builds the index for seeking.
func loadReplay(path string, progress func(share float32) error) (*replayer, error) {
	recording, err := recordings.Open(path)
	if err != nil {
		return nil, err
	}
	r := &replayer{Replay: recording}
	if recording.Seat != session.NoSeat {
		r.seat = recording.Seat
	}
	if r.sim, err = recordings.NewGame(r.Header); err != nil {
		return nil, err
	}
	if r.index, err = r.Verify(r.sim, func(tick uint32) error { return progress(r.share(tick)) }); err != nil {
		return nil, err
	}
	r.player = r.NewPlayer(r.sim)
	r.seek(0)
	return r, r.err
}

func (u *ui) openReplay(path string) {
	var percent atomic.Int32
	ctx := u.open(func() kit.Page {
		return dialog("indexing", "Checking the replay…", "", kit.Bar{Share: float32(percent.Load()) / 100, Color: kit.Accent}, kit.Button("Cancel", u.back))
	})
	u.closing.Go(func() {
		r, err := loadReplay(path, func(share float32) error {
			percent.Store(int32(100 * share))
			return ctx.Err()
		})
		u.post(func() {
			if ctx.Err() != nil {
				return
			}
			if u.back(); err != nil {
				u.ask("failure", "Can't play this replay", sentence(err.Error()), understood)
				return
			}
			u.replay, r.touched = r, u.now
			u.open(u.replayPage)
		})
	})
}

func (r *replayer) tick() uint32 { return r.sim.Status().Tick }

func (r *replayer) share(tick uint32) float32 {
	return float32(tick-r.FirstTick) / float32(max(1, r.LastTick-r.FirstTick))
}

func (r *replayer) seek(tick int64) {
	r.err = r.player.Seek(r.index, uint32(max(int64(r.FirstTick), min(int64(r.LastTick), tick))))
}

func (r *replayer) advance(elapsed time.Duration) {
	if r.paused {
		return
	}
	// A window that was frozen goes on from where it was.
	r.owed += min(elapsed, time.Second/4).Seconds() * session.TickRate * speeds[r.speed]
	target := r.tick() + uint32(r.owed)
	r.owed -= float64(uint32(r.owed))
	for r.tick() < target && !r.paused {
		err := r.player.Step()
		if r.paused = err != nil; !errors.Is(err, io.EOF) {
			r.err = err
		}
	}
}

func (r *replayer) togglePause() {
	if r.paused = !r.paused; !r.paused && r.tick() >= r.LastTick {
		r.seek(0)
	}
}

func (u *ui) replayPage() kit.Page {
	r := u.replay
	stop := func() {
		u.replay = nil
		u.back()
	}
	hidden := !r.paused && u.now.Sub(r.touched) > controlsLinger && !u.mouseInUse()
	page := kit.Page{ID: "replay", Width: dialogWidth, Anchor: kit.Bottom, Focus: "play", Back: stop, Body: kit.Space(0), Key: func(key fyne.KeyName) bool {
		if r.touched = u.now; key == fyne.KeySpace {
			r.togglePause()
		}
		return hidden && key != fyne.KeyEscape
	}}
	if hidden {
		return page
	}
	timeline := kit.Control{
		ID: "seek", Press: r.togglePause, Child: kit.Bar{Share: r.share(r.tick()), Color: kit.Accent},
		Adjust: func(step int) { r.seek(int64(r.tick()) + int64(step)*seekStep) },
		Point:  func(share float32) { r.seek(int64(r.FirstTick) + int64(share*float32(r.LastTick-r.FirstTick))) },
	}
	play := "Pause"
	if r.paused {
		play = "Play"
	}
	seat := presentFrom(r.sim, r.seat, 1)
	follow := kit.Control{
		ID: "follow", Press: func() { r.seat = presentFrom(r.sim, seat+1, 1) },
		Child: kit.Strong("Following " + r.sim.Pilot(seat).Name).Sized(16).In(tint(seat)).Centred().Clipped(1),
	}
	page.Body = kit.Panel{Child: kit.Column(
		kit.Row(timeline, kit.Fixed(104, kit.Body(clockTime(r.tick())+" / "+clockTime(r.LastTick)).Right())),
		kit.Grid(90, kit.Button(play, r.togglePause).As("play"),
			kit.Button(fmt.Sprintf("%g×", speeds[r.speed]), func() { r.speed = (r.speed + 1) % len(speeds) }).As("speed"), kit.Button("Back", stop)),
		kit.If(presentFrom(r.sim, seat+1, 1) != seat, follow),
	)}
	if r.err != nil {
		page.Notices = kit.Panel{Edge: kit.Alarm, Child: kit.Body(sentence(r.err.Error()))}
	}
	return page
}
