//go:build !js

package station

import (
	"fmt"
	"net"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/transport"
)

// sparePorts are tried after the default, since a near one is easier to type than a random one.
const sparePorts = 16

// ListenGame opens a host's socket. Port 0 is the default, or another if that is taken.
func ListenGame(interfaces []string, port int) (net.PacketConn, error) {
	if port != 0 {
		socket, err := netif.Listen(interfaces, port)
		if netif.IsPortTaken(err) {
			return nil, fmt.Errorf("UDP port %d is taken by another program. Close that program, or choose another port.", port)
		}
		return socket, err
	}
	for port := discovery.DefaultPort; port < discovery.DefaultPort+sparePorts; port++ {
		if port == discovery.BeaconPort {
			continue
		}
		if socket, err := netif.Listen(interfaces, port); !netif.IsPortTaken(err) {
			return socket, err
		}
	}
	return netif.Listen(interfaces, 0)
}

func (s *sockets) openAsHost(port int) error {
	socket, err := ListenGame(s.options.Discovery.Interfaces, port)
	if err == nil {
		s.QUIC, err = transport.NewQUIC(socket, s.identity, s.wake)
	}
	return err
}

func (s *sockets) openAsGuest() error {
	s.successor = true
	socket, err := netif.Listen(s.options.Discovery.Interfaces, 0)
	if err == nil {
		s.QUIC, err = transport.NewQUIC(socket, s.identity, s.wake)
	}
	return err
}
