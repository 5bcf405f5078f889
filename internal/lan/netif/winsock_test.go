package netif

import (
	"encoding/hex"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWindowsControlMessages(t *testing.T) {
	if word != 8 {
		t.Skip("the bytes below are those of 64-bit Windows")
	}
	const other = "1400000000000000" + "00000000" + "04000000" + "40000000" + "00000000" // IP_TTL
	for want, w := range map[string]way{
		"1800000000000000" + "00000000" + "13000000" + "0a4d0065" + "0c000000": {12, netip.MustParseAddr("10.77.0.101")},

		"2400000000000000" + "29000000" + "13000000" + "fd000000000000000000000000000051" + "03000000" + "00000000": {
			3, netip.MustParseAddr("fd00::51")},
	} {
		assert.Equal(t, want, hex.EncodeToString(w.marshalWinsock(w.local.Is4())))
		oob, _ := hex.DecodeString(other + want)
		assert.Equal(t, w, parseWinsockWay(oob))
		for n := range len(oob) - 4 {
			assert.Zero(t, parseWinsockWay(oob[:n]))
		}
	}
}
