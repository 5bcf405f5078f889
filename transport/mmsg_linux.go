package transport

import (
	"net"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// mmsg calls recvmmsg and sendmmsg without telling the scheduler, which is safe since neither blocks. Package
// ipv4 tells it, and it then wakes its monitor for each batch and moves to another thread during a long one.
type mmsg struct {
	raw syscall.RawConn
	// One goroutine at a time reads, and one writes.
	in, out mmsgBuffers
	zones   map[uint32]string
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

func newBatchConn(udp *net.UDPConn) batchConn {
	raw, err := udp.SyscallConn()
	if err != nil {
		return nil
	}
	return &mmsg{raw: raw, zones: map[uint32]string{}}
}

// call returns the number of messages moved. They have one buffer each.
func (b *mmsgBuffers) call(when func(func(fd uintptr) bool) error, trap uintptr, messages []ipv4.Message) (int, error) {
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
	var errno syscall.Errno
	err := when(func(fd uintptr) bool {
		n, _, errno = unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&b.headers)), uintptr(len(messages)), unix.MSG_DONTWAIT, 0, 0)
		return errno != unix.EAGAIN
	})
	switch {
	case err != nil:
		return 0, err
	case errno != 0:
		return 0, &net.OpError{Op: "batch", Net: "udp", Err: os.NewSyscallError("mmsg", errno)}
	}
	return int(n), nil
}

// portOf is big-endian, and in the same place in both families.
func portOf(name *unix.RawSockaddrInet6) *[2]byte { return (*[2]byte)(unsafe.Pointer(&name.Port)) }

func asIPv4(name *unix.RawSockaddrInet6) *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(name))
}

func (c *mmsg) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	n, err := c.in.call(c.raw.Read, unix.SYS_RECVMMSG, messages)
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
	if _, known := c.zones[index]; !known && index != 0 {
		c.zones[index] = strconv.Itoa(int(index))
		if link, err := net.InterfaceByIndex(int(index)); err == nil {
			c.zones[index] = link.Name
		}
	}
	return c.zones[index]
}

// WriteBatch takes no address with a zone.
func (c *mmsg) WriteBatch(messages []ipv4.Message, _ int) (int, error) {
	for i := range min(len(messages), maxHeld) {
		to, name := messages[i].Addr.(*net.UDPAddr), &c.out.names[i]
		*name = unix.RawSockaddrInet6{Family: unix.AF_INET6}
		if ip := to.IP.To4(); ip != nil {
			name.Family, asIPv4(name).Addr = unix.AF_INET, [4]byte(ip)
		} else {
			copy(name.Addr[:], to.IP)
		}
		*portOf(name) = [2]byte{byte(to.Port >> 8), byte(to.Port)}
	}
	return c.out.call(c.raw.Write, unix.SYS_SENDMMSG, messages)
}
