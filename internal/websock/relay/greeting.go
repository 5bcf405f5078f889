package relay

import (
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/secure"
)

// Room is what a host says of its room along with its proof.
type Room struct {
	ID   uint64
	Name string
}

// greeting is the room id u64, its name, and the host's voucher.
type greeting struct {
	Room
	voucher secure.Voucher
}

func (g greeting) bytes() []byte { return wire.Buffer(nil).U64(g.ID).Text(g.Name).Bytes(g.voucher) }

// readGreeting ignores what a later version has added.
func readGreeting(data []byte) (greeting, error) {
	r := wire.NewReader(data)
	room := Room{ID: r.U64(), Name: plaintext.Clip(r.Text(plaintext.MaxNameBytes), plaintext.MaxName)}
	return greeting{room, r.Bytes(secure.MaxVoucher)}, r.Err()
}
