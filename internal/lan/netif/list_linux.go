package netif

import (
	"bytes"
	"encoding/binary"
	"iter"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxDump cuts a router's table short. The default routes come first.
const maxDump = 1 << 20

// dump asks the kernel for a table. Unlike Go's own, it does not bind its socket, which Android forbids.
func dump(table uint16, family uint8) ([]syscall.NetlinkMessage, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	request := make([]byte, unix.NLMSG_HDRLEN+4)
	binary.NativeEndian.PutUint32(request, uint32(len(request)))
	binary.NativeEndian.PutUint16(request[4:], table)
	binary.NativeEndian.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_DUMP)
	request[unix.NLMSG_HDRLEN] = family
	if err := unix.Sendto(fd, request, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return nil, err
	}
	var all []syscall.NetlinkMessage
	buf := make([]byte, 8192)
	for size := 0; size < maxDump; {
		n, err := unix.Read(fd, buf)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(bytes.Clone(buf[:n]))
		if err != nil {
			return nil, err
		}
		for _, m := range messages {
			switch m.Header.Type {
			case unix.NLMSG_DONE:
				return all, nil
			case unix.NLMSG_ERROR:
				return nil, unix.Errno(-int32(binary.NativeEndian.Uint32(m.Data)))
			}
			all = append(all, m)
		}
		size += n
	}
	return all, nil
}

// attributes reads a run of netlink attributes.
func attributes(b []byte) iter.Seq2[uint16, []byte] {
	return func(yield func(uint16, []byte) bool) {
		for len(b) >= unix.SizeofRtAttr {
			size, kind := int(binary.NativeEndian.Uint16(b)), binary.NativeEndian.Uint16(b[2:])&^unix.NLA_F_NESTED
			if size < unix.SizeofRtAttr || size > len(b) || !yield(kind, b[unix.SizeofRtAttr:size]) {
				return
			}
			b = b[min((size+3)&^3, len(b)):]
		}
	}
}

func attribute(b []byte, want uint16) []byte {
	for kind, value := range attributes(b) {
		if kind == want {
			return value
		}
	}
	return nil
}

// index reads an interface's index, or 0 from a missing attribute.
func index(b []byte) int {
	if len(b) < 4 {
		return 0
	}
	return int(binary.NativeEndian.Uint32(b))
}

// listRestricted finds the interfaces that have an address, by the calls that Android 13 still allows an app.
func listRestricted() ([]adapter, error) {
	messages, err := dump(unix.RTM_GETADDR, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	var all []adapter
	for _, m := range messages {
		bits, at, rest := int(m.Data[1]), index(m.Data[4:]), m.Data[unix.SizeofIfAddrmsg:]
		// On a point-to-point link IFA_ADDRESS is the other end's.
		addr, ok := netip.AddrFromSlice(attribute(rest, unix.IFA_LOCAL))
		if !ok {
			addr, _ = netip.AddrFromSlice(attribute(rest, unix.IFA_ADDRESS))
		}
		i := slices.IndexFunc(all, func(a adapter) bool { return a.Index == at })
		if i < 0 {
			ifc, err := describe(fd, at)
			if err != nil {
				continue // it has just gone
			}
			i, all = len(all), append(all, adapter{Interface: ifc, restricted: true})
		}
		all[i].prefixes = append(all[i].prefixes, netip.PrefixFrom(addr, bits))
	}
	slices.SortFunc(all, func(a, b adapter) int { return a.Index - b.Index })
	return all, nil
}

var interfaceFlags = map[uint16]net.Flags{
	unix.IFF_UP: net.FlagUp, unix.IFF_RUNNING: net.FlagRunning, unix.IFF_BROADCAST: net.FlagBroadcast,
	unix.IFF_LOOPBACK: net.FlagLoopback, unix.IFF_POINTOPOINT: net.FlagPointToPoint, unix.IFF_MULTICAST: net.FlagMulticast,
}

func describe(fd, index int) (net.Interface, error) {
	ifc := net.Interface{Index: index}
	var request unix.Ifreq
	request.SetUint32(uint32(index))
	if err := unix.IoctlIfreq(fd, unix.SIOCGIFNAME, &request); err != nil {
		return ifc, err
	}
	ifc.Name = request.Name()
	if err := unix.IoctlIfreq(fd, unix.SIOCGIFMTU, &request); err != nil {
		return ifc, err
	}
	ifc.MTU = int(request.Uint32())
	err := unix.IoctlIfreq(fd, unix.SIOCGIFFLAGS, &request)
	for bit, flag := range interfaceFlags {
		if request.Uint16()&bit != 0 {
			ifc.Flags |= flag
		}
	}
	return ifc, err
}

// readTraits goes by index. What cannot be read is left out.
func readTraits([]adapter) map[int]traits {
	all := map[int]traits{}
	if runtime.GOOS != "android" { // it refuses, and logs every try
		readDrivers(all)
	}
	routes, _ := dump(unix.RTM_GETROUTE, unix.AF_INET)
	for _, m := range routes {
		bits, rest := int(m.Data[1]), m.Data[unix.SizeofRtMsg:]
		if at := index(attribute(rest, unix.RTA_OIF)); at != 0 {
			all[at] = all[at].addRoute(bits, attribute(rest, unix.RTA_GATEWAY) != nil)
		}
	}
	return all
}

func readDrivers(all map[int]traits) {
	links, _ := dump(unix.RTM_GETLINK, unix.AF_UNSPEC)
	var wired []int // the bridges with a way out of this machine
	for _, m := range links {
		hardware, rest := binary.NativeEndian.Uint16(m.Data[2:]), m.Data[unix.SizeofIfInfomsg:]
		driver := unix.ByteSliceToString(attribute(attribute(rest, unix.IFLA_LINKINFO), unix.IFLA_INFO_KIND))
		modem := hardware == unix.ARPHRD_RAWIP
		all[index(m.Data[4:])] = traits{
			modem: modem, inner: driver == "bridge" || driver == "dummy",
			tunnel: driver == "tun" || driver != "" && hardware != unix.ARPHRD_ETHER && !modem,
		}
		if !slices.Contains([]string{"veth", "tun", "dummy", "vxlan"}, driver) {
			wired = append(wired, index(attribute(rest, unix.IFLA_MASTER)))
		}
	}
	for _, bridge := range wired {
		all[bridge] = traits{}
	}
}
