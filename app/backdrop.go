package app

import (
	"image"
	"math"
)

// drawHorizon lays a dark planet along the bottom of the menus' sky, lit from behind as on the icon.
func drawHorizon(dst *image.RGBA) {
	w, h := float64(dst.Rect.Dx()), float64(dst.Rect.Dy())
	radius := 1.3 * max(w, h)
	centreX, centreY := 0.62*w, 0.88*h+radius
	for y := int(h / 2); y < int(h); y++ {
		for x := range int(w) {
			// height is above the surface, and noon is how near the hidden sun this column is.
			height := (math.Hypot(float64(x)-centreX, float64(y)-centreY) - radius) / h
			aside := (float64(x) - centreX) / w
			noon := 1 / (1 + 14*aside*aside)
			cover := max(0, min(1, 0.5-height*h))
			haze := 1 / (1 + math.Abs(height)*(22+200*cover))
			haze *= haze * noon * min(1, (float64(y)/h-0.5)*5)
			rim := noon / (1 + height*height*3e5)
			pixel := dst.Pix[dst.PixOffset(x, y):]
			for i, c := range [3]struct{ ground, haze, rim float64 }{{4, 20, 90}, {6, 80, 90}, {14, 150, 80}} {
				pixel[i] = uint8(min(255, float64(pixel[i])*(1-cover)+c.ground*cover+c.haze*haze+c.rim*rim))
			}
		}
	}
}
