package discovery

import (
	"encoding/hex"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

var den = Room{ID: 0x0102030405060708, Name: "Den", Pilots: 1, MaxPilots: 4, Phase: Running, Protocol: 2, Rules: 3,
	Channel: "dev", ContentHash: 0xaa, Password: true, Closed: true, Fingerprint: [32]byte{0xff}}

var longestName = strings.Repeat("🎮", plaintext.MaxName)

var golden = []struct {
	packet any
	bytes  []byte
	hex    string
}{
	{beacon{false, 7777, 5, den.ID, "Den"}, beacon{false, 7777, 5, den.ID, "Den"}.bytes(), "0d444301 611e 0500 0807060504030201 0344656e"},
	{beacon{true, 7777, 5, den.ID, ""}, beacon{true, 7777, 5, den.ID, ""}.bytes(), "0d444302 611e 0500 0807060504030201 00"},
	{search{}, search{}.bytes()[:4], "0d444303"},
	{query{9, 2, 13}, query{9, 2, 13}.bytes(), "0d444304 0900000000000000 02"},
	{reply{9, 7, 3, 2, []Room{den}}, reply{9, 7, 3, 2, []Room{den}}.bytes(maxPacket), "0d444305 0900000000000000 0700 03 02 01 40" +
		"0807060504030201 0200 0300 aa00000000000000 ff" + strings.Repeat("00", 31) + "01 04 01 05 03646576 0344656e"},
}

func TestGoldenPackets(t *testing.T) {
	for _, g := range golden {
		assert.Equal(t, strings.ReplaceAll(g.hex, " ", ""), hex.EncodeToString(g.bytes))
		assert.Equal(t, g.packet, parse(g.bytes))
		for n := range g.bytes {
			assert.Nil(t, parse(g.bytes[:n]), "%T cut to %d bytes", g.packet, n)
		}
	}
	assert.Equal(t, []any{7777, 7778, "_darkcosmos._udp"}, []any{DefaultPort, BeaconPort, app("").serviceType()})
}

func TestOnlyAnotherApplicationMarksItsPackets(t *testing.T) {
	for _, g := range golden {
		assert.Equal(t, g.bytes, app("").wrap(g.bytes))
		assert.Equal(t, g.bytes, app("Dark Cosmos").wrap(g.bytes))
		marked := app("Tag 2").wrap(g.bytes)
		assert.Equal(t, "0d4441"+"0474616732"+hex.EncodeToString(g.bytes), hex.EncodeToString(marked))
		assert.Equal(t, g.packet, parse(app("tag2").unwrap(marked)))
		assert.Nil(t, parse(app("").unwrap(marked)))
		assert.Nil(t, parse(app("Tag").unwrap(marked)))
		assert.Nil(t, parse(app("Tag").unwrap(g.bytes)))
	}
}

func TestAFirewallMessageNamesTheApplication(t *testing.T) {
	for app, want := range map[app]string{"": "Allow Dark Cosmos, or UDP port 7777,", "Tag": "Allow Tag, or UDP port 7777,"} {
		table := newTable(app, nil)
		table.links = testLinks
		assert.Contains(t, table.problem(netip.MustParseAddrPort("10.0.0.1:7777"), false), want)
	}
}

func TestALaterVersionsRoomIsStillRead(t *testing.T) {
	later := den
	later.Phase = 9
	b := header(kindReply).U64(1).U16(0).U8(1).U8(0).U8(1).Bytes(append(record(later), "more"...)).Raw([]byte("more"))
	assert.Equal(t, []Room{den}, parse(b).(reply).rooms)
}

func TestNamesAreCleaned(t *testing.T) {
	room := Room{Name: "a\x1b[2J\u202eb\n"}
	assert.Equal(t, "a[2Jb", parse(reply{total: 1, rooms: []Room{room}}.bytes(maxPacket)).(reply).rooms[0].Name)
}

func TestAnAnswerIsNeverLargerThanItsQuestion(t *testing.T) {
	largest := Room{Name: longestName, Channel: strings.Repeat("c", maxChannel)}
	o := offer{rooms: []Room{largest, den, largest, largest, largest}}
	for size := range maxPacket {
		require.LessOrEqual(t, len(o.answer(query{size: size})), size)
	}
	assert.Equal(t, largest, parse(o.answer(query{size: firstQuerySize})).(reply).rooms[0])
	assert.Len(t, beacon{name: longestName}.bytes(), len(search{}.bytes()))
}

func FuzzPacket(f *testing.F) {
	for _, g := range golden {
		f.Add(g.bytes)
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		switch p := parse(b).(type) {
		case query:
			require.LessOrEqual(t, len((&offer{rooms: []Room{den, den}}).answer(p)), len(b))
		case beacon:
			require.Equal(t, p, parse(p.bytes()))
		case reply:
			require.Equal(t, p, parse(p.bytes(maxPacket)))
			rooms, _, _ := new(sweep).add(p)
			require.LessOrEqual(t, len(rooms), maxRooms)
		}
	})
}

