package lobby

import (
	"encoding/hex"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/session"
)

type goldenMessage struct {
	name   string
	toHost bool
	msg    []byte
	want   string
}

func zeros(n int) string { return strings.Repeat("00", n) }

// releasedRoster is one of protocol 1, as saved runs hold it.
var releasedRoster = "0700000000000000 0152 0148 00 01 01 02 03000000 04 02 03  00  01 014e 0106 01 00 00 00 01" + zeros(31) + "09" + zeros(31) + "0158 0500000000000000  00 00  0105 01 06" + zeros(31)

func TestReleasedRosterStillOpens(t *testing.T) {
	data, err := hex.DecodeString(strings.ReplaceAll(releasedRoster, " ", ""))
	require.NoError(t, err)
	roster, err := ParseRoster(data)
	require.NoError(t, err)
	assert.Equal(t, "N", roster.Seats[1].Name)
	first, second := ResumeHost(newDen().config, roster, 1).Roster(), ResumeHost(HostConfig{}, roster, 1).Roster()
	assert.NotZero(t, first.secret)
	assert.Equal(t, first.secret, second.secret, "two devices that resume it know each other")
}

func goldenMessages() []goldenMessage {
	small := Build{Protocol: 2, Rules: 2, App: "A", Platform: "P", Channel: "C", Content: 3, Arenas: 4, Probe: 5}
	hello := Hello{Build: small, Room: 7, CanHost: true, Device: Fingerprint{9}, Token: "T", Open: "O", OpenKey: []byte{7}, Pilot: session.Pilot{Name: "N", Setup: []byte{6}},
		proof: []byte{8}, claims: []claim{{key: TicketKey{1}, signature: [64]byte{2}}}, HasRelay: true, Claim: "M", Crew: []byte{3}, Bid: 2, inUse: []TicketKey{{4}}}
	roster := Roster{ID: 7, Name: "R", HostApp: "H", Closed: true, Mode: 1, Arena: 2, Flags: 3, Spectators: 4, Needed: 2, Countdown: 3, passwordKey: []byte{5}, banned: []Fingerprint{{6}}}
	roster.Seats[1] = Member{Pilot: hello.Pilot, Taken: true, Ready: true, Key: TicketKey{1}, Device: Fingerprint{9}, Address: "X", Account: 5, HasRelay: true,
		Place: 2, Resting: true}
	roster.Watchers, roster.hosts = []Watcher{{3, "W"}}, []Fingerprint{{10}}
	hello.Locals[1] = Local{Pilot: hello.Pilot, Here: true, Resting: true}
	roster.secret, roster.Resuming, roster.Relay = [16]byte{8}, true, Relay{"A", "S"}
	rosterHex := releasedRoster + "08" + zeros(15) + "01 0141 0153  00 01 02 01  01 03 0157  01 0a" + zeros(31) +
		"0149 014c 01 0b" + zeros(31)
	roster.Invitation, roster.Owned, roster.Owner = Invitation{"I", "L"}, true, TicketKey{11}

	host, client := newDen(), &Client{}
	host.config.Content, host.config.Random = []byte{1, 2}, strings.NewReader(strings.Repeat("\x00", 48))
	host.challenge(&guest{})
	host.sendContent(&guest{})
	client.SetReady(2, true)
	client.Leave()
	client.ended = false
	client.Receive(0, (&Refusal{Reason: WrongContent}).Reject())
	client.Order([]byte{4})
	client.Arrange(hello.Locals)
	host.tellUnseated(&guest{}, []Unseated{{3, &Refusal{Full, "no"}}})
	client.Direct(Directive{Kind: KickSeat, Value: 2, Data: []byte{5}, Command: session.Command{Pilot: 1, Kind: 16, Args: []byte{6}}})
	host.Decline(0, "no")
	beat := pulse{echo: 5, echoAt: time.Millisecond}

	return []goldenMessage{
		{"hello", true, hello.message(), "01 444b434d 0200  0700000000000000 00 01 00 09" + zeros(31) + "0108 0154 014f 0107 01 01" + zeros(31) + "02" + zeros(63) +
			"0200 0141 0150 0143 0300000000000000 0400000000000000 0500000000000000 014e 0106 01 014d 00 0103 02 01 04" + zeros(31) +
			"00 01 014e 0106 01 00 00  00"},
		{"reject", false, (&Refusal{Full, "no"}).Reject(), "02 08 026e6f"},
		{"challenge", false, host.messages[0].Data, "03 0700000000000000" + zeros(16)},
		{"welcome", false, welcomeMessage(1, Ticket{3}, &roster), "04 01 03" + zeros(31) + rosterHex},
		{"roster", false, roster.Append([]byte{typeRoster}), "05" + rosterHex},
		{"start", false, startMessage(session.Run{ID: 1}, true), "06 01 01" + zeros(28)},
		{"heartbeat", false, beat.beat(2*time.Millisecond, []Health{1: {time.Millisecond, 2 * time.Millisecond, time.Second, 90 * time.Second}, 3: {}}),
			"07 d1070000 ed030000 00000000 0102e8075a 00000000 00000000"},
		{"wish", true, client.messages[0].Data, "08 02 01"},
		{"chat", false, Line{Seat: 1, From: "N", Text: "hi", Earlier: true}.message(), "09 01 01 014e 026869"},
		{"bye", false, client.messages[1].Data, "0a 20 00"},
		{"fetch", true, client.messages[2].Data, "0b"},
		{"content", false, host.messages[1].Data, "0c 02 020102"},
		{"account", false, (&Account{ID: 5, Pilot: hello.Pilot, Token: "T", Progress: []byte{1}, Note: "X"}).Message(), "0d 0500000000000000 014e 0106 0154 0101 0158"},
		{"order", true, client.messages[3].Data, "0e 0104"},
		{"ships", false, shipsMessage(askedShip, Ship{2, "N"}), "0f 01 01 02 014e"},
		{"locals", true, client.messages[4].Data, "18 00 01 014e 0106 01 00 00"},
		{"unseated", false, host.messages[2].Data, "19 03 08 026e6f"},
		{"directive", true, client.messages[5].Data, "1a 06 02000000 0105 01 10 0106"},
		{"declined", false, host.messages[3].Data, "1b 026e6f"},
	}
}

