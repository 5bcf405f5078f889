package render

import (
	"image/color"

	"darkcosmos/session"
)

// Tints are the seats' colours: cyan, amber, violet and green.
var Tints = [session.Seats]color.RGBA{
	{0x3c, 0xdc, 0xff, 0xff}, {0xff, 0xb8, 0x38, 0xff}, {0xb8, 0x8c, 0xff, 0xff}, {0x5c, 0xe8, 0x84, 0xff},
}

// colour is one premultiplied pixel of an image.RGBA, read as a little-endian word.
type colour uint32

func rgb(hex uint32) colour { return colour(0xff<<24 | hex&0xff<<16 | hex&0xff00 | hex>>16) }

func tint[Seat ~uint8](seat Seat) colour {
	c := Tints[seat]
	return rgb(uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B))
}

var (
	white    = rgb(0xffffff)
	ink      = rgb(0x070a16)
	paper    = rgb(0xe6edff)
	muted    = rgb(0x93a0c4)
	track    = rgb(0x232b48)
	alarm    = rgb(0xff4560)
	gold     = rgb(0xffd84a)
	gemBlue  = rgb(0x58a8ff)
	plasma   = rgb(0xff4fb0)
	fire     = rgb(0xff9450)
	steel    = rgb(0x8296d8)
	mint     = rgb(0xffc2d6)
	danger   = rgb(0xf2ff5c)
	wormhole = rgb(0x7ff5e0)
)

// wide is a colour with 16 bits a channel, so that one multiplication scales all four.
type wide uint64

const lowBytes = 0x00ff00ff00ff00ff

func (c colour) wide() wide { return (wide(c) | wide(c)<<24) & lowBytes }

// narrow divides each channel by 256.
func (w wide) narrow() colour {
	w = w >> 8 & lowBytes
	return colour(w | w>>24)
}

// times scales all four channels by n/256.
func (c colour) times(n uint32) colour { return (c.wide() * wide(n)).narrow() }

// pen is a colour made ready for pixels that it covers in part.
type pen struct {
	pure  wide // as if it were opaque
	alpha int  // of 256
}

func penOf(c colour) pen {
	alpha := uint32(c >> 24)
	if alpha == 0xff {
		return pen{c.wide(), 256}
	}
	return pen{(c.wide() * wide(0xffff/max(1, alpha))).narrow().wide(), int(alpha)}
}

// toward moves all four channels n/256 of the way to another colour's.
func (c colour) toward(to wide, n int) colour {
	from := c.wide()
	return (from<<8 + (to-from)*wide(n)).narrow()
}

// fade makes c more transparent: 1 keeps it and 0 leaves nothing.
func (c colour) fade(share float32) colour { return c.times(uint32(clamp(share) * 256)) }

// over lays c on top of below.
func (c colour) over(below colour) colour { return c + below.times(256-uint32(c>>24)) }

// mix moves an opaque c towards another colour.
func (c colour) mix(to colour, share float32) colour { return to.fade(share).over(c) }

func (c colour) opaque() bool { return c>>24 == 0xff }

func clamp(share float32) float32 {
	if share < 0 {
		return 0
	}
	if share > 1 {
		return 1
	}
	return share
}
