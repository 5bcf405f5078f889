package fixed

// Angle is a direction in 256ths of a turn, from +x towards +y.
type Angle uint8

// Parts of a turn.
const (
	Quarter Angle = 64
	Half    Angle = 128
)

// sineOne is 1 in the sine table.
const sineOne = 1 << 14

// quarterSine[i] is the sine of Angle i.
var quarterSine = [65]int32{
	0, 402, 804, 1205, 1606, 2006, 2404, 2801, 3196, 3590, 3981, 4370, 4756,
	5139, 5520, 5897, 6270, 6639, 7005, 7366, 7723, 8076, 8423, 8765, 9102, 9434,
	9760, 10080, 10394, 10702, 11003, 11297, 11585, 11866, 12140, 12406, 12665, 12916, 13160,
	13395, 13623, 13842, 14053, 14256, 14449, 14635, 14811, 14978, 15137, 15286, 15426, 15557,
	15679, 15791, 15893, 15986, 16069, 16143, 16207, 16261, 16305, 16340, 16364, 16379, 16384,
}

// arctangent[i] is the Angle whose tangent is i/64.
var arctangent = [65]Angle{
	0, 1, 1, 2, 3, 3, 4, 4, 5, 6, 6, 7, 8,
	8, 9, 9, 10, 11, 11, 12, 12, 13, 13, 14, 15, 15,
	16, 16, 17, 17, 18, 18, 19, 19, 20, 20, 21, 21, 22,
	22, 23, 23, 24, 24, 25, 25, 25, 26, 26, 27, 27, 27,
	28, 28, 29, 29, 29, 30, 30, 30, 31, 31, 31, 32, 32,
}

var sine = func() (table [256]int32) {
	for i, v := range quarterSine {
		table[i], table[128-i] = v, v
		table[(128+i)%256], table[(256-i)%256] = -v, -v
	}
	return table
}()

// Polar returns the vector of that direction and length.
func Polar(a Angle, length int32) Vec {
	return Vec{
		int32(int64(sine[a+Quarter]) * int64(length) / sineOne),
		int32(int64(sine[a]) * int64(length) / sineOne),
	}
}

// Angle returns v's direction, or 0 for the zero vector.
func (v Vec) Angle() Angle {
	x, y := magnitude(v.X), magnitude(v.Y)
	long, short := max(x, y), min(x, y)
	if long == 0 {
		return 0
	}
	if long >= 1<<24 { // keeps the division below in 32 bits, which is much faster
		long, short = long>>8, short>>8
	}
	a := int32(arctangent[(short*64+long/2)/long]) // in 32 bits the cases below need no branches
	if y > x {
		a = int32(Quarter) - a
	}
	if v.X < 0 {
		a = int32(Half) - a
	}
	if v.Y < 0 {
		a = -a
	}
	return Angle(a)
}

// Toward turns a by at most step, the short way round.
func (a Angle) Toward(goal Angle, step int8) Angle {
	return a + Angle(max(-step, min(step, int8(goal-a))))
}

func magnitude(n int32) uint32 { return uint32(max(n, -n)) }
