package discovery

import (
	"encoding/hex"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
)

func TestAListingHoldsOnlyPrivateAddresses(t *testing.T) {
	private, public := netip.MustParseAddrPort("192.168.1.20:7777"), netip.MustParseAddrPort("203.0.113.9:7777")
	room := Room{ID: 7, Name: "Den", Pilots: 1, MaxPilots: 4}
	head := wire.Buffer(nil).Bytes(record(room))
	data, err := Listing{Room: room, Addrs: []netip.AddrPort{public, private, netip.MustParseAddrPort("[2001:db8::1]:7777")}}.MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, hex.EncodeToString(head)+"01"+"04c0a80114"+"611e", hex.EncodeToString(data))

	var read Listing
	require.NoError(t, read.UnmarshalBinary(head.U8(2).Bytes(public.Addr().AsSlice()).U16(7777).Bytes(private.Addr().AsSlice()).U16(7777)))
	assert.Equal(t, Listing{Room: room, Addrs: []netip.AddrPort{private}}, read)
	for length := range data {
		assert.Error(t, read.UnmarshalBinary(data[:length]))
	}
}

func FuzzListing(f *testing.F) {
	seed, _ := Listing{Room: Room{ID: 7, Name: "Den"}, Addrs: []netip.AddrPort{netip.MustParseAddrPort("[fd00::1]:7777")}}.MarshalBinary()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Listing
		if first.UnmarshalBinary(data) != nil {
			return
		}
		again, _ := first.MarshalBinary()
		require.NoError(t, second.UnmarshalBinary(again))
		assert.Equal(t, first.Addrs, second.Addrs)
		assert.Equal(t, keyOf(first.Room), keyOf(second.Room))
	})
}
