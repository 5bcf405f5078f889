package settings

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
)

func stored(t *testing.T, text string) datafile.File[Settings] {
	file := File(t.TempDir())
	require.NoError(t, os.WriteFile(file.Path, []byte(text), 0o600))
	return file
}

func TestFormat1IsReadAndWrittenUnchanged(t *testing.T) {
	fixture, err := os.ReadFile("testdata/settings-format-1.toml")
	require.NoError(t, err)
	file := stored(t, string(fixture))
	got, err := file.Update(func(*Settings) error { return nil })
	require.NoError(t, err)
	assert.Equal(t, Settings{
		Name: "Zoë’s Mac", TV: true, Muted: true, Overlay: true, ControlsSeen: true, Relay: "wss://relay.example", RelayList: true,
		Keys: Keys{"I", "J", "K", "L", "LeftShift", ";", "U", "Tab", "Y", "F1", "F3"},
	}, got)
	written, err := os.ReadFile(file.Path)
	require.NoError(t, err)
	assert.Equal(t, string(fixture), string(written))
}

func TestAFileEditedByHandIsRead(t *testing.T) {
	got, err := stored(t, "\ufeffformat = 1\r\n# mine\r\nname = \" Ada \"\r\n[keys]\r\ndash = \"leftshift\"\r\n").Load()
	require.NoError(t, err)
	want := Default()
	want.Name, want.Keys.Dash = "Ada", "LeftShift"
	assert.Equal(t, want, got)
}

func TestADamagedFileIsSetAsideWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"name = '" + strings.Repeat("x", 65) + "'": "limit is 64",
		"[keys]\ndash = 'Escape'":                  `"Escape" is not a key`,
		"[keys]\ndash = 'w'":                       "both have the key W",
	} {
		got, err := stored(t, "format = 1\n"+text).Load()
		var aside *datafile.SetAsideError
		require.ErrorAs(t, err, &aside)
		assert.ErrorContains(t, err, cause)
		assert.FileExists(t, aside.KeptAs)
		assert.Equal(t, Default(), got)
	}
}

func TestASeatIsLostOnlyWhenItsProgramHasGone(t *testing.T) {
	const room = 0xfedc_ba98_7654_3210
	dir := t.TempDir()
	seat, other := OpenSeat(dir), OpenSeat(dir)
	seat.Take("Ada", room)
	assert.Zero(t, other.Lost("Ada"))
	seat.Lose()
	assert.Equal(t, uint64(room), other.Lost("Ada"))
	assert.Zero(t, other.Lost("Bo"))
	seat.Leave()
	assert.Zero(t, other.Lost("Ada"))
}

func TestSeatFormat1IsRead(t *testing.T) {
	seat := OpenSeat(t.TempDir())
	require.NoError(t, os.WriteFile(seat.file.Path, []byte("format = 1\npilot = 'Ada'\nroom = '00000000000000ff'\n"), 0o600))
	assert.EqualValues(t, 255, seat.Lost("Ada"))
}

func FuzzLoad(f *testing.F) {
	f.Add("format = 1\nname = 'Ada'\n[keys]\nup = 'i'")
	f.Add("format = 2")
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := stored(t, text).Load()
		assert.NoError(t, check(&got), "whatever is loaded is fit to use")
	})
}
