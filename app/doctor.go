package app

import (
	"image/color"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/lan/doctor"
	"darkcosmos/internal/station"
)

var verdicts = map[doctor.Result]struct {
	word  string
	color color.Color
}{doctor.True: {"Yes", kit.Good}, doctor.False: {"No", kit.Alarm}, doctor.Unknown: {"Unknown", kit.Gold}}

// openDoctor runs the checks of "Can't see the game?". The address may be empty.
func (u *ui) openDoctor(address string) {
	address = strings.TrimSpace(address)
	var report *doctor.Report
	recheck := func(address string) {
		u.back()
		u.openDoctor(address)
	}
	another := func() {
		u.openPrompt(prompt{id: "address", title: "Check an address", action: "Check", initial: address, numeric: true, preview: previewAddress,
			done: func(typed string) error {
				u.post(func() { recheck(typed) })
				return nil
			}})
	}
	ctx := u.open(func() kit.Page {
		if report == nil {
			return u.sheet("checking", "Can't see the game?", listWidth, kit.Body("Listening to the network for a few seconds…"), u.busyBar())
		}
		parts := []kit.Element{kit.Grid(170, kit.Button("Check again", func() { recheck(address) }), kit.Button("Check an address", another))}
		for _, c := range report.Checks {
			v := verdicts[c.Result]
			parts = append(parts, kit.Panel{Child: kit.Row(
				kit.Lines(kit.Strong(c.Title), kit.Note(c.Observed), kit.Body(c.Next).In(v.color)), kit.Fixed(84, kit.Strong(v.word).In(v.color).Right()),
			)})
		}
		return u.sheet("doctor", "Can't see the game?", listWidth, parts...)
	})
	o := u.options
	u.closing.Go(func() {
		found := doctor.Run(ctx, o.Discovery, address, func(room discovery.Room) string {
			if refusal := station.Mismatch(room, o.Content); refusal != nil {
				return refusal.Text
			}
			return ""
		})
		u.post(func() { report = &found })
	})
}
