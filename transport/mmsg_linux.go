package transport

import (
	"net"
	"os"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// mmsg calls recvmmsg and sendmmsg without telling the scheduler, which is safe since neither blocks. Package
// ipv4 tells it, and it then wakes its monitor for each batch and moves to another thread during a long one.
type mmsg struct {
	*unpolled
	// One goroutine at a time reads, and one writes.
	in, out mmsgBuffers
	// zones and scopes pair the names and indexes of the interfaces on which a link-local packet has come.
	zones, scopes sync.Map
}

type mmsgBuffers struct {
	headers [maxHeld]struct {
		unix.Msghdr
		length uint32
	}
	vectors [maxHeld]unix.Iovec
	// An IPv4 address fits too.
	names [maxHeld]unix.RawSockaddrInet6
}

// call returns the number of messages moved. They have one buffer each.
func (b *mmsgBuffers) call(with func(func(fd int) error) error, trap uintptr, messages []ipv4.Message) (int, error) {
	messages = messages[:min(len(messages), maxHeld)]
	for i := range messages {
		m, header, vector := &messages[i], &b.headers[i], &b.vectors[i]
		vector.Base = unsafe.SliceData(m.Buffers[0])
		vector.SetLen(len(m.Buffers[0]))
		header.Name, header.Namelen = (*byte)(unsafe.Pointer(&b.names[i])), unix.SizeofSockaddrInet6
		header.Iov, header.Iovlen, header.Control = vector, 1, unsafe.SliceData(m.OOB)
		header.SetControllen(len(m.OOB))
	}
	var n uintptr
	err := with(func(fd int) error {
		var errno unix.Errno
		n, _, errno = unix.RawSyscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&b.headers)), uintptr(len(messages)), unix.MSG_DONTWAIT, 0, 0)
		if errno != 0 {
			return os.NewSyscallError("mmsg", errno)
		}
		return nil
	})
	if err != nil {
		return 0, &net.OpError{Op: "batch", Net: "udp", Err: err}
	}
	return int(n), nil
}

// portOf is big-endian, and in the same place in both families.
func portOf(name *unix.RawSockaddrInet6) *[2]byte { return (*[2]byte)(unsafe.Pointer(&name.Port)) }

func asIPv4(name *unix.RawSockaddrInet6) *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(name))
}

func (c *mmsg) readMany(messages []ipv4.Message) (int, error) {
	n, err := c.in.call(c.receive, unix.SYS_RECVMMSG, messages)
	for i := range n {
		m, header, name := &messages[i], &c.in.headers[i], &c.in.names[i]
		m.N, m.NN, m.Flags = int(header.length), int(header.Controllen), int(header.Flags)
		from := &net.UDPAddr{Port: int(portOf(name)[0])<<8 | int(portOf(name)[1])}
		if name.Family == unix.AF_INET {
			from.IP = append(from.IP, asIPv4(name).Addr[:]...)
		} else {
			from.IP, from.Zone = append(from.IP, name.Addr[:]...), c.zone(name.Scope_id)
		}
		m.Addr = from
	}
	return n, err
}

func (c *mmsg) zone(index uint32) string {
	if index == 0 {
		return ""
	}
	if name, known := c.zones.Load(index); known {
		return name.(string)
	}
	name := strconv.Itoa(int(index))
	if link, err := net.InterfaceByIndex(int(index)); err == nil {
		name = link.Name
	}
	c.zones.Store(index, name)
	c.scopes.Store(name, index)
	return name
}

// writeMany fails with EAGAIN where the socket's buffer is full.
func (c *mmsg) writeMany(messages []ipv4.Message) (int, error) {
	for i := range min(len(messages), maxHeld) {
		to, name := messages[i].Addr.(*net.UDPAddr), &c.out.names[i]
		*name = unix.RawSockaddrInet6{Family: unix.AF_INET6}
		if ip := to.IP.To4(); ip != nil {
			name.Family, asIPv4(name).Addr = unix.AF_INET, [4]byte(ip)
		} else {
			copy(name.Addr[:], to.IP)
			if index, known := c.scopes.Load(to.Zone); known {
				name.Scope_id = index.(uint32)
			}
		}
		*portOf(name) = [2]byte{byte(to.Port >> 8), byte(to.Port)}
	}
	return c.out.call(c.use, unix.SYS_SENDMMSG, messages)
}
