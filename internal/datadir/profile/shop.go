package profile

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"darkcosmos/assets"
	"darkcosmos/internal/game"
)

// Kind says what sort of thing an Item is.
type Kind uint8

// The kinds, in the shop's order.
const (
	HullItem Kind = iota
	WeaponItem
	BoostItem
)

// Item is one line of the shop, as it stands for a profile.
type Item struct {
	ID, Name, Description string
	Kind                  Kind
	// The one of these that Kind names says which.
	Hull   game.Hull
	Weapon game.Upgrade
	Boost  game.Boost
	// Level is how much of it is owned. A hull or a weapon has a MaxLevel of 1.
	Level, MaxLevel int
	// Price is that of the next level, or 0 when there is none.
	Price int32
	// Chosen marks the hull in use.
	Chosen bool
}

// The IDs are stored in profiles.
var (
	hullIDs   = [game.HullCount]string{"scout", "striker", "bulwark"}
	weaponIDs = [game.WeaponCount]string{game.Seeker: "seeker", game.Lance: "lance"}
	boostIDs  = [game.BoostCount]string{"armour", "cannons", "engines", "tractor"}
)

var prices = func() (p struct{ Hulls, Weapons, Boosts map[string][]int32 }) {
	if err := toml.Unmarshal(assets.Shop, &p); err != nil {
		panic(err) // a fault of the build, which every test finds
	}
	return p
}()

// Shop lists everything that gold buys, and the hull that is free.
func (p Profile) Shop() []Item {
	var items []Item
	add := func(item Item, prices []int32) {
		item.Level, item.MaxLevel = p.Bought[item.ID], len(prices)
		if len(prices) == 0 {
			item.Level, item.MaxLevel = 1, 1
		} else if item.Level >= 0 && item.Level < len(prices) {
			item.Price = prices[item.Level]
		}
		items = append(items, item)
	}
	for h := range game.HullCount {
		id := hullIDs[h]
		add(Item{ID: id, Name: h.String(), Description: h.Description(), Kind: HullItem, Hull: h, Chosen: id == p.Hull}, prices.Hulls[id])
	}
	for w := range game.WeaponCount {
		if id := weaponIDs[w]; id != "" {
			add(Item{ID: id, Name: w.String(), Description: w.Description() + " Level-ups can then offer it.", Kind: WeaponItem, Weapon: w}, prices.Weapons[id])
		}
	}
	for b := range game.BoostCount {
		add(Item{ID: boostIDs[b], Name: b.String(), Description: b.Description(), Kind: BoostItem, Boost: b}, prices.Boosts[boostIDs[b]])
	}
	return items
}

func (p Profile) item(id string) (Item, error) {
	for _, item := range p.Shop() {
		if item.ID == id {
			return item, nil
		}
	}
	return Item{}, fmt.Errorf("the shop has no %.40q", id)
}
