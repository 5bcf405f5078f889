package render

// horizon lays a dark planet over the lower half of a frame of that height, lit from behind as on the icon.
// That half starts at the canvas's row top. On a clear canvas the glow is colour without alpha, which adds light.
func (c *canvas) horizon(top, frameHeight int) {
	w, h := float32(c.w), float32(frameHeight)
	radius := 1.3 * max(w, h)
	centre := point{0.62 * w, 0.88*h + radius}
	for i := max(0, c.top-top); i < c.bottom-top; i++ {
		y, row := float32(frameHeight/2+i), c.row(top+i)
		for x, below := range row {
			// height is above the surface, and noon is how near the hidden sun this column is.
			way := point{float32(x), y}.sub(centre)
			height, aside := (way.length()-radius)/h, way.x/w
			noon := 1 / (1 + 14*aside*aside)
			cover := clamp(0.5 - height*h)
			haze := 1 / (1 + abs(height)*(22+200*cover))
			haze *= haze * noon * clamp((y/h-0.5)*5)
			rim := noon / (1 + height*height*3e5)
			channel := func(shift int, light float32) colour {
				return colour(min(255, int32(float32(below>>shift&0xff)*(1-cover)+light+0.5))) << shift
			}
			row[x] = channel(0, 4*cover+20*haze+90*rim) | channel(8, 6*cover+80*haze+90*rim) |
				channel(16, 14*cover+150*haze+80*rim) | channel(24, 255*cover)
		}
	}
}
