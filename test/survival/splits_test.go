//go:build linux

package survival

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// endless is a number of ticks that no test waits for.
const endless = 60000

// flyBehindFirewalls is fly with the rule that the manual advises, on every device.
func flyBehindFirewalls(t testing.TB, pilots int, flags ...string) *room {
	r := &room{LAN: lantest.New(t, pilots+1), t: t}
	for node := 1; node <= pilots; node++ {
		r.Node(node).Drop("iif != lo meta l4proto udp ct state != established udp dport != 7777-7778")
	}
	return r.fly(pilots, endless, flags...)
}

// flyAsOne checks that the next state of each guest is one that the host has too.
func flyAsOne(t testing.TB, host *lantest.Process, guests ...*lantest.Process) {
	t.Helper()
	for _, guest := range guests {
		mark := guest.Await("checkpoint")
		assert.Eventually(t, func() bool {
			return len(host.Events("checkpoint", "tick="+mark.Text("tick"), "checksum="+mark.Text("checksum"))) > 0
		}, lantest.Patience, 20*time.Millisecond, "the host never had this state")
		assert.Empty(t, guest.Events("desync"))
	}
}

func TestHostQuitsWhileItsSuccessorStalls(t *testing.T) {
	r := fly(t, 3, 480)
	r.procs[1].Signal(syscall.SIGSTOP)
	r.procs[0].Signal(syscall.SIGTERM)
	time.Sleep(time.Second)
	r.procs[1].Signal(syscall.SIGCONT)
	agree(t, r.procs[1:]...)
	assert.Len(t, append(r.procs[1].Events("listening"), r.procs[2].Events("listening")...), 1)
}

func TestHostQuitsBehindFirewalls(t *testing.T) {
	t.Parallel()
	r := flyBehindFirewalls(t, 3)
	require.Zero(t, r.procs[0].Stop())
	assert.Equal(t, "7777", r.procs[1].Await("listening").Text("port"))
	r.procs[2].Await("host_changed")
	newcomer := r.cli(4, "join", r.Node(2).IP)
	flyAsOne(t, r.procs[1], r.procs[2], newcomer)
	assert.Empty(t, r.procs[2].Events("listening"))
}

// split is a run under two hosts. The first device of each side is its host.
type split struct {
	heal        func()
	stay, yield []*lantest.Process
}

var splits = map[string]func(testing.TB) split{
	"two and two": func(t testing.TB) split {
		r := flyBehindFirewalls(t, 4, "--on-host-loss", "take-over")
		r.Drop("ip saddr { 10.77.0.1, 10.77.0.2 } ip daddr != { 10.77.0.1, 10.77.0.2 }")
		r.Drop("ip saddr { 10.77.0.3, 10.77.0.4 } ip daddr != { 10.77.0.3, 10.77.0.4 }")
		r.Drop("ether type ip6")
		r.procs[2].Await("host_changed")
		r.procs[3].Await("host_changed")
		time.Sleep(2 * time.Second)
		return split{heal: func() { r.Switch.Sh("nft flush ruleset") }, stay: r.procs[2:], yield: r.procs[:2]}
	},
	"a sleeping host": func(t testing.TB) split {
		r := flyBehindFirewalls(t, 3, "--on-host-loss", "take-over")
		r.procs[0].Signal(syscall.SIGSTOP)
		r.Node(1).Sh("ip link set eth0 down")
		r.procs[1].Await("host_changed")
		r.procs[2].Await("host_changed")
		time.Sleep(2 * time.Second)
		return split{stay: r.procs[1:], yield: r.procs[:1], heal: func() {
			r.Node(1).Sh("ip link set eth0 up")
			r.procs[0].Signal(syscall.SIGCONT)
		}}
	},
}

// merge heals the split, and returns how long it took until the last device had the other side's state.
func (s split) merge(t testing.TB) (took time.Duration) {
	began := time.Now()
	s.heal()
	for _, p := range s.yield {
		took = max(took, p.Await("host_changed", "merged=true").At.Sub(began))
	}
	flyAsOne(t, s.stay[0], append(s.yield, s.stay[1:]...)...)
	for _, p := range s.stay {
		assert.Empty(t, p.Events("host_changed", "merged=true"))
	}
	assert.Empty(t, s.stay[0].Events("pilot_left"), "each has its own ship")
	return took
}

func TestSplitsHealBehindFirewalls(t *testing.T) {
	t.Parallel()
	for name, begin := range splits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			begin(t).merge(t)
		})
	}
}

func BenchmarkMerge(b *testing.B) {
	for name, begin := range splits {
		b.Run(name, func(b *testing.B) {
			b.ReportMetric(begin(b).merge(b).Seconds(), "s-to-merge")
			b.ReportMetric(0, "ns/op")
		})
	}
}
