package profile

import (
	"fmt"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"darkcosmos/assets"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// Kind says what sort of thing an Item is.
type Kind uint8

// The kinds, in the shop's order.
const (
	HullItem Kind = iota
	WeaponItem
	BoostItem
)

// Heading is that of the kind's part of the shop.
func (k Kind) Heading() string { return [...]string{"Hulls", "Weapons", "Boosts"}[k] }

// Item is one line of the shop, as it stands for a profile.
type Item struct {
	ID, Name, Description string
	// Amount says what it gives with the built-in numbers, such as "+8 health a level".
	Amount string
	Kind   Kind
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

var builtIn = sync.OnceValue(content.Default)

func (item *Item) amount() string {
	t := builtIn()
	switch item.Kind {
	case HullItem:
		h := t.Hulls[item.Hull]
		return fmt.Sprintf("%d health, %d speed, %d%% damage", h.Health, h.Speed, h.DamagePercent)
	case WeaponItem:
		w := t.Weapons[item.Weapon]
		return fmt.Sprintf("%d damage every %.1f s", w.Damage, float64(w.IntervalTicks)/session.TickRate)
	}
	return [game.BoostCount]string{
		game.Armour:  fmt.Sprintf("+%d health", t.Boost.ArmourHealth),
		game.Cannons: fmt.Sprintf("+%d%% damage", t.Boost.CannonsPercent),
		game.Engines: fmt.Sprintf("+%d%% speed", t.Boost.EnginesPercent),
		game.Tractor: fmt.Sprintf("+%d%% reach", t.Boost.TractorPercent),
	}[item.Boost] + " a level"
}

// Shop lists everything that gold buys, and the hull that is free.
func (p Profile) Shop() []Item {
	var items []Item
	add := func(item Item, prices []int32) {
		item.Amount = item.amount()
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
