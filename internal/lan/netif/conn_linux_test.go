package netif

import (
	"net"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

func TestADeadSocketIsReplacedWithoutSpinning(t *testing.T) {
	if !lantest.Isolated(t) {
		return
	}
	addr := &net.UDPAddr{IP: localhost.AsSlice(), Port: 7000}
	var opened atomic.Int32
	var refuse atomic.Bool
	conn, err := Open(nil, func() (*net.UDPConn, error) {
		opened.Add(1)
		if refuse.Load() {
			return nil, os.ErrPermission
		}
		return net.ListenUDP("udp", addr)
	})
	require.NoError(t, err)
	reads := make(chan error, 100)
	read := func() {
		_, _, err := conn.ReadFrom(make([]byte, 8))
		reads <- err
	}

	go read()
	refuse.Store(true)
	began := time.Now()
	killed, err := lantest.KillSockets()
	require.NoError(t, err)
	require.Equal(t, 1, killed)
	require.Eventually(t, func() bool { return opened.Load() > 2 }, lantest.Patience, time.Millisecond)
	assert.Less(t, int(opened.Load()), 4+int(time.Since(began)/(PollInterval/5)))
	_, err = conn.WriteTo([]byte{1}, addr)
	assert.NotErrorIs(t, err, net.ErrClosed, "that would end a connection")
	_ = conn.SetReadDeadline(time.Now())
	assert.ErrorIs(t, <-reads, os.ErrDeadlineExceeded)

	_ = conn.SetReadDeadline(time.Time{})
	go read()
	refuse.Store(false)
	require.Eventually(t, func() bool {
		_, _ = conn.WriteTo([]byte{1}, addr)
		return len(reads) > 0
	}, lantest.Patience, 10*time.Millisecond)
	assert.NoError(t, <-reads)
	require.NoError(t, conn.Close())
	read()
	assert.ErrorIs(t, <-reads, net.ErrClosed)
}
