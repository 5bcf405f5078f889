//go:build unix

package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// doubleTap dates its taps, which a busy machine would deliver too far apart.
func (p *page) doubleTap(at point) {
	began := time.Now()
	for i, kind := range []string{"touchStart", "touchEnd", "touchStart", "touchEnd"} {
		time.Sleep(50 * time.Millisecond)
		seconds := float64(began.UnixMilli()+50*int64(i)) / 1000
		points := []object{{"x": at.x, "y": at.y}}
		p.call(nil, "Input.dispatchTouchEvent", object{"type": kind, "touchPoints": points, "timestamp": seconds})
	}
}

func TestNothingIsBoughtByAccident(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	p := newPage(t, device{"small", 390, 640, 0.5, true})
	p.before(`localStorage["darkcosmos.1:/data/profile.toml"] ??= "format = 1\ngold = 1000\n"`)
	p.open(newRelay(t))
	gold := func(amount int) {
		t.Helper()
		p.pause()
		assert.Contains(t, p.text(), fmt.Sprintf("\n%d gold\n", amount))
		require.Contains(t, p.stored("profile.toml"), fmt.Sprintf("gold = %d\n", amount))
	}
	p.doubleTap(p.find("Shop"))
	p.at("shop")
	gold(1000)

	for y := 500.0; y > 200; y -= 60 {
		p.touch(1, point{200, y})
	}
	p.lift(1)
	p.until(`document.getElementById("page").scrollTop > 150`)
	gold(1000)

	p.doubleTap(p.find("item armour"))
	gold(960)
	p.choose("item armour", "shop")
	gold(880)
}