func TestGoldenMessages(t *testing.T) {
	for _, g := range goldenMessages() {
		assert.Equal(t, strings.ReplaceAll(g.want, " ", ""), hex.EncodeToString(g.msg), g.name)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, g := range goldenMessages() {
		for size := range len(g.msg) + 1 {
			var why *Refusal
			switch d := newDen(); {
			case g.name == "fetch":
				continue
			case g.name == "hello":
				_, why = ParseHello(g.msg[:size])
			case g.toHost:
				d.enter("a", Credentials{})
				if d.Receive(0, 1, g.msg[:size]); len(d.guests) == 0 {
					why = only[Released](d.Host.events)[0].Why
				}
			default:
				c := &Client{key: []byte{1}, fetching: true, admitted: g.msg[0] > typeWelcome && g.msg[0] != typeContent && g.msg[0] != typeShips}
				if c.Receive(0, g.msg[:size]); c.ended && only[Ended](c.events)[0].Why.Reason == Dropped {
					why = only[Ended](c.events)[0].Why
				}
			}
			require.Equal(t, size < len(g.msg), why != nil, "%s cut to %d of %d bytes: %v", g.name, size, len(g.msg), why)
		}
	}
}

func TestSharedConstants(t *testing.T) {
	assert.Equal(t, []Reason{1, 2, 6, 8, 10, 12, 17, 32, 33, 35, 37}, []Reason{BadHello, WrongProtocol, WrongContent, Full, WrongPassword, BadToken, HostSoon, Left, Kicked, HandedOver, Replaced})
	assert.Equal(t, []time.Duration{5 * time.Second, 5 * time.Second, 2 * time.Minute}, []time.Duration{HelloTimeout, SilenceTimeout, SeatHold})
	// Both values were computed with OpenSSL.
	assert.Equal(t, "70bb6f6c243f9e200af0144ad0a9086ee1202aa5260234b2875df5e43fc3a7d5", hex.EncodeToString(PasswordKey("open", 7)))
	key := Ticket{}.Key()
	assert.Equal(t, "3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29", hex.EncodeToString(key[:]))
}

// The driver's own client would not send it.
func TestADirectiveFromAnyoneButTheLeaderIsDeclined(t *testing.T) {
	for _, owned := range []bool{false, true} {
		d := newDen()
		d.roster.Owned = owned
		d.enter("a", Credentials{})
		d.enter("b", Credentials{})
		for peer := range session.Peer(2) {
			var c Client
			c.Direct(Directive{Kind: StopRun})
			d.Receive(0, 1+peer, c.messages[0].Data)
			_, events := d.Output()
			assert.Equal(t, owned && peer == 0, len(only[Directed](events)) == 1)
		}
	}
}