func service(t testing.TB, addresses ...string) []byte {
	const serviceName = "_darkcosmos._udp.local."
	lines := []string{"Den-1." + serviceName + " 120 SRV 0 0 7790 box.local.", "Den-1." + serviceName + ` 120 TXT "id=1f" "name=Zo%C3%AB%1B"`,
		"printer._ipp._tcp.local. 120 SRV 0 0 631 box.local."}
	for _, a := range addresses {
		lines = append(lines, "BOX.local. 120 "+a)
	}
	msg := dns.Msg{MsgHdr: dns.MsgHdr{Response: true}}
	for _, line := range lines {
		record, err := dns.NewRR(line)
		require.NoError(t, err)
		msg.Answer = append(msg.Answer, record)
	}
	b, err := msg.Pack()
	require.NoError(t, err)
	return b
}

var testLinks = []netif.Link{
	{Name: "eth0", Prefix: netip.MustParsePrefix("10.0.0.2/16")},
	{Name: "eth0", Prefix: netip.MustParsePrefix("fe80::2/64")},
}

func TestBonjourNeverPointsAtTheInternetOrThisMachine(t *testing.T) {
	records, _ := mdns.Parse(service(t, "A 203.0.113.9", "A 127.0.0.1", "A 224.0.0.1", "AAAA fe80::1", "A 10.9.0.1"))
	assert.Equal(t, []hint{
		{via: viaBonjour, addr: netip.MustParseAddrPort("10.9.0.1:7790"), id: 0x1f, name: "Zoë"},
		{via: viaBonjour, addr: netip.MustParseAddrPort("[fe80::1%eth0]:7790"), id: 0x1f, name: "Zoë"},
	}, bonjourHints("", records, netip.MustParseAddr("fe80::1%eth0"), testLinks))
}

func TestAServiceIsPutTogetherFromOneRecordAPacket(t *testing.T) {
	const instance = "den._darkcosmos._udp.local."
	var p pieces
	now, reflector := time.Now(), netip.MustParseAddr("10.0.0.1")
	hear := func(text string) []hint {
		record, err := dns.NewRR(text)
		require.NoError(t, err)
		return bonjourHints("", p.complete(now, "", []dns.RR{record}), reflector, testLinks)
	}
	hear("_darkcosmos._udp.local. 4500 PTR " + instance)
	hear("_darkcosmos._udp.local. 4500 PTR " + instance)
	assert.Equal(t, []question{{instance, []uint16{dns.TypeSRV, dns.TypeTXT}}}, p.questions())
	hear(instance + ` 4500 TXT "id=1f" "name=Den"`)
	assert.Zero(t, hear(instance + " 120 SRV 0 0 7790 Box.local.")[0].id, "the reflector is not shown as the host")
	assert.Equal(t, []question{{"Box.local.", []uint16{dns.TypeA, dns.TypeAAAA}}}, p.questions())
	assert.Equal(t, []hint{{via: viaBonjour, addr: netip.MustParseAddrPort("10.9.0.1:7790"), id: 0x1f, name: "Den"}},
		hear("box.local. 120 A 10.9.0.1"))

	for i := range 2 * maxHosts {
		hear(fmt.Sprintf("_darkcosmos._udp.local. 4500 PTR forged%d._darkcosmos._udp.local.", i))
	}
	assert.Len(t, p.services, maxHosts)
	assert.Len(t, p.questions(), maxFollowUps)
}

func FuzzBonjour(f *testing.F) {
	f.Add(service(f))
	f.Add(service(f, "A 10.0.0.1", "AAAA fd00::1"))
	f.Fuzz(func(t *testing.T, b []byte) {
		records, _ := mdns.Parse(b)
		records = new(pieces).complete(time.Now(), "", records)
		for _, h := range bonjourHints("", records, netip.MustParseAddr("10.0.0.1"), testLinks) {
			require.True(t, h.addr.Addr().IsPrivate(), "%s", h.addr)
			require.Equal(t, plaintext.Clean(h.name), h.name)
		}
	})
}

func TestInstanceNamesAreOneSafeLabel(t *testing.T) {
	for _, name := range []string{"Zoë’s Mac", "Mr. T v1.2", "客厅🎮", longestName, strings.Repeat("x", 64), ""} {
		room := Room{ID: 0xab, Name: name}
		assert.Regexp(t, `^([A-Za-z0-9][A-Za-z0-9-]{0,45})?00000000000000ab$`, instanceName(room))
		for _, text := range serviceText(room) {
			assert.LessOrEqual(t, len(text), 255)
		}
	}
}
