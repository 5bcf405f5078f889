package pads

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/datafile"
)

const guid = "03000000790000001100000010010000"

func parsed(t *testing.T, controls string) Mapping {
	m, err := Parse(guid + ",Retro," + controls)
	require.NoError(t, err)
	return m
}

func TestEachKindOfBindingIsApplied(t *testing.T) {
	const controls = "a:b1,dpup:h0.1,dpleft:-a3,lefttrigger:a2,righttrigger:a4~,leftx:a0,lefty:a1~,-rightx:b0,+rightx:h0.2,y:b99,"
	m := parsed(t, controls)
	assert.Equal(t, guid+",Retro,"+controls, m.String())
	for name, c := range map[string]struct {
		raw  kit.Raw
		want kit.Pad
	}{
		"out of focus": {},
		"at rest":      {raw: kit.Raw{Buttons: []bool{false, false}, Axes: []float64{0, 0, -1, 0, 1}, Hats: []uint8{0}}},
		"one way": {
			kit.Raw{Buttons: []bool{true, true}, Axes: []float64{0.5, 1, 1, 1, 1}, Hats: []uint8{1}},
			kit.Pad{Buttons: kit.A | kit.Up | kit.LeftShoulder, Move: kit.Stick{X: 0.5, Y: -1}, Aim: kit.Stick{X: -1}},
		},
		"the other": {
			kit.Raw{Buttons: []bool{false, false}, Axes: []float64{-1, -0.5, -1, -1, -1}, Hats: []uint8{2 | 4}},
			kit.Pad{Buttons: kit.Left | kit.RightShoulder, Move: kit.Stick{X: -1, Y: 0.5}, Aim: kit.Stick{X: 1}},
		},
	} {
		c.want.Mapped, c.want.Raw = true, c.raw
		assert.Equal(t, c.want, m.Apply(kit.Pad{Raw: c.raw, Buttons: kit.Start}), name)
	}
}

func TestABadLineIsNamedAndTheOthersHold(t *testing.T) {
	for line, want := range map[string]string{
		"<!DOCTYPE html>":       `db, line 3: "<!DOCTYPE html>" is not a GUID of 32 hex digits. That line is not in use.`,
		guid:                    "line 3: a name and the controls must follow the GUID",
		guid + ",Pad,a=b0":      `line 3: "a=b0" needs a colon`,
		guid + ",Pad,a:b-1":     `line 3: "a:b-1" names no button`,
		guid + ",Pad,dpup:h0.3": `line 3: "dpup:h0.3" names no button`,
		"x\ny\nz":               "It is the first of 3 bad lines",
	} {
		var book Book
		assert.ErrorContains(t, book.Read("db", "# Pads\r\n"+guid+",Good,a:b0\r\n"+line), want)
		m, _ := book.Find(kit.Pad{GUID: guid})
		assert.Equal(t, "Good", m.Name)
	}
}

func TestALineIsFoundByItsModel(t *testing.T) {
	var book Book
	withChecksum := "0300ABCD" + guid[8:]
	require.NoError(t, book.Read("db", guid+",Early,a:b0,\n"+withChecksum+",Late,a:b1,guide:b8,crc:cdab,"))
	m, _ := book.Find(kit.Pad{GUID: guid, Mapped: true})
	assert.Equal(t, "Late", m.Name)
	newer := guid[:24] + "11010000"
	for pad, want := range map[*kit.Pad]bool{
		{GUID: newer}: true, {GUID: newer, Mapped: true}: false, {GUID: "05" + guid[2:]}: false, {GUID: ""}: false,
	} {
		_, found := book.Find(*pad)
		assert.Equal(t, want, found, "%+v", pad)
	}
}

func TestFilesAreReadAndAddedToAsTheyWereSaved(t *testing.T) {
	other := "05" + guid[2:]
	text := strings.Join([]string{
		other + ",Zoë's, a:b3 ,platform:" + Platform + ",", "", "  # Amiga", other + ",Theirs,a:b4,platform:Amiga,",
		"junk,Theirs,a:?,platform:Amiga,", "xinput,XInput Controller,a:b0,",
	}, "\n")
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		return encoded
	}
	for name, saved := range map[string]string{
		"plain": text + "\n", "no last line end": text, "Notepad": "\ufeff" + crlf, "Latin-1": "# Zo\xeb\n" + text,
		"UTF-16 LE": utf16(unicode.LittleEndian), "UTF-16 BE": utf16(unicode.BigEndian),
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, FileName)
		require.NoError(t, os.WriteFile(path, []byte(saved), 0o600))
		mine := parsed(t, "a:b7")
		mine.Name = "Pad, with\na comma"
		require.NoError(t, Keep(dir, mine), name)

		var book Book
		require.NoError(t, book.ReadFile(dir), name)
		m, _ := book.Find(kit.Pad{GUID: other})
		assert.Equal(t, "Zoë's", m.Name, name)
		m, _ = book.Find(kit.Pad{GUID: guid})
		assert.Equal(t, mine.bindings, m.bindings, name)
		now, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(string(now), saved), name)
	}
}

func TestAFileThatIsTooLargeIsLeftAlone(t *testing.T) {
	for _, size := range []int{datafile.MaxText - 5, datafile.MaxText + 1} {
		dir := t.TempDir()
		path := filepath.Join(dir, FileName)
		require.NoError(t, os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o600))
		require.ErrorIs(t, Keep(dir, parsed(t, "a:b0")), datafile.ErrTooLarge)
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.EqualValues(t, size, info.Size())
	}
}

func TestABrowsersPadsAreToldApart(t *testing.T) {
	const xbox, retro = "Xbox Pad (STANDARD GAMEPAD Vendor: 045e Product: 028e)", "79-11-Retro (USB)"
	var b Browser
	b.Set(Report{Slot: 2, ID: xbox, Standard: true, Buttons: []bool{7: true}, Axes: []float64{1, 0, 0, -1}})
	b.Set(Report{Slot: 0, ID: retro, Buttons: []bool{true}, Axes: []float64{1, 9.0 / 7}})
	all := b.Read()
	require.Len(t, all, 2)
	assert.Equal(t, []string{"Retro (USB)", "Xbox Pad"}, []string{all[0].Name, all[1].Name})
	assert.Equal(t, []kit.Buttons{0, kit.RightShoulder}, []kit.Buttons{all[0].Buttons, all[1].Buttons})
	assert.Equal(t, kit.Stick{Y: -1}, all[1].Aim)
	assert.False(t, all[0].Mapped)
	assert.Regexp(t, guidForm, all[0].GUID)
	assert.NotEqual(t, all[0].GUID, all[1].GUID)

	for value, ways := range map[float64]uint8{-1: 1, -3.0 / 7: 2, 1.0 / 7: 4, 5.0 / 7: 8, 1: 9, 23.0 / 7: 0} {
		b.Set(Report{Slot: 0, ID: retro, Axes: []float64{1, value}})
		assert.Equal(t, kit.Raw{Axes: []float64{1, 0}, Hats: []uint8{ways}}, b.Read()[0].Raw, "a hat at %v", value)
	}

	b.Remove(2)
	b.Set(Report{Slot: 1, ID: xbox, Standard: true, Buttons: []bool{true}})
	b.LetGo()
	assert.Equal(t, []kit.Pad{{Slot: 1, GUID: all[1].GUID, Name: "Xbox Pad", Mapped: true}}, b.Read()[1:])
}
