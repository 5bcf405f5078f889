package web

import (
	"image"
	"image/color"

	"darkcosmos/app/internal/kit"
)

// node is one element, as the script's Part has it. It is comparable, so that an unchanged page is not sent again.
type node struct {
	Kind string `json:"kind"`
	// Children is how many of the nodes that follow lie directly in this one.
	Children int    `json:"children,omitzero"`
	ID       string `json:"id,omitzero"`
	Text     string `json:"text,omitzero"`
	Label    string `json:"label,omitzero"`
	Hint     string `json:"hint,omitzero"`
	// Size is a length in units: a font's, a picture's, or the width that the kind goes by.
	Size  float32 `json:"size,omitzero"`
	Gap   float32 `json:"gap,omitzero"`
	Share float32 `json:"share,omitzero"`
	Lines int     `json:"lines,omitzero"`
	// Colours are 0xRRGGBBAA, or 0 for the style sheet's.
	Colour uint32    `json:"colour,omitzero"`
	Edge   uint32    `json:"edge,omitzero"`
	Align  kit.Align `json:"align,omitzero"`

	Bold    bool `json:"bold,omitzero"`
	Heading bool `json:"heading,omitzero"`
	Centred bool `json:"centred,omitzero"`
	Live    bool `json:"live,omitzero"`
	Roomy   bool `json:"roomy,omitzero"`
	Narrow  bool `json:"narrow,omitzero"`
	Chosen  bool `json:"chosen,omitzero"`
	Slider  bool `json:"slider,omitzero"`
	On      bool `json:"on,omitzero"`
	Secret  bool `json:"secret,omitzero"`
	Prose   bool `json:"prose,omitzero"`
	Offered bool `json:"offered,omitzero"`
	Dim     bool `json:"dim,omitzero"`
	Playing bool `json:"playing,omitzero"`
}

// tree is a page as a list of nodes, each before those in it, and what the script may ask about them.
type tree struct {
	nodes    []node
	targets  []kit.Target
	painters map[string]func(int) *image.RGBA
}

// chargeSteps keeps a button that recharges from changing the page on every frame.
const chargeSteps = 16

func (t *tree) build(page kit.Page) {
	t.nodes, t.targets = t.nodes[:0], t.targets[:0]
	clear(t.painters)
	t.nodes = append(t.nodes, node{
		Kind: "page", ID: page.ID, Size: page.Width, Share: float32(page.Anchor + 0.5), Dim: page.Dim,
		Playing: page.Playing, Children: 3,
	})
	t.parent(node{Kind: "body"}, page.Body)
	t.parent(node{Kind: "notices", Live: true}, page.Notices)
	thumbs := page.Thumbs
	if thumbs == nil {
		t.parent(node{Kind: "thumbs"})
		return
	}
	t.nodes = append(t.nodes, node{Kind: "thumbs", On: true, Children: len(thumbs.Actions) + 1})
	for _, a := range thumbs.Actions {
		charge := float32(int(a.Charge*chargeSteps)) / chargeSteps
		t.parent(node{Kind: "action", ID: a.Label, Share: charge}, a.Icon, kit.Strong(a.Label).Sized(14).Centred())
	}
	t.add(thumbs.Menu)
}

// parent adds a node, and the elements in it.
func (t *tree) parent(n node, children ...kit.Element) {
	at := len(t.nodes)
	t.nodes = append(t.nodes, n)
	for _, child := range children {
		before := len(t.nodes)
		t.add(child)
		if len(t.nodes) > before {
			t.nodes[at].Children++
		}
	}
}

func (t *tree) add(e kit.Element) {
	switch e := e.(type) {
	case kit.Space:
		t.parent(node{Kind: "space", Size: float32(e)})
	case kit.Vertical:
		t.parent(node{Kind: "column", Gap: e.Gap, Centred: e.Centred, Live: e.Live}, e.Items...)
	case kit.Horizontal:
		t.nodes = append(t.nodes, node{Kind: "row", Gap: e.Gap, Size: e.StackBelow, Children: len(e.Items)})
		for _, item := range e.Items {
			fixed, _ := item.(kit.FixedWidth)
			t.parent(node{Kind: "cell", Size: fixed.Width}, item)
		}
	case kit.FixedWidth:
		t.add(e.Element)
	case kit.Tiles:
		t.parent(node{Kind: "tiles", Size: e.MinWidth}, e.Items...)
	case kit.Panel:
		t.parent(node{Kind: "panel", Edge: packed(e.Edge), Roomy: e.Roomy}, e.Child)
	case kit.Bar:
		t.parent(node{Kind: "bar", Share: share(e.Share), Colour: packed(e.Color)})
	case kit.Picture:
		t.painters[e.Name] = e.Draw
		t.parent(node{Kind: "picture", Text: e.Name, Label: e.Label, Size: e.Size})
	case kit.Text:
		if e.Words != "" {
			t.parent(node{
				Kind: "text", Text: e.Words, Size: e.Size, Colour: packed(e.Color), Bold: e.Bold, Heading: e.Heading,
				Align: e.Align, Lines: e.MaxLines,
			})
		}
	case kit.Banner:
		t.parent(node{Kind: "banner", Text: e.Words, Size: e.Largest, Colour: packed(e.Color)})
	case kit.Control:
		t.targets = append(t.targets, kit.Target{Control: e})
		t.parent(node{
			Kind: "control", ID: e.ID, Label: e.Label, Colour: packed(e.Fill), Edge: packed(e.Edge), Narrow: e.Narrow,
			Chosen: e.Edge == kit.Accent, Slider: e.Point != nil,
		}, e.Child)
	case kit.Knob:
		t.parent(node{Kind: "knob", On: bool(e)})
	case *kit.Field:
		t.targets = append(t.targets, kit.Target{Control: kit.Control{ID: e.ID, Press: e.Submit}, Field: e})
		t.parent(node{
			Kind: "field", ID: e.ID, Text: e.Text, Label: e.Label, Hint: e.Placeholder, Secret: e.Secret, Prose: e.Prose,
			Offered: e.Selected,
		})
	}
}

// share also turns NaN, which JSON lacks, into 0.
func share(s float32) float32 {
	if s > 0 {
		return min(1, s)
	}
	return 0
}

func packed(c color.Color) uint32 {
	if c == nil {
		return 0
	}
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	return uint32(n.R)<<24 | uint32(n.G)<<16 | uint32(n.B)<<8 | uint32(n.A)
}
