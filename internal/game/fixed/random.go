package fixed

// Random is a SplitMix64 generator. Every state is valid. It is held as two halves so that it
// has the same alignment on 32-bit and 64-bit CPUs.
type Random struct{ low, high uint32 }

// NewRandom returns one of a seed's independent streams.
func NewRandom(seed, stream uint64) Random {
	state := mix(mix(seed) + stream)
	return Random{uint32(state), uint32(state >> 32)}
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number from 0 to n-1, or 0 if there is none.
func (r *Random) Below(n int32) int32 {
	state := (uint64(r.high)<<32 | uint64(r.low)) + 0x9e3779b97f4a7c15
	r.low, r.high = uint32(state), uint32(state>>32)
	return int32(mix(state) >> 32 * uint64(max(n, 0)) >> 32)
}

// Angle returns any direction.
func (r *Random) Angle() Angle { return Angle(r.Below(256)) }
