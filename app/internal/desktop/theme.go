package desktop

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"darkcosmos/app/internal/kit"
)

var (
	shade  color.Color = color.NRGBA{0x04, 0x06, 0x10, 0xc0}
	plate  color.Color = color.NRGBA{0x0c, 0x12, 0x26, 0xee}
	raised color.Color = color.NRGBA{0x17, 0x20, 0x40, 0xff}
	lit    color.Color = color.NRGBA{0x25, 0x38, 0x6c, 0xff}
	line   color.Color = color.NRGBA{0x2c, 0x38, 0x62, 0xff}
)

// entryTheme dresses Fyne's own text entry like the rest of the page, at its scale.
type entryTheme struct {
	fyne.Theme
	layout *layout
}

func newTheme(l *layout) fyne.Theme { return entryTheme{theme.DefaultTheme(), l} }

var themeColors = map[fyne.ThemeColorName]color.Color{
	theme.ColorNameBackground: kit.Ink, theme.ColorNameForeground: kit.Paper, theme.ColorNamePrimary: kit.Accent,
	theme.ColorNameInputBackground: kit.Ink, theme.ColorNameInputBorder: line, theme.ColorNamePlaceHolder: kit.Muted,
	theme.ColorNameSelection: lit, theme.ColorNameShadow: color.Transparent,
}

func (t entryTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if c, ok := themeColors[name]; ok {
		return c
	}
	return t.Theme.Color(name, theme.VariantDark)
}

func (t entryTheme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return t.layout.font(16, false).size
	case theme.SizeNameInnerPadding:
		return 9 * t.layout.scale
	case theme.SizeNameInputRadius:
		return radius * t.layout.scale
	}
	return t.Theme.Size(name) * t.layout.scale
}
