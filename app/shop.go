package app

import (
	"fmt"
	"image"
	"slices"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game/render"
)

type shopScreen struct {
	nav    *navigator
	wallet *wallet
	room   *room // nil at home
	// hullsOnly is the part that a lobby needs most. It closes once a hull is chosen.
	hullsOnly bool
}

func (s shopScreen) page() kit.Page {
	items := s.wallet.Shop()
	purse := card(kit.Picture{Name: "gold", Size: 24, Draw: render.GoldPicture}, kit.Strong(s.wallet.goldText()).In(kit.Gold))
	id, title, width, focus := "shop", "Shop", float32(fullWidth), items[0].ID
	if s.hullsOnly {
		id, title, width, focus = "hull", "Your hull", dialogWidth, s.wallet.Hull
		items = slices.DeleteFunc(items, func(item profile.Item) bool { return item.Kind != profile.HullItem })
	}
	parts := []kit.Element{purse}
	for _, kind := range []profile.Kind{profile.HullItem, profile.WeaponItem, profile.BoostItem} {
		ofKind := slices.DeleteFunc(slices.Clone(items), func(item profile.Item) bool { return item.Kind != kind })
		heading := kit.If(!s.hullsOnly, kit.Strong(kind.Heading()).In(kit.Muted))
		parts = append(parts, kit.If(len(ofKind) > 0, kit.Column(heading, kit.Grid(270, each(ofKind, s.itemCard)...))))
	}
	return s.nav.sheet(id, title, width, parts...).FocusedOn("item " + focus)
}

func (s shopScreen) itemCard(item profile.Item) kit.Element {
	state, shade := fmt.Sprintf("%d gold", item.Price), kit.Gold
	switch {
	case item.Chosen:
		state, shade = "In use", kit.Accent
	case item.Level == item.MaxLevel:
		state, shade = "Owned", kit.Good
	case item.Price > s.wallet.Gold:
		shade = kit.Muted
	}
	level := when(item.Kind == profile.BoostItem, fmt.Sprintf("level %d of %d", item.Level, item.MaxLevel))
	facts := kit.Strong(dotted(state, level)).Sized(14).In(shade)
	return kit.Control{
		ID: "item " + item.ID, Edge: chosenEdge(item.Chosen), Press: func() { s.take(item) }, Careful: true,
		Child: card(itemPicture(item), kit.Strong(item.Name), kit.Note(item.Description), kit.Note(item.Amount).In(kit.Paper), facts),
	}
}

func itemPicture(item profile.Item) kit.Picture {
	const size = 48
	switch item.Kind {
	case profile.HullItem:
		return hullPicture(item.Hull, 0, size)
	case profile.WeaponItem:
		return upgradePicture(item.Weapon, size)
	}
	return kit.Picture{Name: item.ID, Size: size, Draw: func(n int) *image.RGBA { return render.BoostPicture(item.Boost, n) }}
}

// take buys an item where the pilot's gold is, and puts a hull to use.
func (s shopScreen) take(item profile.Item) {
	isHull, taken := item.Kind == profile.HullItem, true
	if s.wallet.onServer {
		err := s.room.node.Order(profile.Order{Item: item.ID, Level: either(isHull, 1, item.Level+1)})
		taken = s.room.try(err) && item.Price <= s.wallet.Gold
	} else {
		if !isHull || item.Level != item.MaxLevel {
			taken = s.wallet.update(s.wallet.store.Buy(item.ID))
		}
		if isHull && taken {
			taken = s.wallet.update(s.wallet.store.Choose(item.Hull))
		}
	}
	if taken && s.hullsOnly {
		s.nav.back()
	}
}
