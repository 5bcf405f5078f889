package content

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"darkcosmos/assets"
)

func overlay(t testing.TB, text string, sets ...string) (*Content, error) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return Load(path, sets)
}

func TestBuiltInContentSetsEveryKey(t *testing.T) {
	text, err := assets.Content.ReadFile("content.toml")
	require.NoError(t, err)
	d := draft{origins: map[string]origin{}}
	require.NoError(t, d.addFile("content.toml", text))
	for _, k := range Keys() {
		assert.NotNil(t, d.origins[k.Name], k.Name)
		assert.Less(t, k.Min, k.Max, k.Name)
		assert.True(t, k.Switch || k.Max > 1, "%s has no range", k.Name)
		assert.NotEmpty(t, k.Description, k.Name)
	}
	c := Default()
	assert.False(t, c.Pilot.Invulnerable)
	assert.EqualValues(t, 100, c.Enemy.SpeedPercent)
	assert.Equal(t, []string{"The Belt", "Broken Rings", "The Shoals"}, arenaNames(c))

	c.Arenas[0].Rocks[0].X++
	assert.NotEqual(t, c.ArenaHash(), Default().ArenaHash(), "each call returns a copy")
}

func TestEqualValuesGiveEqualBytes(t *testing.T) {
	want, err := Load("", []string{"enemy.speed_percent=7", " enemy.speed_percent = 120 ", "pilot.invulnerable=true"})
	require.NoError(t, err)
	assert.Equal(t, []Difference{{"enemy.speed_percent", "120", "100"}, {"pilot.invulnerable", "true", "false"}}, Diff(want, Default()))
	assert.NotEqual(t, Default().Hash(), want.Hash())
	assert.Equal(t, Default().ArenaHash(), want.ArenaHash())

	const plain = "[enemy]\nspeed_percent = 120\n[pilot]\ninvulnerable = true\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for _, text := range []string{
		plain, utf16, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"pilot.invulnerable=true # why not\n\nenemy = { speed_percent = 0x78 }\n[boss]",
	} {
		c, err := overlay(t, text)
		require.NoError(t, err)
		assert.Equal(t, want.Encode(), c.Encode())
	}
}

const ownArena = `run.arenas = ["yard", "belt"]
[arena.yard]
name = "The Yard"
width = 1000
height = 900
spawns = [[500, 450]]
rocks = [[200, 200, 50]]
`

func TestOverlayReplacesArenas(t *testing.T) {
	c, err := overlay(t, ownArena, "arena.belt.name=Home sweet home", "arena.belt.spawns=[[1,2]]")
	require.NoError(t, err)
	assert.Equal(t, Arena{"yard", "The Yard", 1000, 900, []Point{{500, 450}}, []Rock{{200, 200, 50}}, NoHazard, NoGuardian}, c.Arenas[0])
	c.Arenas[1].Rocks[3].Radius = 599
	assert.Equal(t, []Difference{
		{"run.arenas", "yard, belt", "belt, rings, shoals"},
		{"arena.belt.name", "Home sweet home", "The Belt"},
		{"arena.belt.spawns", "a list of 1", "a list of 4"},
		{"arena.belt.rocks[3]", c.Arenas[1].Rocks[3].String(), Default().Arenas[0].Rocks[3].String()},
	}, Diff(c, Default()))

	decoded, err := Decode(c.Encode())
	require.NoError(t, err)
	assert.Equal(t, c, decoded)
}

func TestFaultsNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"[enemy]\n\nsped_percent = 1":          `line 3: unknown key "enemy.sped_percent"; did you mean enemy.speed_percent?`,
		"invulnerable = true":                  `line 1: unknown key "invulnerable"; did you mean pilot.invulnerable?`,
		"[Enemy]\nSpeed = 1":                   `line 2: unknown key "Enemy.Speed"; did you mean enemy.speed_percent?`,
		"\n[music]":                            `line 2: unknown key "music"`,
		"[enemy]\nspeed_percent = 1001":        "line 2: enemy.speed_percent is 1001, and must be from 0 to 1000",
		"enemy.limit = 4294967297":             "line 1: enemy.limit is 4294967297, and must be from 1 to 20000",
		"[enemy]\nspeed_percent = 1.5":         "line 2: enemy.speed_percent has a decimal point",
		"[enemy]\nspeed_percent = '120'":       `line 2: enemy.speed_percent is the text "120", and must be a whole number from 0 to 1000`,
		"\npilot.invulnerable = 1":             "line 2: pilot.invulnerable is 1, and must be true or false",
		"[hull]\n\nscout = { health = 0 }":     "line 3: hull.scout.health is 0",
		"[enemy]\nlimit = 1\nlimit = 2":        "line 3: toml: key limit is already defined",
		"\n[enemy":                             "line 2: ",
		"\nrun.arenas = ['belt', 'moon']":      `line 2: arena "moon" is missing`,
		"run.arenas = []":                      "line 1: run.arenas must be a list of 1 to 8",
		"run.arenas = ['belt', 'belt']":        "line 1: run.arenas must be a list of 1 to 8 different",
		"\n[arena.belt]":                       `line 2: arena "belt" is empty`,
		"[arena.belt]\nrocks = []":             `line 2: arena "belt" is empty`,
		"[arena.belt]\nrocks = [[1, 2]]":       "line 2: arena.belt.rocks must be a list of [x, y, radius]",
		"[arena.belt]\nrocks = [[1, 2, 3]]":    `line 2: arena "belt" has rock 1 with a radius of 3`,
		"[arena.belt]\nwidth = 900":            `line 2: arena "belt" has rock`,
		"[arena.belt]\nhazard = 'lava'":        `line 2: arena.belt.hazard is the text "lava", and must be one of none, meteors`,
		"[arena.belt]\nrock = []":              `line 2: unknown key "arena.belt.rock"; did you mean arena.belt.rocks?`,
		"[arena.moon]\nwidth = 900":            `line 2: arena "moon" would not be played`,
		"[arena.belt]\nname = \"a\\u001b[2J\"": `line 2: arena "belt" needs a name`,
		"[arena.belt]\nrocks = [[400, 400, 600]]\nwidth = 800\nheight = 800": `line 2: arena "belt" has no open space`,
	} {
		_, err := overlay(t, text)
		assert.ErrorContains(t, err, "mine.toml, "+want)
	}
	for set, want := range map[string]string{
		"enemy.speed_percent":        "write KEY=VALUE",
		"enemy.speed_percent=fast":   `--set "enemy.speed_percent=fast": enemy.speed_percent is the text "fast"`,
		"enemy.speed_percent=1\nx=2": "is the text",
		"nothing=1":                  `unknown key "nothing"`,
	} {
		_, err := Load("", []string{set})
		assert.ErrorContains(t, err, want)
	}
	_, err := Load(filepath.Join(t.TempDir(), "absent.toml"), nil)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestDecodeRefuses(t *testing.T) {
	c, err := overlay(t, ownArena)
	require.NoError(t, err)
	good := c.Encode()
	for n := 0; n < len(good); n += 7 {
		_, err := Decode(good[:n])
		require.Error(t, err, "cut to %d bytes", n)
	}
	spoiled := func(spoil func(*Content)) []byte {
		c := Default()
		spoil(c)
		return c.Encode()
	}
	for want, data := range map[string][]byte{
		"newer Dark Cosmos":  append([]byte{edition + 1}, good[1:]...),
		"too many":           append(slices.Clone(good), 0),
		`"boss.spend" where`: bytes.Replace(good, []byte("boss.speed"), []byte("boss.spend"), 1),
		"wave.seconds is 0":  spoiled(func(c *Content) { c.Wave.Seconds = 0 }),
		"no arena":           spoiled(func(c *Content) { c.Arenas = nil }),
		"twice":              spoiled(func(c *Content) { c.Arenas[1] = c.Arenas[0] }),
		"has 0 spawns":       spoiled(func(c *Content) { c.Arenas[1].Spawns = nil }),
	} {
		_, err := Decode(data)
		assert.ErrorContains(t, err, want)
	}
}

// The fixture stands for the content in a stored replay. It is never rewritten.
func TestFirstEditionStillOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/edition-1.bin")
	require.NoError(t, err)
	known := keys
	defer func() { keys = known }()
	keys = append(Keys(), Key{Name: "zz.added_later", Since: edition + 1})

	c, err := Decode(data)
	require.NoError(t, err)
	assert.EqualValues(t, 120, c.Enemy.SpeedPercent)
	assert.Equal(t, []string{"The Belt"}, arenaNames(c))
	assert.Equal(t, Meteors, c.Arenas[0].Hazard, "it gets the built-in value of what it lacks")
}

// The fixture is all of release 1.0.0's built-in content, as a player would copy it to start a file.
func TestNoReleasedNumberChanges(t *testing.T) {
	released, err := Load("testdata/edition-1.toml", nil)
	require.NoError(t, err)
	assert.Empty(t, Diff(released, Default()), "players' files would change their meaning: add a key instead")
}

func arenaNames(c *Content) (names []string) {
	for _, a := range c.Arenas {
		names = append(names, a.Name)
	}
	return names
}

var update = flag.Bool("update", false, "rewrite the table of keys in docs/content-keys.md")

func TestDocsListEveryKey(t *testing.T) {
	const path, head = "../../../docs/content-keys.md", "| Key | Default | Range | Meaning |\n|---|---|---|---|\n"
	var table strings.Builder
	for _, k := range Keys() {
		fmt.Fprintf(&table, "| `%s` | %s | %s to %s | %s |\n", k.Name, k.Format(k.Get(&Default().Tunables)), k.Format(k.Min), k.Format(k.Max), k.Description)
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	before, listed, found := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), head)
	require.True(t, found)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(before+head+table.String()), 0o600))
		return
	}
	assert.Equal(t, table.String(), listed, "run go test ./internal/game/content -update")
}

func FuzzDecode(f *testing.F) {
	f.Add(Default().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := Decode(data); err == nil {
			again, err := Decode(c.Encode())
			require.NoError(t, err)
			require.Empty(t, Diff(c, again))
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(ownArena, "enemy.speed_percent=120")
	f.Add("[hull]\nscout = { health = 5 }\n[[a.b]]\nc = 1979-05-27", "arena.belt.rocks=[[1,2,30]]")
	f.Fuzz(func(t *testing.T, text, set string) {
		if c, err := overlay(t, text, set); err == nil {
			_, err = Decode(c.Encode())
			require.NoError(t, err, "what loads must also travel")
		}
	})
}
