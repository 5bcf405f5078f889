package app

import (
	"fmt"
	"image/color"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/lan/doctor"
	"darkcosmos/internal/station"
)

// doctorScreen is the checks of "Can't see the game?".
type doctorScreen struct {
	nav     *navigator
	options *station.Options
	address string         // may be empty
	report  *doctor.Report // nil until the checks have run
}

var verdicts = map[doctor.Result]struct {
	word  string
	color color.Color
}{doctor.True: {"Yes", kit.Good}, doctor.False: {"No", kit.Alarm}, doctor.Unknown: {"Unknown", kit.Gold}}

func openDoctor(nav *navigator, options *station.Options, address string) {
	d, o := &doctorScreen{nav: nav, options: options, address: strings.TrimSpace(address)}, *options
	ctx := nav.open(d)
	nav.tasks.Go(func() {
		found := doctor.Run(ctx, o.Discovery, d.address, func(room discovery.Room) string {
			if refusal := station.Mismatch(room, o.Content); refusal != nil {
				return refusal.Text
			}
			return ""
		})
		nav.tasks.post(func() { d.report = &found })
	})
}

func (d *doctorScreen) page() kit.Page {
	const title = "Can't see the game?"
	if d.report == nil {
		return d.nav.sheet("checking", title, listWidth,
			kit.Body("Listening to the network for a few seconds…"), progress(d.nav.input.busy()))
	}
	again := kit.Button("Check again", func() { d.recheck(d.address) })
	parts := []kit.Element{kit.Grid(170, again, kit.Button("Check an address", d.promptForAddress))}
	for _, c := range d.report.FailuresFirst() {
		v := verdicts[c.Result]
		finding := kit.Lines(kit.Strong(c.Title), kit.Note(c.Observed), kit.Body(c.Next).In(v.color))
		parts = append(parts, kit.Panel{Child: kit.Row(finding, kit.Fixed(84, kit.Strong(v.word).In(v.color).Right()))})
	}
	return d.nav.sheet("doctor", title, listWidth, parts...)
}

func (d *doctorScreen) recheck(address string) {
	d.nav.back()
	openDoctor(d.nav, d.options, address)
}

func (d *doctorScreen) promptForAddress() {
	d.nav.prompt(prompt{
		id: "address", title: "Check an address", action: "Check", initial: d.address,
		numeric: true, preview: previewAddress, next: d.recheck,
	})
}

// previewAddress shows the cleaned address, or what is wrong with it so far.
func previewAddress(typed string) kit.Element {
	if blank(typed) {
		return kit.Note("For example " + exampleAddresses)
	}
	address, err := discovery.ParseAddress(typed)
	if err != nil {
		return kit.Note(err.Error()).In(kit.Gold).Clipped(3)
	}
	return kit.Note(fmt.Sprint("Connects to ", address)).In(kit.Good)
}
