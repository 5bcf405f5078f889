package session

import "math"

// Input is what one pilot does in one tick, at the precision that the network carries.
// The x axis points right and the y axis down.
type Input struct {
	Moving bool
	// Move is the direction in 256ths of a turn, from +x towards +y. It is 0 unless Moving.
	Move uint8
	// AimX and AimY point where the pilot aims. Both 0 leaves aiming to the game.
	AimX, AimY int8
	// Dash and Decoy are presses: each is true for one tick.
	Dash, Decoy bool
}

// deadZone is the share of a stick's travel that counts as resting.
const deadZone = 0.2

// Quantize turns two sticks, each axis from -1 to 1, into an Input. Only directions are kept.
func Quantize(moveX, moveY, aimX, aimY float64) Input {
	var in Input
	if math.Hypot(moveX, moveY) > deadZone {
		in.Moving = true
		in.Move = uint8(int(math.Round(math.Atan2(moveY, moveX) * 128 / math.Pi)))
	}
	if length := math.Hypot(aimX, aimY); length > deadZone {
		in.AimX = int8(math.Round(aimX / length * math.MaxInt8))
		in.AimY = int8(math.Round(aimY / length * math.MaxInt8))
	}
	return in
}

// held is the part of an input that lasts: no presses, and no direction at rest.
func (in Input) held() Input {
	in.Dash, in.Decoy = false, false
	if !in.Moving {
		in.Move = 0
	}
	return in
}
