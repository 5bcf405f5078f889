package app

import (
	"errors"
	"fmt"
	"image"
	"image/color"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

func (u *ui) shopPage() kit.Page {
	items := u.profile.Shop()
	page := u.sheet("shop", "Shop", fullWidth, u.purse(), u.itemCards(items, func() {}))
	page.Focus = "item " + items[0].ID
	return page
}

// hullPage is the part of the shop that a lobby needs most.
func (u *ui) hullPage() kit.Page {
	var hulls []profile.Item
	for _, item := range u.profile.Shop() {
		if item.Kind == profile.HullItem {
			hulls = append(hulls, item)
		}
	}
	page := u.sheet("hull", "Your hull", dialogWidth, u.purse(), u.itemCards(hulls, u.back))
	page.Focus = "item " + u.profile.Hull
	return page
}

func (u *ui) purse() kit.Element {
	return card(kit.Picture{Name: "gold", Size: 24, Draw: render.GoldPicture}, kit.Strong(fmt.Sprintf("%d gold%s", u.profile.Gold, u.goldPlace())).In(kit.Gold))
}

// itemCards shows items to buy. chosen hears of a hull that was put to use.
func (u *ui) itemCards(items []profile.Item, chosen func()) kit.Element {
	store := profile.Open(u.options.DataDir)
	var cards []kit.Element
	for _, item := range items {
		owned := item.Level == item.MaxLevel
		state, shade := fmt.Sprintf("%d gold", item.Price), color.Color(kit.Gold)
		switch {
		case item.Chosen:
			state, shade = "In use", kit.Accent
		case owned:
			state, shade = "Owned", kit.Good
		case item.Price > u.profile.Gold:
			shade = kit.Muted
		}
		level := when(item.Kind == profile.BoostItem, fmt.Sprintf("level %d of %d", item.Level, item.MaxLevel))
		cards = append(cards, kit.Control{
			ID: "item " + item.ID, Edge: chosenEdge(item.Chosen),
			Child: card(itemPicture(item), kit.Strong(item.Name), kit.Note(item.Description), kit.Strong(dotted(state, level)).Sized(14).In(shade)),
			Press: func() {
				if u.orderFromServer(item, chosen) {
					return
				}
				isHull := item.Kind == profile.HullItem
				if !isHull || !owned {
					if !u.setProfile(store.Buy(item.ID)) {
						return
					}
				}
				if isHull && u.setProfile(store.Choose(item.Hull)) {
					chosen()
				}
			},
		})
	}
	return kit.Grid(270, cards...)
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

// setProfile takes the result of a change to the profile, and passes it on to the room.
func (u *ui) setProfile(changed profile.Profile, err error) bool {
	if aside, ok := errors.AsType[*datafile.SetAsideError](err); ok {
		u.notices.problem(aside)
	}
	if !u.try(err) {
		u.loadProfile()
		return false
	}
	u.profile = changed
	if r := u.room; r != nil && r.view.Seat != session.NoSeat {
		u.try(r.node.Wish(r.view.Roster.Seats[r.view.Seat].Ready, changed.Setup()))
	}
	return true
}
