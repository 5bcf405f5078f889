package content

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPastedCharacterInAFileIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mod.toml")
	for line, want := range map[string]string{
		"name = “Belt”":          `“ (U+201C) is a curly quote; type the straight quote "`,
		"name = ‘Belt’":          "‘ (U+2018) is a curly quote; type the straight quote '",
		`name = "Zoë”`:           "” (U+201D) is a curly quote",
		`name = „Belt“`:          "„ (U+201E) is a curly quote",
		"name = \x93Belt\x94":    "the byte 0x93 is not UTF-8",
		"name = \"Zo\xeb\"":      "the byte 0xEB is not UTF-8",
		"width\u00a0= 3000":      "U+00A0 is a special space",
		"\u3000width = 3000":     "U+3000 is a special space",
		"width = 3\u202f000":     "U+202F is a special space",
		"width = 3000\u200b":     "U+200B is an invisible character",
		"\ufeffwidth = 3000":     "U+FEFF is an invisible character",
		"width = 3000\u2028":     "U+2028 is a special line break",
		"width ＝ 3000":           "＝ (U+FF1D) only looks like =",
		"width = ３０００":           "３ (U+FF13) only looks like 3",
		"width = ٣٠٠٠":           "٣ (U+0663) is a digit of another script",
		"width = -３":             "３ (U+FF13) only looks like 3",
		"width = –3000":          "– (U+2013) is a dash; type the hyphen -",
		"wіdth = 3000":           "і (U+0456) is not one of the letters a to z",
		`rocks = ["Zoë"，"b"]`:    "， (U+FF0C) only looks like ,",
		"width = 3000 🚀":         "🚀 (U+1F680) has no meaning here",
		`name = "Zoë" x # “why”`: "toml: ",
		`name = "Zoë`:            "toml: ",
	} {
		require.NoError(t, os.WriteFile(path, []byte("[arena.belt] # Zoë’s\n"+line+"\n"), 0o600))
		_, err := Load(path, nil)
		assert.ErrorContains(t, err, "mod.toml, line 2: "+want, "%q", line)
	}
}

func TestAPastedCharacterInASettingIsNamed(t *testing.T) {
	for set, want := range map[string]string{
		"enemy.speed_percent=“120”":     "“ (U+201C) is a curly quote",
		"“enemy.speed_percent=120”":     "“ (U+201C) is a curly quote",
		"enemy.speed_percent＝120":       "＝ (U+FF1D) only looks like =",
		"enemy.speed_percent=１２０":       "１ (U+FF11) only looks like 1",
		"enemy.speed_percent=120\u200e": "U+200E is an invisible character",
		"еnemy.speed_percent=120":       "е (U+0435) is not one of the letters a to z",
		"run.arenas=[“belt”]":           "“ (U+201C) is a curly quote",
	} {
		_, err := Load("", []string{set})
		assert.ErrorContains(t, err, want, set)
	}
	_, err := Load("", []string{"arena.belt.name=Zoë’s"})
	assert.NoError(t, err)
}
