package session

// The reserve is the number of rows that a client leaves queued against a late one.
const (
	startReserve = 2
	maxReserve   = 6
	// crestFrames is how far back the best delivery is remembered. It is short, so that
	// clocks that drift apart do not read as jitter for long.
	crestFrames = 20
	// memoryFrames is how long a dip counts.
	memoryFrames = 12 * TickRate
	// The start value shrinks by a row after each settleFrames, unless the link shows that it is needed.
	settleFrames = 3 * TickRate / 2
	// commonDipFrames calls a depth common if it is reached at least this often.
	commonDipFrames = 60
	// outageDepth marks a dip that no sensible reserve covers, and that says nothing about the next.
	outageDepth = maxReserve + 2
)

// reserve measures how far delivery dips below its recent best, and keeps enough rows to cover it.
type reserve struct {
	frames int
	// leads holds, for the latest frames, the rows received less the frames run.
	leads [crestFrames]int
	depth int // of the dip in progress
	dips  []dip
	rows  int
	// lossyUntil is the frame up to which a lost datagram counts.
	lossyUntil int
}

type dip struct{ frame, depth int }

// observe takes, once a frame, the number of the newest row received, and whether datagrams
// are being lost.
func (r *reserve) observe(received uint32, lossy bool) {
	if lossy {
		r.lossyUntil = r.frames + memoryFrames/2
	}
	lead := int(received) - r.frames
	r.leads[r.frames%crestFrames] = lead
	r.frames++
	crest := lead
	for _, earlier := range r.leads[:min(r.frames, crestFrames)] {
		crest = max(crest, earlier)
	}
	if crest > lead {
		r.depth = max(r.depth, crest-lead)
	} else if r.depth > 0 {
		if r.depth < outageDepth {
			r.dips = append(r.dips, dip{frame: r.frames, depth: r.depth})
		}
		r.depth = 0
	}
	for len(r.dips) > 0 && r.frames-r.dips[0].frame > memoryFrames {
		r.dips = r.dips[1:]
	}
	r.rows = r.needed()
}

// needed covers each depth that was seen more than once, and one more if the deepest of those
// is so common that a deeper one is only a matter of time.
func (r *reserve) needed() int {
	var reached [outageDepth]int // dips of at least each depth
	for _, d := range r.dips {
		for depth := 1; depth <= d.depth; depth++ {
			reached[depth]++
		}
	}
	rows := 0
	for rows < maxReserve && reached[rows+1] >= 2 {
		rows++
	}
	if rows > 0 && reached[rows]*commonDipFrames >= min(r.frames, memoryFrames) {
		rows++
	}
	// Growing the reserve takes a stall, so a link that loses anything keeps what it began with.
	if r.frames < r.lossyUntil {
		rows = max(rows, startReserve)
	}
	return min(max(rows, startReserve-r.frames/settleFrames), maxReserve)
}
