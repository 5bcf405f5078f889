package profile

import (
	"cmp"
	"maps"
	"slices"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/game"
)

// maxID and maxItems bound what a server or a client may send.
const maxID, maxItems = 40, 64

// New returns the profile of a new player.
func New() Profile { return Profile{Hull: hullIDs[game.Scout], Bought: map[string]int{}} }

// Encode returns the gold, hull, purchases and records as a server sends them to a signed-in pilot.
func (p Profile) Encode() []byte {
	b := wire.Buffer(nil).Var(uint32(min(p.Gold, maxGold))).Text(p.Hull).Var(uint32(len(p.Bought)))
	for _, id := range slices.Sorted(maps.Keys(p.Bought)) {
		b = b.Text(id).U8(uint8(p.Bought[id]))
	}
	return b.Raw(p.Records.Encode())
}

// Decode reads and checks what Encode wrote. With an error it returns the profile of a new player.
func Decode(data []byte) (Profile, error) {
	r := wire.NewReader(data)
	p := Profile{Gold: int32(r.Count(maxGold)), Hull: r.Text(maxID), Bought: map[string]int{}}
	for range r.Count(maxItems) {
		id := r.Text(maxID)
		p.Bought[id] = int(r.U8())
	}
	records, err := DecodeRecords(r.Raw(r.Len()))
	p.Records = records
	if err := cmp.Or(r.Done(), err, p.check()); err != nil {
		return New(), err
	}
	return p, nil
}

// Order is a wish for a profile that a server keeps: to own an Item at a level, and to fly it if
// it is a hull. Naming the level makes it safe to repeat.
type Order struct {
	Item  string
	Level int
}

// Encode returns the order as it travels.
func (o Order) Encode() []byte { return wire.Buffer(nil).Text(o.Item).U8(uint8(o.Level)) }

// DecodeOrder reads what Order.Encode wrote.
func DecodeOrder(data []byte) (Order, error) {
	r := wire.NewReader(data)
	o := Order{Item: r.Text(maxID), Level: int(r.U8())}
	return o, r.Done()
}

// Fill carries out an order. With an error the profile is unchanged.
func (p *Profile) Fill(o Order) error {
	item, err := p.item(o.Item)
	if err == nil && item.Level < max(1, o.Level) {
		err = p.buy(o.Item)
	}
	if err == nil && item.Kind == HullItem {
		p.Hull = item.ID
	}
	return err
}
