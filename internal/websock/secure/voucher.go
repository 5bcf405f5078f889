package secure

import (
	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

// MaxVoucher bounds a Voucher, in bytes. A link outlasts 16 changes of host.
const MaxVoucher = 16 * signedSize

// Voucher lets a room's later host stand in for the earlier ones, whose links are still about. It is a key and
// a signature from each of them, oldest first, of the room and the fingerprint of the next.
type Voucher []byte

func voucherText(room uint64, next transport.Fingerprint) []byte {
	return wire.Buffer("darkcosmos successor ").U64(room).Raw(next[:])
}

// Vouch returns a pilot's voucher. own is the host's, or nil for a room's first.
func (d *Device) Vouch(own Voucher, room uint64, pilot transport.Fingerprint) Voucher {
	kept := own[max(0, len(own)+signedSize-MaxVoucher):]
	return Voucher(wire.Buffer(nil).Raw(kept).Raw(d.sign(voucherText(room, pilot))))
}

// Leads reports whether the pin is that of the room's host, or of an earlier one who has vouched for it.
func (v Voucher) Leads(pin Pin, room uint64, host transport.Fingerprint) bool {
	for ; !pin.Takes(host); v = v[:len(v)-signedSize] {
		if len(v) < signedSize {
			return false
		}
		var ok bool
		host, ok = signer(v[len(v)-signedSize:], voucherText(room, host))
		if !ok {
			return false
		}
	}
	return true
}
