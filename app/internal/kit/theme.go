package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// The palette, which matches the game's.
var (
	Ink    = color.NRGBA{0x07, 0x0a, 0x16, 0xff}
	Paper  = color.NRGBA{0xe6, 0xed, 0xff, 0xff}
	Muted  = color.NRGBA{0x9d, 0xaa, 0xcc, 0xff}
	Accent = color.NRGBA{0x3c, 0xdc, 0xff, 0xff}
	Good   = color.NRGBA{0x5c, 0xe8, 0x84, 0xff}
	Gold   = color.NRGBA{0xff, 0xd8, 0x4a, 0xff}
	Alarm  = color.NRGBA{0xff, 0x70, 0x84, 0xff}

	shade  = color.NRGBA{0x04, 0x06, 0x10, 0xc0}
	plate  = color.NRGBA{0x0c, 0x12, 0x26, 0xee}
	raised = color.NRGBA{0x17, 0x20, 0x40, 0xff}
	lit    = color.NRGBA{0x25, 0x38, 0x6c, 0xff}
	line   = color.NRGBA{0x2c, 0x38, 0x62, 0xff}
)

// Theme dresses Fyne's own text entry like the rest of the stage, at its scale.
func (s *Stage) Theme() fyne.Theme { return stageTheme{theme.DefaultTheme(), s} }

type stageTheme struct {
	fyne.Theme
	stage *Stage
}

var themeColors = map[fyne.ThemeColorName]color.Color{
	theme.ColorNameBackground: Ink, theme.ColorNameForeground: Paper, theme.ColorNamePrimary: Accent,
	theme.ColorNameInputBackground: Ink, theme.ColorNameInputBorder: line, theme.ColorNamePlaceHolder: Muted,
	theme.ColorNameSelection: lit, theme.ColorNameShadow: color.Transparent,
}

func (t stageTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if c, ok := themeColors[name]; ok {
		return c
	}
	return t.Theme.Color(name, theme.VariantDark)
}

func (t stageTheme) Size(name fyne.ThemeSizeName) float32 {
	l := &t.stage.layout
	switch name {
	case theme.SizeNameText:
		return l.font(16, false).size
	case theme.SizeNameInnerPadding:
		return 9 * l.scale
	case theme.SizeNameInputRadius:
		return radius * l.scale
	}
	return t.Theme.Size(name) * l.scale
}
