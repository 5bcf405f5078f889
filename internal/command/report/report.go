// Package report prints events for people, or as the JSON lines that scripts rely on.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"sync"
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// Printer writes one line for each event, unbuffered. It is safe for concurrent use.
type Printer struct {
	Out  io.Writer
	JSON bool
	Log  *slog.Logger
	// Also holds fields for every event, as Print takes them.
	Also []any

	mu sync.Mutex
}

// Print writes an event as JSON with its fields, given as names and values in turn.
// For people it writes the text instead, unless that is empty.
func (p *Printer) Print(event, text string, fields ...any) {
	line := []byte(plaintext.Clean(text))
	if p.JSON {
		line = fmt.Appendf(nil, `{"event":%q`, event)
		fields = append(fields, p.Also...)
		for i := 0; i < len(fields); i += 2 {
			value, _ := json.Marshal(fields[i+1]) // the values are plain data
			line = fmt.Appendf(line, ",%q:%s", fields[i], value)
		}
		line = append(line, '}')
	}
	if len(line) > 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		_, _ = p.Out.Write(append(line, '\n')) // there is nowhere else to say that it failed
	}
}

// Checksum is a checksum as events give it.
func Checksum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

// Millis is a duration as events give it.
func Millis(d time.Duration) float64 { return math.Round(d.Seconds()*1e5) / 100 }

// seat is a spectator's as -1.
func seat(s uint8) int {
	if s == session.NoSeat {
		return -1
	}
	return int(s)
}

// Event prints one of a node's events.
func (p *Printer) Event(event station.Event) {
	switch e := event.(type) {
	case station.Listening:
		p.listening(e)
	case station.RoomCode:
		p.Print("room", fmt.Sprintf("The room code is %s. From a browser: %s", e.Code, e.Link), "code", e.Code, "link", e.Link)
	case netplay.Seated:
		if e.Address != "" && !e.Again {
			p.Print("joined", fmt.Sprintf("Joined %s at %s.", e.Room, e.Address),
				"pilot", seat(e.Seat), "seats", seats(e.Places), "address", e.Address, "name", e.Room)
		}
	case netplay.Unseated:
		p.Event(netplay.Notice{Text: e.Why.Text})
	case station.SignedIn:
		p.Print("signed_in", fmt.Sprintf("Signed in as %s, with %d gold on this server.", e.Pilot, e.Gold), "name", e.Pilot, "gold", e.Gold)
	case netplay.PilotJoined:
		p.Print("pilot_joined", fmt.Sprintf("%s has seat %d.", e.Name, e.Seat+1), "pilot", e.Seat, "name", e.Name)
	case netplay.PilotLeft:
		p.Print("pilot_left", e.Name+" left.", "pilot", e.Seat, "name", e.Name)
	case netplay.Started:
		p.Print("started", fmt.Sprintf("Flying from tick %d, with seed %d and a crew of %d.", e.Tick, e.Seed, e.Pilots), "seed", e.Seed, "pilots", e.Pilots, "tick", e.Tick)
	case station.Checkpoint:
		p.Print("checkpoint", "", "tick", e.Tick, "checksum", Checksum(e.Checksum))
	case station.Desync:
		p.desync(e)
	case netplay.Resynced:
		p.Print("resynced", fmt.Sprintf("Back in sync at tick %d.", e.Tick), "tick", e.Tick)
	case netplay.Reconnected:
		p.Print("reconnected", fmt.Sprintf("Reconnected at tick %d.", e.Tick), "tick", e.Tick)
	case netplay.HostChanged:
		text := fmt.Sprintf("The run has a new host from tick %d.", e.Tick)
		if e.Merged {
			text = fmt.Sprintf("The run had split in two. This side's part is saved, and it goes on with the other from tick %d.", e.Tick)
		}
		p.Print("host_changed", text, "tick", e.Tick, "merged", e.Merged)
	case netplay.Chat:
		p.Print("chat", e.From+": "+e.Text, "from", e.From, "text", e.Text)
	case station.Ended:
		s := e.Stats
		p.Print("ended", "Run ended: "+e.Summary(), "reason", e.Reason, "tick", e.Tick, "checksum", Checksum(e.Checksum),
			"level_ups", e.LevelUps, "frames", s.Frames, "stalls", s.Stalls, "frozen", e.Frozen, "pause_waits", s.PauseWaits,
			"cushion_waits", s.CushionWaits, "rtt_ms", Millis(e.Ping), "input_delay_ms", Millis(s.InputDelay()))
	case netplay.Notice:
		p.Log.Warn(e.Text)
	}
}

func (p *Printer) listening(e station.Listening) {
	addresses := []string{}
	for _, own := range e.Addresses {
		addresses = append(addresses, own.Addr.String())
	}
	text := fmt.Sprintf("Hosting on port %d, but this machine has no network yet.", e.Port)
	if len(addresses) > 0 {
		text = "Hosting at " + addresses[0]
		for _, own := range e.Addresses[1:] {
			text += fmt.Sprintf(", or %s (%s)", own.Addr, own.Interface)
		}
	}
	if e.Page.Problem != "" {
		p.Log.Warn(e.Page.Problem)
	}
	p.Listening(text, addresses, e.Port, e.Page)
}

// Listening prints where a host or a server is, best first.
func (p *Printer) Listening(text string, addresses []string, port int, page station.Page) {
	first := ""
	if len(addresses) > 0 {
		first = addresses[0]
	}
	p.Print("listening", text, "address", first, "addresses", addresses, "port", port, "page", page.URL, "link", page.Link)
	if page.Link != "" && !p.JSON {
		p.Print("", "From a browser: "+page.Link)
	}
}

func (p *Printer) desync(e station.Desync) {
	text, fields := fmt.Sprintf("Out of sync at tick %d.", e.Tick), []any{"tick", e.Tick}
	if d := e.Difference; d.Field != "" {
		text += fmt.Sprintf(" %s is %s on the host and %s on the client.", d.Field, d.A, d.B)
		fields = append(fields, "field", d.Field, "host_value", d.A, "local_value", d.B)
	}
	if e.Report != "" {
		text += " The report is " + e.Report
		fields = append(fields, "report", e.Report)
	}
	p.Print("desync", text, fields...)
}

// Failure prints why a command failed. In JSON a refusal is an event of its own.
// People get the message on errOut.
func (p *Printer) Failure(errOut io.Writer, err error) {
	if rejection, ok := errors.AsType[*netplay.Rejection](err); ok {
		p.Print("rejected", "", "reason", rejection.Reason.String(), "message", rejection.Message)
	} else {
		p.Print("error", "", "message", err.Error())
	}
	_, _ = fmt.Fprintln(errOut, plaintext.Clean(err.Error()))
}

// seats lists a device's seats in the order of its pilots. A spectator's list is empty, not null.
func seats(places lobby.Places) []int {
	list := []int{}
	for _, seat := range places {
		if seat != session.NoSeat {
			list = append(list, int(seat))
		}
	}
	return list
}
