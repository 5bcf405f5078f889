package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/pads"
)

// gamepadsScreen lists what is plugged in. Any of it can be set up, also again.
type gamepadsScreen struct{ *gamepads }

func (g gamepadsScreen) page() kit.Page {
	rows := each(g.connected, func(c connectedPad) kit.Element {
		state := either(c.Mapped, "Ready", either(c.ignored, "Not a gamepad", "Not set up"))
		row := kit.Row(kit.Strong(padName(c.Pad)).Sized(16).Clipped(2), kit.Fixed(120, kit.Body(state).In(kit.Accent).Right()))
		return kit.Control{ID: fmt.Sprint("pad ", c.Slot), Child: row, Press: func() { g.setUp(c.Pad) }}
	})
	help := "Choose one to set up its controls."
	if len(rows) == 0 {
		help = "No gamepad is connected. Plug one in, and press a button on it."
	}
	return g.nav.sheet("gamepads", "Gamepads", dialogWidth, append(rows, kit.Note(help))...)
}

// padSetupScreen asks for each of a pad's controls in turn.
type padSetupScreen struct {
	*gamepads
	pad     kit.Pad
	setup   *pads.Setup
	plugged bool
}

// follow feeds the setup this frame's reading. before is the pads of the last frame.
func (p *padSetupScreen) follow(before []connectedPad) {
	var raw kit.Raw
	wasPlugged := p.plugged
	p.plugged = false
	for _, c := range p.connected {
		// One that comes back may have another slot. Its twin that was there all along is not it.
		_, old := findPad(before, c.Pad)
		if c.GUID == p.pad.GUID && !p.plugged && either(wasPlugged, c.Slot == p.pad.Slot, !old) {
			p.pad.Slot, p.plugged, raw = c.Slot, true, c.Raw
		}
	}
	p.setup.Feed(raw, p.notices.now)
	if mapping, done := p.setup.Result(); done {
		p.nav.back()
		p.keep(p.pad, mapping, padName(p.pad)+" is ready.")
	}
}

func (p *padSetupScreen) ignore() {
	p.nav.back()
	nothing := pads.Mapping{GUID: p.pad.GUID, Name: p.pad.Name, Platform: pads.Platform}
	p.keep(p.pad, nothing, padName(p.pad)+" is ignored from now on. Settings > Gamepads can still set it up.")
}

func (p *padSetupScreen) page() kit.Page {
	title, leave := "Set up "+padName(p.pad), kit.Button("Cancel", p.nav.back)
	if !p.plugged {
		return dialog("pad-unplugged", title, "It was unplugged. Plug it in again to go on from where you were.", leave)
	}
	prompt := p.setup.Prompt()
	help := "No such control? Press A again to skip it."
	buttons := []kit.Element{kit.Button("Skip", p.setup.Skip), kit.Button("Undo", p.setup.Undo), leave}
	if prompt.Step == 0 {
		help = "Leave the sticks alone, and press each control once as it is named."
		buttons = []kit.Element{leave, kit.Button("Not a gamepad", p.ignore)}
	}
	return dialog(either(prompt.Step == 0, "pad-setup", "pad-steps"), title, "",
		progress(float32(prompt.Step)/float32(prompt.Steps)),
		kit.Live(kit.Lines(
			kit.Strong(either(prompt.Holding, "Now let go", prompt.Ask)).Sized(22).In(kit.Accent),
			kit.Body(prompt.Use), kit.Body(prompt.Remark).In(kit.Gold),
		)),
		kit.Note(help), kit.Grid(140, buttons...))
}
