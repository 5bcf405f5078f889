package lobby

import (
	"math"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Health is the host's view of one seat's link. It is zero for the host's own seat.
type Health struct {
	Ping   time.Duration // the round trip
	Behind time.Duration // how far that pilot's picture trails the run
	Quiet  time.Duration // since it was last heard
	// Kept is how much longer a seat without a link is kept. It is 0 for one that waits until the host gives it away.
	Kept time.Duration
}

// pulse is one end of a link's heartbeats. Each carries its own time and echoes the other
// side's latest, moved on by how long it was held, so the echo's age is the round trip.
type pulse struct {
	heard, nextAt time.Duration
	echo          uint32 // the other side's latest stamp; 0 before the first
	echoAt        time.Duration
	rtt           time.Duration
}

func micros(d time.Duration) uint32 { return uint32(d / time.Microsecond) }

func (p *pulse) silent(now time.Duration) bool { return now-p.heard >= SilenceTimeout }

// beat returns a heartbeat if one is due. Only the host sends health.
func (p *pulse) beat(now time.Duration, health []Health) []byte {
	if now < p.nextAt {
		return nil
	}
	p.nextAt = now + heartbeatEvery
	b := wire.Buffer{typeHeartbeat}.U32(micros(now) | 1)
	if p.echo == 0 {
		b = b.U32(0)
	} else {
		b = b.U32(p.echo + micros(now-p.echoAt))
	}
	for _, h := range health {
		for _, d := range []time.Duration{h.Ping, h.Behind, h.Quiet} {
			b = b.Var(uint32(min(d.Round(time.Millisecond).Milliseconds(), math.MaxUint16)))
		}
		b = b.U8(uint8((h.Kept + time.Second - 1) / time.Second))
	}
	return b
}

func (p *pulse) read(now time.Duration, r *wire.Reader) {
	stamp, echo := r.U32(), r.U32()
	p.echo, p.echoAt = stamp, now
	sample := time.Duration(int32(micros(now)-echo)) * time.Microsecond
	switch {
	case echo == 0 || sample < 0 || sample > SilenceTimeout:
	case p.rtt == 0:
		p.rtt = sample
	default:
		// An outage delivers a few very old echoes, which say nothing about the link afterwards.
		p.rtt += (min(sample, 2*p.rtt+10*time.Millisecond) - p.rtt) / 4
	}
}

func readHealth(r *wire.Reader) (health [session.Seats]Health) {
	ms := func() time.Duration { return time.Duration(r.Count(math.MaxUint16)) * time.Millisecond }
	for seat := range health {
		health[seat] = Health{Ping: ms(), Behind: ms(), Quiet: ms(), Kept: time.Duration(r.U8()) * time.Second}
	}
	return health
}
