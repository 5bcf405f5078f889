package netplay

import (
	"time"

	"darkcosmos/session"
)

const (
	// A guest makes up this share of its clock's error with each row, which averages out jitter.
	phaseGain = 64
	// maxShift in a beat is 1.5% of it, which nobody sees or hears.
	maxShift = 250 * time.Microsecond
)

// phase keeps a guest's beats clear of the moments at which rows arrive here and its inputs arrive at the host.
// Close to either, jitter makes every other one miss its beat, which takes a reserve and a tick of delay to hide.
type phase struct {
	beatAt time.Duration
	// long is true while a round trip's wait for beats is so short that it is better to wait for one more.
	long  bool
	shift time.Duration
}

// observe takes the arrival of a row between two beats.
func (p *phase) observe(now, ping time.Duration) {
	const beat = session.Interval
	// The row waits for this device's beat and the input for the host's. Together they round the trip up to whole beats.
	waits := beat - ping%beat
	p.long = waits < beat*2/5 || p.long && waits < beat*3/5
	if p.long {
		waits += beat
	}
	// With the row's wait at half of that, the error is the nearest way to the next beat.
	early := (now-p.beatAt+waits/2+beat/2)%beat - beat/2
	p.shift = max(-maxShift, min(maxShift, p.shift+early/phaseGain))
}

// Shift returns by how much to put off the next beat and all after it, or below 0 to bring them forward.
// A guest that calls Poll as messages arrive, and follows this after each Beat, has less delay and fewer stalls.
func (p *Player) Shift() time.Duration {
	if p.guest == nil {
		return 0
	}
	shift := p.guest.phase.shift
	p.guest.phase.shift = 0
	return shift
}

// queued is the number of rows that wait.
func (g *guest) queued() int {
	if g.state != following {
		return 0
	}
	return g.session.Stats().Queued
}
