package relay

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/station"
	"darkcosmos/internal/station/beat"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

var minutes = flag.Int("relay.minutes", 1, "the length of BenchmarkMessages' run")

const hopSamples = 1000

// roundTrips times an exchange once a tick, since a busy loop would find everything awake.
func roundTrips(exchange func()) (median, p99 time.Duration) {
	var times []time.Duration
	for range hopSamples {
		time.Sleep(session.Interval)
		start := time.Now()
		exchange()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[hopSamples/2], times[hopSamples*99/100]
}

// BenchmarkHop compares a guest's round trip through the relay with one over a direct WebSocket.
// Half of the difference is what one hop adds.
func BenchmarkHop(b *testing.B) {
	ctx, msg := b.Context(), make([]byte, 32)
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			var data []byte
			if _, data, err = conn.Read(ctx); err == nil {
				err = conn.Write(ctx, websocket.MessageBinary, data)
			}
		}
	}))
	defer echo.Close()
	plain, _, err := websocket.Dial(ctx, echo.URL, nil) //nolint:bodyclose // the library owns it
	require.NoError(b, err)
	direct, _ := roundTrips(func() {
		require.NoError(b, plain.Write(ctx, websocket.MessageBinary, msg))
		_, _, err := plain.Read(ctx)
		require.NoError(b, err)
	})

	server, err := relay.ParseServer(machine{t: b}.relay("TICKS_PER_MESSAGE=1").url())
	require.NoError(b, err)
	code, woken := echoHost(b, server), beat.NewWaker()
	dialer := relay.NewClient(server, transport.NewIdentity(), woken.Wake)
	defer dialer.Close()
	conn := dialer.Dial(code, transport.Fingerprint{})
	require.NoError(b, conn.Await(ctx, woken))
	relayed, p99 := roundTrips(func() {
		conn.Send(session.Reliable, msg)
		dialer.Beat(0, 1)
		for answer, err := conn.Poll(); answer == nil; answer, err = conn.Poll() {
			require.NoError(b, err)
			<-woken
		}
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(direct.Seconds()*1000, "direct-rtt-ms")
	b.ReportMetric(relayed.Seconds()*1000, "relay-rtt-ms")
	b.ReportMetric((relayed-direct).Seconds()*500, "added-ms")
	b.ReportMetric((p99-direct).Seconds()*500, "added-p99-ms")
}

func echoHost(b *testing.B, server relay.Server) relay.Code {
	codes, woken := make(chan relay.Code, 1), beat.NewWaker()
	go func(ctx context.Context) {
		hub := relay.NewClient(server, transport.NewIdentity(), woken.Wake)
		hub.Host(relay.Room{}, relay.Claim{})
		defer hub.Close()
		var guest transport.Conn
		for told := false; ctx.Err() == nil; <-woken {
			if conn := hub.Accept(); conn != nil {
				guest = conn
			}
			if claim, _ := hub.Status(); claim.Code != "" && !told {
				codes <- claim.Code
				told = true
			}
			if guest != nil {
				if msg, _ := guest.Poll(); msg != nil {
					guest.Send(session.Reliable, msg)
				}
			}
			hub.Beat(0, 1)
		}
	}(b.Context())
	return <-codes
}

// pilot is an autopilot in this process.
type pilot struct {
	*station.Station
	codes chan string
	ended chan station.Ended
}

func newPilot(b *testing.B, relayURL string, open func(station.Options) (*station.Station, error)) pilot {
	flags := options.Flags{
		DataDir: b.TempDir(), Discovery: "none", Interfaces: []string{"lo"}, Relay: relayURL,
		Sets: []string{"pilot.invulnerable=true", "run.boss_second=1500"}, // so that nothing ends the run early
	}
	o, err := flags.Resolve()
	require.NoError(b, err)
	p := pilot{codes: make(chan string, 1), ended: make(chan station.Ended, 1)}
	o.Autopilot, o.OnEvent = true, func(event station.Event) {
		switch e := event.(type) {
		case station.RoomCode:
			p.codes <- e.Code
		case station.Ended:
			p.ended <- e
		case netplay.Reconnected, netplay.Notice:
			b.Errorf("%#v", e)
		}
	}
	p.Station, err = open(o)
	require.NoError(b, err)
	return p
}

func reportGuests(b *testing.B, guests ...station.Ended) {
	var sum session.Stats
	var ping time.Duration
	for _, e := range guests {
		sum.Frames, sum.Stalls = sum.Frames+e.Stats.Frames, sum.Stalls+e.Stats.Stalls
		sum.Inputs, sum.InputTime, ping = sum.Inputs+e.Stats.Inputs, sum.InputTime+e.Stats.InputTime, ping+e.Ping
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(sum.Frames), "frames")
	b.ReportMetric(float64(sum.Stalls), "stalls")
	b.ReportMetric(sum.InputDelay().Seconds()*1000, "input-delay-ms")
	b.ReportMetric(ping.Seconds()*1000/float64(len(guests)), "rtt-ms")
}

// flyMany opens rooms of two pilots, and then plays their runs side by side.
func flyMany(b *testing.B, relayURL string, rooms int, ticks uint32) {
	seed := uint64(1234)
	var hosts, guests []pilot
	for range rooms {
		host := newPilot(b, relayURL, func(o station.Options) (*station.Station, error) {
			return station.Host(o, station.HostOptions{Seed: &seed, Ticks: ticks})
		})
		guest := newPilot(b, relayURL, func(o station.Options) (*station.Station, error) {
			var j station.JoinOptions
			require.NoError(b, j.AimCode(&o, <-host.codes))
			return station.Join(o, j)
		})
		require.Eventually(b, func() bool {
			var v station.View
			guest.Read(&v)
			return v.Phase == netplay.InLobby
		}, lantest.Patience, time.Millisecond)
		hosts, guests = append(hosts, host), append(guests, guest)
	}
	for _, host := range hosts {
		require.NoError(b, host.Start())
		time.Sleep(session.Interval)
	}
	var results []station.Ended
	for i, guest := range guests {
		ended := <-guest.ended
		require.Equal(b, ticks, ended.Tick)
		require.Equal(b, (<-hosts[i].ended).Checksum, ended.Checksum)
		results = append(results, ended)
	}
	for _, p := range slices.Concat(guests, hosts) {
		p.Leave(false)
		<-p.Done()
	}
	reportGuests(b, results...)
}

// BenchmarkRooms plays 50 runs at once, from one address. Each must finish on one checksum with no reconnect.
func BenchmarkRooms(b *testing.B) {
	const seconds = 30
	relay := machine{t: b}.relay()
	flyMany(b, relay.url(), 50, seconds*session.TickRate)
	// Linux gives the time that workerd's one busy thread has run, in nanoseconds.
	var busy time.Duration
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", relay.Pid()))
	if _, err := fmt.Sscan(string(stat), &busy); err == nil {
		b.ReportMetric(busy.Seconds()/seconds, "relay-cores")
	}
}

// BenchmarkDelay has 74 ms each way between guest and host, half on either side of the relay.
// Eight rooms average out how the two clocks of each happen to lie.
func BenchmarkDelay(b *testing.B) {
	for _, ticks := range []string{"1", "2"} {
		b.Run("ticks-per-message="+ticks, func(b *testing.B) {
			address := machine{t: b}.relay("TICKS_PER_MESSAGE=" + ticks).address
			flyMany(b, newProxy(b, address, 37*time.Millisecond, 2500*time.Microsecond).url, 8, 30*session.TickRate)
		})
	}
}

// BenchmarkMessages counts all that the relay receives for a run in real time, with 74 ms each way.
func BenchmarkMessages(b *testing.B) {
	counter := newProxy(b, machine{t: b}.relay().address, 37*time.Millisecond, 2500*time.Microsecond)
	flyMany(b, counter.url, 1, uint32(*minutes*60*session.TickRate))
	b.ReportMetric(float64(counter.messages.Load()), "messages")
	b.ReportMetric(float64(counter.connections.Load()), "connections")
}
