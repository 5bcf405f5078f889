package transport

import (
	"errors"
	"net"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// unpolled is a UDP socket that Go's poller does not know. That would wake the process for every packet,
// also while nobody reads. The poller watches a bell instead, an epoll set that holds the socket only during a wait.
type unpolled struct {
	socket, bell *os.File
	local        net.Addr
}

// unpoll takes over udp, and closes it.
func unpoll(udp *net.UDPConn) (*unpolled, error) {
	raw, err := udp.SyscallConn()
	if err != nil {
		return nil, err
	}
	socket, bell := -1, -1
	err = control(raw, func(fd int) (err error) {
		socket, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	if err = errors.Join(err, udp.Close()); err == nil {
		bell, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	}
	if err == nil {
		// Package os hands the poller only a file that does not block.
		err = errors.Join(unix.SetNonblock(socket, false), unix.SetNonblock(bell, true))
	}
	u := &unpolled{socket: os.NewFile(uintptr(socket), "udp"), bell: os.NewFile(uintptr(bell), "epoll"), local: udp.LocalAddr()}
	if err != nil {
		_ = u.Close()
		return nil, err
	}
	return u, nil
}

func control(raw syscall.RawConn, use func(fd int) error) (err error) {
	if raw.Control(func(fd uintptr) { err = use(int(fd)) }) != nil {
		return net.ErrClosed
	}
	return err
}

// use lends the socket. A call on it must pass MSG_DONTWAIT.
func (u *unpolled) use(call func(fd int) error) error {
	raw, err := u.socket.SyscallConn()
	if err != nil {
		return err
	}
	return control(raw, call)
}

// receive repeats a read, whenever a packet has come, until it returns something else than EAGAIN.
func (u *unpolled) receive(read func(fd int) error) error {
	bell, err := u.bell.SyscallConn()
	if err != nil {
		return err
	}
	return u.use(func(fd int) (err error) {
		watching := false
		interrupted := bell.Read(func(set uintptr) bool {
			if watching {
				_ = unix.EpollCtl(int(set), unix.EPOLL_CTL_DEL, fd, nil)
			}
			if err = read(fd); !errors.Is(err, unix.EAGAIN) {
				return true
			}
			err = unix.EpollCtl(int(set), unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN})
			// A wait that met its deadline has left the socket there.
			watching = err == nil || errors.Is(err, unix.EEXIST)
			return !watching
		})
		if interrupted != nil {
			return interrupted
		}
		return err
	})
}

func (u *unpolled) setBuffer(option, size int) error {
	return u.use(func(fd int) error { return unix.SetsockoptInt(fd, unix.SOL_SOCKET, option, size) })
}

func (u *unpolled) SetReadBuffer(size int) error          { return u.setBuffer(unix.SO_RCVBUF, size) }
func (u *unpolled) SetWriteBuffer(size int) error         { return u.setBuffer(unix.SO_SNDBUF, size) }
func (u *unpolled) SyscallConn() (syscall.RawConn, error) { return u.socket.SyscallConn() }
func (u *unpolled) LocalAddr() net.Addr                   { return u.local }
func (u *unpolled) Close() error                          { return errors.Join(u.bell.Close(), u.socket.Close()) }
func (u *unpolled) SetDeadline(t time.Time) error         { return u.SetReadDeadline(t) }
func (u *unpolled) SetReadDeadline(t time.Time) error     { return u.bell.SetReadDeadline(t) }

// SetWriteDeadline has nothing to do, since no write waits.
func (*unpolled) SetWriteDeadline(time.Time) error { return nil }

// ReadFrom and ReadMsgUDP are asked for by the library, which then reads only in batches.
func (*unpolled) ReadFrom([]byte) (int, net.Addr, error) { return 0, nil, errors.ErrUnsupported }

func (*unpolled) ReadMsgUDP(_, _ []byte) (n, oobn, flags int, from *net.UDPAddr, err error) {
	return 0, 0, 0, nil, errors.ErrUnsupported
}
