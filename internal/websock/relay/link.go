package relay

import (
	"errors"
	"slices"
	"time"

	"darkcosmos/transport"
)

const (
	// redialEvery starts another try beside those that are unanswered. TCP backs off during an outage, and
	// would sleep through its end; but on a slow path the first try is the one that gets there.
	redialEvery = time.Second
	// pingAfter is how long a link may be quiet before the relay is asked whether it is there.
	pingAfter = time.Second
	// pongWithin is the least time that it gets to answer. A slow path gets as long as its handshake took.
	pongWithin = 1250 * time.Millisecond
)

// link is one conversation with the relay, from the dial to its end. It notices a path that has gone dead.
type link struct {
	server Server
	code   Code
	// dial makes a try. Unless once is set, it is called again while none is answered.
	dial      func() Pipe
	once      bool
	pingAfter time.Duration
	// outdone, if set, hears that the relay has refused a try because it has taken another.
	outdone func()
	// onlyPongs leaves it to the owner to say, by hear, what else shows that the way to the relay works too.
	onlyPongs bool

	tries []try
	pipe  Pipe  // the try that was answered
	err   error // an *Error, or transport.ErrClosed. Every pipe is closed once it is set

	now, began, triedAt, heardAt time.Duration
	patience                     time.Duration
	pinged                       bool // since heardAt, at pingedAt
	pingedAt                     time.Duration
}

type try struct {
	pipe Pipe
	at   time.Duration
}

// incoming is game bytes, or else a control frame.
type incoming struct {
	data    []byte
	control *control
}

func (l *link) start(now time.Duration) {
	l.now, l.began = now, now
	l.try()
}

func (l *link) try() {
	l.triedAt = l.now
	l.tries = append(l.tries, try{l.dial(), l.now})
}

// beat acts on silence, so poll for what has come first.
func (l *link) beat(now time.Duration) {
	l.now = now
	switch {
	case l.err != nil:
	case l.pipe == nil && now-l.began >= transport.DialTimeout:
		l.fail(Error{Reason: Unreachable, cause: transport.ErrNoAnswer})
	case l.pipe == nil:
		if !l.once && now-l.triedAt >= redialEvery {
			l.try()
		}
	case l.overdue():
		l.fail(Error{Reason: Interrupted})
	case !l.pinged && now-l.heardAt >= l.pingAfter:
		l.ping()
	}
}

func (l *link) ping() {
	l.pinged, l.pingedAt = true, l.now
	l.say("ping")
}

func (l *link) overdue() bool { return l.pinged && l.now-l.pingedAt >= l.patience }

func (l *link) hear() { l.heardAt, l.pinged = l.now, false }

// poll returns what has come next, if anything. If there will be no more, it has set err.
func (l *link) poll() (incoming, bool) {
	for {
		f, ok := l.read()
		if !ok {
			return incoming{}, false
		}
		if !l.onlyPongs || f.Text && string(f.Data) == pong {
			l.hear()
		}
		if !f.Text {
			return incoming{data: f.Data}, true
		}
		switch c := parseControl(f.Data); c.Type {
		case "check":
			l.say("seen " + c.Word)
		case "probe":
			l.say("here")
			// The room is lost unless that gets there, so now is the time to find out whether anything does.
			if !l.pinged {
				l.ping()
			}
		case "closing":
			l.fail(Error{Reason: c.Reason, version: c.Version})
		default:
			return incoming{control: &c}, true
		}
	}
}

func (l *link) read() (Frame, bool) {
	if l.err != nil {
		return Frame{}, false
	}
	if l.pipe == nil {
		return l.firstAnswer()
	}
	f, ok, err := l.pipe.Poll()
	if err != nil {
		l.fail(Error{Reason: Interrupted})
	}
	return f, ok
}

// firstAnswer keeps the first try that the relay answers, and ends the others.
func (l *link) firstAnswer() (Frame, bool) {
	for i, t := range l.tries {
		f, ok, err := t.pipe.Poll()
		if !ok && err == nil {
			continue
		}
		l.tries = slices.Delete(l.tries, i, i+1)
		outdone := ok && l.outdone != nil && f.Text && parseControl(f.Data).Reason == replaced
		if ok && !outdone {
			l.abortTries()
			l.pipe, l.patience = t.pipe, max(pongWithin, l.now-t.at)
			return f, true
		}
		t.pipe.Abort()
		if outdone {
			l.outdone()
		}
		switch {
		case len(l.tries) > 0:
		case outdone, errors.Is(err, errInterrupted):
			l.fail(Error{Reason: Interrupted})
		default:
			l.fail(Error{Reason: Unreachable, cause: err})
		}
		break
	}
	return Frame{}, false
}

func (l *link) say(text string) { l.send(Frame{Text: true, Data: []byte(text)}) }

func (l *link) send(f Frame) {
	if l.err == nil && l.pipe != nil {
		l.pipe.Send(f)
	}
}

func (l *link) fail(e Error) {
	e.server, e.code = l.server, l.code
	l.end(&e)
}

func (l *link) end(why error) {
	if l.err != nil {
		return
	}
	l.err = why
	l.abortTries()
	if l.pipe != nil {
		l.pipe.Abort()
	}
}

func (l *link) abortTries() {
	for _, t := range l.tries {
		t.pipe.Abort()
	}
	l.tries = nil
}

// close delivers what was sent. keep is as for Pipe.Close.
func (l *link) close(keep bool) {
	if l.err == nil && l.pipe != nil {
		l.pipe.Close(keep)
		l.pipe = nil
	}
	l.end(transport.ErrClosed)
}
