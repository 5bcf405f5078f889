package controller

import "time"

const (
	// A page repeats its stick every 100 ms. Letting go of it costs nothing if the phone is only late,
	// whereas all see a ship that is parked, so that waits longer.
	releaseAfter, restAfter = 350 * time.Millisecond, time.Second
	// showEvery bounds how often a changed screen is sent. One that is unchanged is the page's heartbeat.
	showEvery, repeatEvery = 45 * time.Millisecond, 250 * time.Millisecond
	noteLasts              = 4 * time.Second
	// lastWords is how long a closed link may take to deliver its reason.
	lastWords = 500 * time.Millisecond

	// maxMessage holds a hello with the longest name, escaped.
	maxMessage = 1024
	// maxLinks leaves room for phones on their way in, beside the four that can have a seat.
	maxLinks = 32
	// maxUnread is all that one beat takes from a link. A phone that sends more waits for the next.
	maxUnread = 64
	// A thumb moves up to 240 times a second. The burst is what 5 s of outage can pile up.
	floodPerSecond, floodBurst = 300, 1500
	// Orders and arrivals go on to the host, whose limits are for the whole device.
	ordersPerSecond, ordersBurst     = 8, 12
	arrivalsPerSecond, arrivalsBurst = 4, 12

	// These are the lobby's.
	guessesPerMinute = 5
	maxGuessers      = 1024
	maxKicked        = 64
)

// clock turns the time that a Hub is handed into one that a rate.Limiter takes.
func clock(now time.Duration) time.Time { return time.Unix(0, int64(now)) }
