// Package fixed is integer geometry and chance that give the same results on every CPU.
// No function panics, whatever its arguments; one that overflows does so alike everywhere.
package fixed

import "math/bits"

// Unit is one unit of distance. Coordinates have eight bits of fraction.
const Unit = 256

// Vec is a position, or a velocity per tick.
type Vec struct{ X, Y int32 }

// Units returns the point at whole units.
func Units(x, y int32) Vec { return Vec{x * Unit, y * Unit} }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v * times / over, rounded towards zero. An over of 0 gives the zero vector.
func (v Vec) Scale(times, over int32) Vec {
	if over == 0 {
		return Vec{}
	}
	return Vec{int32(int64(v.X) * int64(times) / int64(over)), int32(int64(v.Y) * int64(times) / int64(over))}
}

// Dot returns the dot product.
func (v Vec) Dot(w Vec) int64 { return int64(v.X)*int64(w.X) + int64(v.Y)*int64(w.Y) }

// Cross is positive when w lies less than half a turn from v, turning from +x towards +y.
func (v Vec) Cross(w Vec) int64 { return int64(v.X)*int64(w.Y) - int64(v.Y)*int64(w.X) }

// Square returns the square of v's length.
func (v Vec) Square() int64 { return v.Dot(v) }

// Near reports whether w is less than reach from v.
func (v Vec) Near(w Vec, reach int32) bool { return v.Sub(w).Square() < int64(reach)*int64(reach) }

// Len returns v's length, rounded down.
func (v Vec) Len() int32 {
	square := uint64(v.Square())
	if square == 0 {
		return 0
	}
	// Newton's method, from above.
	root := uint64(1) << ((bits.Len64(square) + 1) / 2)
	for {
		next := (root + square/root) / 2
		if next >= root {
			return int32(root)
		}
		root = next
	}
}

// Percent returns n * percent / 100.
func Percent(n, percent int32) int32 { return int32(int64(n) * int64(percent) / 100) }
