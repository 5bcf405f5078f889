package web

import (
	"encoding/json"
	"slices"
	"syscall/js"

	"darkcosmos/app/internal/kit"
)

// pages is what the script has been told of the page, and what it has said of its layout.
type pages struct {
	tree   tree
	shown  []node
	placed kit.Placement
	using  kit.Device

	// rects and scroll hold while measured is true. The browser lays out and scrolls by itself.
	measured bool
	rects    []kit.Rect
	scroll   float32
}

func (b *browser) Draw(page kit.Page, v *kit.Visit) kit.Placement {
	turned := len(b.tree.nodes) == 0 || b.tree.nodes[0].ID != page.ID
	b.tree.build(page)
	changed := !slices.Equal(b.tree.nodes, b.shown)
	if changed {
		b.shown, b.measured = append(b.shown[:0], b.tree.nodes...), false
		parts, _ := json.Marshal(b.shown) // plain data
		b.script.Call("showPage", string(parts))
	}
	if b.using != b.stage.Using {
		b.using = b.stage.Using
		b.script.Call("showUsing", int(b.using))
	}

	p := &b.placed
	p.Targets = b.tree.targets
	if page.Playing {
		// Nothing there has the focus or scrolls, so no frame of a run waits for a layout.
		p.Focus = ""
		return *p
	}
	if !b.measured {
		before := b.scroll
		b.measure()
		if !turned && b.scroll != before {
			v.ScrollBy(b.scroll - before)
		}
	}
	for i, r := range b.rects {
		r.Y -= v.Scroll
		p.Targets[i].Rect = r
	}
	focus := p.Focus
	p.Settle(page, v)
	if p.Focus != focus || changed {
		b.script.Call("focus", p.Focus)
	}
	if gap := v.Scroll - b.scroll; gap <= -1 || gap >= 1 {
		b.scroll = float32(b.script.Call("scrollTo", v.Scroll).Float())
		v.Scroll = b.scroll
	}
	return *p
}

// measure reads the Layout of internal/page/src/pages.ts.
func (b *browser) measure() {
	var layout struct {
		Safe             kit.Rect
		Scroll, Overflow float32
		Targets          []kit.Rect
	}
	_ = json.Unmarshal([]byte(b.script.Call("measure").String()), &layout) // our own script wrote it
	b.placed.Safe, b.placed.Overflow = layout.Safe, layout.Overflow
	b.measured, b.rects, b.scroll = true, layout.Targets, layout.Scroll
}

// sendPicture paints one of the page's pictures, and hands it to a function of the script.
func (b *browser) sendPicture(name string, pixels int, take js.Value) {
	if paint := b.tree.painters[name]; paint != nil {
		img := paint(pixels)
		take.Invoke(img.Rect.Dx(), img.Rect.Dy(), toBytes(img.Pix))
	}
}
