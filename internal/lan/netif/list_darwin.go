package netif

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"syscall"

	"golang.org/x/net/route"
)

func listRestricted() ([]adapter, error) { return nil, errors.ErrUnsupported }

// readTraits goes by index. What cannot be read is left out.
func readTraits([]adapter) map[int]traits {
	all := map[int]traits{}
	table, _ := route.FetchRIB(syscall.AF_INET, syscall.NET_RT_FLAGS, syscall.RTF_GATEWAY)
	messages, _ := route.ParseRIB(route.RIBTypeRoute, table)
	for _, message := range messages {
		m, ok := message.(*route.RouteMessage)
		if !ok || m.Flags&syscall.RTF_HOST != 0 || len(m.Addrs) <= syscall.RTAX_NETMASK {
			continue
		}
		length := 0 // a default route's mask may be left out
		if mask, ok := m.Addrs[syscall.RTAX_NETMASK].(*route.Inet4Addr); ok {
			length = bits.OnesCount32(binary.BigEndian.Uint32(mask.IP[:]))
		}
		all[m.Index] = all[m.Index].addRoute(length, true)
	}
	return all
}
