package discovery

import "time"

const (
	beaconInterval = time.Second
	// pollInterval is the time from an answer to the next status query.
	pollInterval = time.Second
	// retryInterval fits 20 tries between a poll and silenceLimit. With 20% loss each way,
	// all of them fail once in 700 million polls.
	retryInterval = 75 * time.Millisecond
	// silenceLimit removes a row.
	silenceLimit = 2500 * time.Millisecond
	// unreachableAfter is how long a host that announces may leave its first queries unanswered.
	unreachableAfter = time.Second
	// stillAnnouncing tells a firewall from a crash: only a live host announces this long after
	// it began to miss queries.
	stillAnnouncing = 400 * time.Millisecond
	// beaconLife outlasts four lost beacons, and bonjourLife one lost answer.
	beaconLife  = 5500 * time.Millisecond
	bonjourLife = 2*bonjourInterval + time.Second
	// bonjourInterval is the longest time between a browser's questions. Hosts also announce unasked.
	bonjourInterval = 15 * time.Second
	// queryLimit and resolveLimit together stay under the 5 s in which a typed address must fail.
	queryLimit   = 3 * time.Second
	resolveLimit = 1800 * time.Millisecond

	maxHosts = 256
	// maxEndpoints bounds the addresses being asked. Most hosts have two to four.
	maxEndpoints = 1024
	// maxRooms bounds the rooms on one port.
	maxRooms = 128
	// crowd is the number of ports from which one machine is the first to lose its place in a full table.
	crowd = 8
	// maxWatchers bounds the browsers that a host tells of its end by unicast.
	maxWatchers   = 256
	maxRemembered = 64

	// socketBuffer has room for a hundred hosts that answer at once.
	socketBuffer = 1 << 20
	// firstQuerySize holds one room with the longest name. Later pages use maxPacket.
	firstQuerySize = 512
	maxPacket      = 1200
	maxAppID       = 15
	maxChannel     = 32
	// maxBeaconName keeps an idle host under 300 bytes a second. Status has the whole name.
	maxBeaconName = 128
)
