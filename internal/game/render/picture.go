package render

import (
	"image"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// The pictures for menus are squares of size pixels on a clear ground.

var up, right = point{0, -1}, point{1, 0}

func (f figure) picture(size int, facing point) *image.RGBA {
	size = max(size, 1)
	return f.paint(size, float32(size)/(2*f.radius), facing)
}

// HullPicture shows a hull in a seat's tint.
func HullPicture(hull game.Hull, seat uint8, size int) *image.RGBA {
	return hullFigure(hull, tint(seat%session.Seats)).picture(size, up)
}

// DronePicture shows a drone in a seat's tint.
func DronePicture(kind game.DroneKind, seat uint8, size int) *image.RGBA {
	return droneFigure(kind, tint(seat%session.Seats)).picture(size, up)
}

// UpgradePicture shows a weapon or a passive.
func UpgradePicture(u game.Upgrade, size int) *image.RGBA {
	return upgradeFigure(u).picture(size, right)
}

// BoostPicture shows one of the shop's lasting upgrades.
func BoostPicture(b game.Boost, size int) *image.RGBA {
	return UpgradePicture([game.BoostCount]game.Upgrade{game.Plating, game.Power, game.Thrusters, game.Magnet}[b], size)
}

// DashPicture shows the dash.
func DashPicture(size int) *image.RGBA { return dashFigure().picture(size, right) }

// DecoyPicture shows a decoy.
func DecoyPicture(size int) *image.RGBA { return decoyFigure(paper).picture(size, right) }

// GoldPicture shows a coin.
func GoldPicture(size int) *image.RGBA { return coinFigure().picture(size, right) }

// ArenaPicture is a map of an arena, with its longer side size pixels long.
func ArenaPicture(a *content.Arena, size int) *image.RGBA {
	scale := float32(size) / float32(max(a.Width, a.Height))
	img := image.NewRGBA(image.Rect(0, 0, round(float32(a.Width)*scale), round(float32(a.Height)*scale)))
	c := canvasOf(img)
	c.rect(0, 0, float32(c.w), float32(c.h), track)
	c.rect(1, 1, float32(c.w-2), float32(c.h-2), ink)
	for _, r := range a.Rocks {
		c.band(point{float32(r.X), float32(r.Y)}.times(scale), -1, float32(r.Radius)*scale, muted)
	}
	for i, p := range a.Spawns {
		c.band(point{float32(p.X), float32(p.Y)}.times(scale), -1, max(1, 28*scale), tint(uint8(i%session.Seats)))
	}
	return img
}
