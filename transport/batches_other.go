//go:build !linux && !js

package transport

import (
	"net"
	"time"
)

// batched changes nothing, since only Linux writes several packets in one call.
func batched(udp *net.UDPConn, _ func() time.Duration) (socket udpSocket, busy func() bool, err error) {
	return plain(udp), never, nil
}
