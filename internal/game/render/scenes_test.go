package render

import (
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

var framesDir = flag.String("frames", "", "a folder in which to save frames of a run, to look at")

func some[T any](all iter.Seq[T], is func(T) bool) bool {
	for one := range all {
		if is(one) {
			return true
		}
	}
	return false
}

// moment reports whether a game shows something worth a look to the pilot at a place.
type moment func(s *game.Sim, p *game.Pilot) bool

func inSight(p *game.Pilot, at fixed.Vec) bool { return at.Near(p.At, 280*fixed.Unit) }

func shotFlies(kind game.ShotKind) moment {
	return func(s *game.Sim, p *game.Pilot) bool {
		return some(s.Shots(), func(x game.Shot) bool {
			return x.Kind == kind && p.PrizeTicks == 0 && x.At.Near(p.At, 200*fixed.Unit) && !x.At.Near(p.At, 130*fixed.Unit)
		})
	}
}

func effectShows(kind game.EffectKind) moment {
	return func(s *game.Sim, p *game.Pilot) bool {
		return some(s.Effects(), func(e game.Effect) bool { return e.Kind == kind && e.Age == 5 && inSight(p, e.At) })
	}
}

func zoneShows(kind game.ZoneKind, percent uint16) moment {
	return func(s *game.Sim, p *game.Pilot) bool {
		return some(s.Zones(), func(z game.Zone) bool { return z.Kind == kind && z.Age == z.Ticks*percent/100 && inSight(p, z.At) })
	}
}

func foeFights(kind game.EnemyKind) moment {
	return func(s *game.Sim, p *game.Pilot) bool {
		boss, phase := s.Boss()
		ready := boss.Health < boss.MaxHealth*9/10
		if kind == game.Ram {
			ready = boss.Stance == game.WindingUp
		}
		return phase > 0 && boss.Kind == kind && ready && boss.At.Near(p.At, 330*fixed.Unit) &&
			max(boss.At.Y-p.At.Y, p.At.Y-boss.At.Y) < 200*fixed.Unit
	}
}

var moments = map[string]moment{
	"ricochet": shotFlies(game.Bouncer), "minelayer": shotFlies(game.Mine), "warhead": shotFlies(game.Warhead),
	"repulsor": effectShows(game.Shockwave), "lighthouse": effectShows(game.Ray), "singularity": zoneShows(game.Vortex, 40),
	"evolved": effectShows(game.Evolved), "treasure": effectShows(game.Treasure), "impact": effectShows(game.Impact),
	"meteor": zoneShows(game.Meteor, 88), "bomb": zoneShows(game.Bomb, 60),
	"devourer": foeFights(game.Boss), "hive": foeFights(game.Hive),
	"ram": foeFights(game.Ram), "sentry": foeFights(game.Sentry), "weaver": foeFights(game.Weaver),
	"pulse": func(s *game.Sim, p *game.Pilot) bool {
		return some(s.Zones(), func(z game.Zone) bool {
			return z.Kind == game.Pulse && z.Age > 60 && z.At.Near(p.At, z.Radius+120*fixed.Unit)
		})
	},
	"elite": func(s *game.Sim, p *game.Pilot) bool {
		return some(s.Enemies(), func(e game.Enemy) bool { return e.Elite && e.Health < e.MaxHealth && inSight(p, e.At) })
	},
	"chest": func(s *game.Sim, p *game.Pilot) bool {
		return some(s.Chests(), func(c game.Chest) bool { return inSight(p, c.At) && !c.At.Near(p.At, 100*fixed.Unit) })
	},
	"current":   func(s *game.Sim, _ *game.Pilot) bool { return s.Current() != fixed.Vec{} },
	"assist":    func(_ *game.Sim, p *game.Pilot) bool { return p.Assist },
	"tripwire":  func(_ *game.Sim, p *game.Pilot) bool { return p.Wired != 0 },
	"lifeline":  func(_ *game.Sim, p *game.Pilot) bool { return p.Mending != 0 },
	"countdown": func(s *game.Sim, _ *game.Pilot) bool { return s.Countdown() == 3 },
	"portal":    func(s *game.Sim, p *game.Pilot) bool { return s.Portal().Gathered > 0 && inSight(p, s.Portal().At) },
	"victory":   func(s *game.Sim, _ *game.Pilot) bool { return s.Status().End == session.Finished },
}

type scene struct {
	sim  *game.Sim
	seat uint8
}

// scenes has the first of each moment in a scripted run. Further runs make up for what tuning takes out of that one.
var scenes = sync.OnceValue(func() map[string]scene {
	found := map[string]scene{}
	for seed := uint64(1234); len(found) < len(moments) && seed < 1240; seed++ {
		findScenes(seed, found)
	}
	return found
})

func findScenes(seed uint64, found map[string]scene) {
	sc, err := game.NewScript(content.Default(), seed, session.Seats, game.NormalRun)
	if err != nil {
		panic(err)
	}
	for end := session.Running; end == session.Running; {
		end = sc.Next().End
		for seat := range uint8(session.Seats) {
			p := sc.Sim.Pilot(seat)
			for name, shows := range moments {
				if found[name].sim == nil && p.Present && shows(sc.Sim, &p) {
					found[name] = scene{&game.Sim{}, seat}
					found[name].sim.CopyFrom(sc.Sim)
				}
			}
		}
	}
}

func sceneOf(t testing.TB, name string) scene {
	require.NotNil(t, scenes()[name].sim, "the scripted run has no %s", name)
	return scenes()[name]
}

func TestDescribeAllocatesNothing(t *testing.T) {
	r := newScreen()
	for name := range moments {
		sc := sceneOf(t, name)
		for _, view := range []View{{Seat: sc.seat}, {Crew: everyone, Calm: true}, {Celebration: time.Second}} {
			assert.Zero(t, testing.AllocsPerRun(3, func() { r.describe(sc.sim, view) }), "%s, %+v", name, view)
		}
	}
}

func save(t testing.TB, name string, img image.Image) {
	f, err := os.Create(filepath.Join(*framesDir, name+".png"))
	require.NoError(t, err)
	require.NoError(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(f, img))
	require.NoError(t, f.Close())
}

func TestSaveFrames(t *testing.T) {
	if *framesDir == "" {
		t.Skip("give -frames DIR")
	}
	r := newScreen()
	for name := range moments {
		sc := sceneOf(t, name)
		save(t, name, frame(r, 1280, 720, sc.sim, View{Seat: sc.seat}))
		if slices.Contains(strings.Fields("lighthouse meteor repulsor"), name) {
			save(t, name+"-calm", frame(r, 1280, 720, sc.sim, View{Seat: sc.seat, Calm: true}))
		}
	}
	for _, since := range []time.Duration{300 * time.Millisecond, 3 * time.Second} {
		save(t, fmt.Sprint("victory-", since), frame(r, 1280, 720, sceneOf(t, "victory").sim, View{NoHUD: true, Celebration: since}))
	}
	icons := image.NewRGBA(image.Rect(0, 0, 1000, 200))
	draw.Draw(icons, icons.Rect, image.Black, image.Point{}, draw.Src)
	for u := range game.UpgradeCount {
		draw.Draw(icons, icons.Rect.Add(image.Pt(int(u)%10*100, int(u)/10*100)), UpgradePicture(u, 96), image.Point{}, draw.Over)
	}
	save(t, "icons", icons)
	guarded, overlay := sceneOf(t, "sentry").sim, []string{"Round trip 12 ms", "Loss 0.1%"}
	save(t, "phone", frame(r, 390, 844, guarded, View{Overlay: overlay}))
	save(t, "tv", frame(r, 3840, 2160, guarded, View{Seat: 1, Scale: 1.4, Margin: 0.05, Overlay: overlay}))
}
