package netif

// Windows' control messages, which x/net does not read or write. They are plain bytes, so any system can test them.
//
//	WSACMSGHDR    length (a word), level i32, type i32; each message is padded to a whole word
//	in_pktinfo    address [4], interface u32
//	in6_pktinfo   address [16], interface u32

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
)

const (
	word          = bits.UintSize / 8
	winsockHeader = word + 8

	winsockIPv4, winsockIPv6, winsockPacketInfo = 0, 41, 19
)

func wholeWords(n int) int { return (n + word - 1) / word * word }

func parseWinsockWay(oob []byte) way {
	le := binary.LittleEndian
	for len(oob) >= winsockHeader {
		size, level, kind := int(le.Uint32(oob)), le.Uint32(oob[word:]), le.Uint32(oob[word+4:])
		if size < winsockHeader || size > len(oob) {
			break
		}
		body := oob[winsockHeader:size]
		if kind == winsockPacketInfo && (level == winsockIPv4 && len(body) == 8 || level == winsockIPv6 && len(body) == 20) {
			local, _ := netip.AddrFromSlice(body[:len(body)-4])
			return way{int(le.Uint32(body[len(body)-4:])), local.Unmap()}
		}
		oob = oob[min(wholeWords(size), len(oob)):]
	}
	return way{}
}

func (w way) marshalWinsock(is4 bool) []byte {
	level, address := uint32(winsockIPv6), 16
	if is4 {
		level, address = winsockIPv4, 4
	}
	le, size := binary.LittleEndian, winsockHeader+address+4
	oob := make([]byte, wholeWords(size))
	le.PutUint32(oob, uint32(size))
	le.PutUint32(oob[word:], level)
	le.PutUint32(oob[word+4:], winsockPacketInfo)
	copy(oob[winsockHeader:][:address], w.local.AsSlice())
	le.PutUint32(oob[winsockHeader+address:], uint32(w.index))
	return oob
}
