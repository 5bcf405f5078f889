//go:build ci

package app

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"darkcosmos/discovery"
)

// BenchmarkHomeFrame is one frame of the home screen with as many hosts as can be listed.
func BenchmarkHomeFrame(b *testing.B) {
	u := launched(b, b.TempDir())
	u.hosts.stop()
	for i := range 256 {
		u.hosts.rows = append(u.hosts.rows, hostRow{Host: discovery.Host{
			Room:  discovery.Room{ID: uint64(i + 1), MaxPilots: 4},
			Label: fmt.Sprint("Host ", i), Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, byte(i)}), 7777), Reachable: true,
		}})
	}
	b.ReportAllocs()
	for b.Loop() {
		u.frame(time.Now())
	}
}
