//go:build !linux && !js

package transport

import "net"

// newBatchConn returns nil, since only Linux writes several packets in one call.
func newBatchConn(*net.UDPConn) batchConn { return nil }
