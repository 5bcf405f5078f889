package pads

import (
	"cmp"
	"encoding/hex"
	"hash/fnv"
	"math"
	"regexp"
	"slices"

	"darkcosmos/app/internal/kit"
)

// Report is what a browser says of one pad. It has no buttons or axes while the page lacks the focus.
type Report struct {
	Slot int
	ID   string
	// Standard is true if the browser has put the controls in the order of the Gamepad API's standard layout.
	Standard bool
	Buttons  []bool
	Axes     []float64
}

// Browser holds the pads that a browser has reported. The zero value has none.
type Browser struct{ slots []browserPad }

type browserPad struct {
	kit.Pad
	id string
	// hat is the axis that has shown itself to be a hat, or -1.
	hat int
}

// standardButtons is the standard layout. The triggers follow the shoulders, and the sticks' clicks have no use.
var standardButtons = [...]kit.Buttons{
	kit.A, kit.B, kit.X, kit.Y, kit.LeftShoulder, kit.RightShoulder, kit.LeftShoulder, kit.RightShoulder,
	kit.Back, kit.Start, 0, 0, kit.Up, kit.Down, kit.Left, kit.Right,
}

// usbNumbers is what Firefox puts before a pad's name, and Chromium after it.
var usbNumbers = regexp.MustCompile(`^[0-9a-f]{1,4}-[0-9a-f]{1,4}-| *\([^(]*(STANDARD GAMEPAD|Vendor:)[^(]*\)$`)

// Set takes in a pad that is new or has changed.
func (b *Browser) Set(r Report) {
	i, found := slices.BinarySearchFunc(b.slots, r.Slot, func(p browserPad, slot int) int { return cmp.Compare(p.Slot, slot) })
	if !found {
		b.slots = slices.Insert(b.slots, i, browserPad{})
	}
	p := &b.slots[i]
	if !found || p.id != r.ID {
		// A browser gives no GUID, but its ID also stands for the model.
		sum := fnv.New128a()
		_, _ = sum.Write([]byte(r.ID))
		*p = browserPad{id: r.ID, hat: -1}
		p.Slot, p.GUID, p.Name = r.Slot, hex.EncodeToString(sum.Sum(nil)), usbNumbers.ReplaceAllString(r.ID, "")
	}
	p.letGo()
	p.Mapped, p.Raw = r.Standard, kit.Raw{Buttons: r.Buttons, Axes: r.Axes}
	if r.Standard {
		p.readStandard()
	} else {
		p.findHat()
	}
}

// Remove forgets a pad that was unplugged.
func (b *Browser) Remove(slot int) {
	b.slots = slices.DeleteFunc(b.slots, func(p browserPad) bool { return p.Slot == slot })
}

// LetGo releases every control, until the pad's next report.
func (b *Browser) LetGo() {
	for i := range b.slots {
		b.slots[i].letGo()
	}
}

// Read is kit.Platform's ReadPads.
func (b *Browser) Read() (all []kit.Pad) {
	for _, p := range b.slots {
		all = append(all, p.Pad)
	}
	return all
}

func (p *browserPad) letGo() {
	p.Buttons, p.Move, p.Aim, p.Raw = 0, kit.Stick{}, kit.Stick{}, kit.Raw{}
}

func (p *browserPad) readStandard() {
	for i, button := range standardButtons {
		if at(p.Raw.Buttons, i) {
			p.Buttons |= button
		}
	}
	axes := p.Raw.Axes
	p.Move, p.Aim = kit.Stick{X: at(axes, 0), Y: at(axes, 1)}, kit.Stick{X: at(axes, 2), Y: at(axes, 3)}
}

// findHat undoes how browsers report a hat: as one axis that goes clockwise from up at -1 in steps of 2/7,
// and rests beyond 1.
func (p *browserPad) findHat() {
	if p.hat < 0 {
		p.hat = slices.IndexFunc(p.Raw.Axes, func(axis float64) bool { return axis > 1.1 })
	}
	if p.hat < 0 || p.hat >= len(p.Raw.Axes) {
		return
	}
	clockwise := []uint8{1, 1 | 2, 2, 2 | 4, 4, 4 | 8, 8, 8 | 1}
	p.Raw.Hats = []uint8{at(clockwise, int(math.Round((p.Raw.Axes[p.hat]+1)*3.5)))}
	p.Raw.Axes[p.hat] = 0
}

// at is an item, or the zero value where a pad has no such control.
func at[T any](items []T, i int) (item T) {
	if i >= 0 && i < len(items) {
		return items[i]
	}
	return item
}
