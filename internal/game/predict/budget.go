package predict

import "darkcosmos/session"

const (
	// frameWork is the ticks times bodies that a frame may take: about a millisecond in the densest crowd.
	// Up to 750 bodies it covers a round trip of 150 ms.
	frameWork = 9000
	// Each level of thrift halves the work, and lets a guess that exceeds it last restFrames longer.
	maxThrift, restFrames = 3, 3
	// A missed beat adds missedStrain and a served one takes off 1, so strain grows while over a tenth are missed.
	missedStrain, levelStrain = 10, session.TickRate
)

// budget is what one frame may do.
type budget struct {
	ticks int
	// rest is the frames between two guesses that take more than that.
	rest int
}

// strain is how far a device is behind its own clock. It acts sooner than a frame rate can be judged.
type strain int

func (s *strain) budget(missed, thrift, bodies int) budget {
	*s = max(0, min(*s+strain(missed*missedStrain-1), (maxThrift+1)*levelStrain))
	level := min(max(thrift, int(*s/levelStrain)), maxThrift)
	return budget{ticks: frameWork >> level / max(1, bodies), rest: level * restFrames}
}
