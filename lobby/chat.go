package lobby

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Line is one line of chat. It is also the Event that reports it.
type Line struct {
	// Seat is the sender's, or session.NoSeat for a spectator or the room itself.
	Seat       uint8
	From, Text string
	// Earlier marks a line from before this device was admitted.
	Earlier bool
}

func (l Line) message() []byte {
	return wire.Buffer{typeChat, l.Seat}.Bool(l.Earlier).Text(l.From).Text(l.Text)
}

func readLine(r *wire.Reader) Line {
	l := Line{Seat: r.U8(), Earlier: r.Bool(), From: readName(r), Text: plaintext.Clip(r.Text(plaintext.MaxChatBytes), plaintext.MaxChat)}
	if l.Seat >= session.Seats {
		l.Seat = session.NoSeat
	}
	return l
}

var errChatRate = fmt.Errorf("That line was not sent: chat takes %d lines a second.", chatPerSecond)

func checkChat(text string) (string, error) {
	text = plaintext.Clean(text)
	switch length := utf8.RuneCountInString(text); {
	case length == 0:
		return "", errors.New("There is nothing to send.")
	case length > plaintext.MaxChat:
		return "", fmt.Errorf("That line has %d characters, and the limit is %d.", length, plaintext.MaxChat)
	}
	return text, nil
}

// clock turns a state machine's time into one that package rate takes.
func clock(now time.Duration) time.Time { return time.Unix(0, int64(now)) }

func newChatLimit() *rate.Limiter { return rate.NewLimiter(chatPerSecond, chatPerSecond) }

// Say sends a line from the host's own pilot, or from the room if the host has no seat.
func (h *Host) Say(now time.Duration, text string) error {
	text, err := checkChat(text)
	if err != nil {
		return err
	}
	if !h.chatLimit.AllowN(clock(now), 1) {
		return errChatRate
	}
	line := Line{Seat: h.Seat(), From: h.roster.Name, Text: text}
	if line.Seat != session.NoSeat {
		line.From = h.roster.Seats[line.Seat].Name
	}
	h.publish(line)
	return nil
}

func (h *Host) relayChat(now time.Duration, g *guest, text string) {
	switch {
	case text == "":
	case g.chatLimit.AllowN(clock(now), 1):
		h.publish(Line{Seat: h.seatsOf(g).First(), From: g.member.Name, Text: text})
	default:
		h.send(g.id, Line{Seat: session.NoSeat, From: h.roster.Name, Text: errChatRate.Error()}.message())
	}
}

func (h *Host) publish(line Line) {
	h.remember(line)
	h.sendAll(line.message())
	h.emit(line)
}

// Say sends a line. It comes back as a Line event, in the order that everyone sees.
func (c *Client) Say(text string) error {
	text, err := checkChat(text)
	if err == nil {
		c.send(0, Line{Text: text}.message())
	}
	return err
}
