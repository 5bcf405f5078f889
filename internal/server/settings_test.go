package server

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
)

func TestAdvertised(t *testing.T) {
	for host, want := range map[string]string{
		"": "", "0.0.0.0": "", "10.0.0.5": "10.0.0.5:7777", "10.0.0.5:9": "10.0.0.5:9", "fd00::1": "[fd00::1]:7777",
		"[fd00::1]": "[fd00::1]:7777", "[fd00::1]:9": "[fd00::1]:9", "den.local": "den.local:7777", "den.local:9": "den.local:9",
	} {
		got, err := advertised(host, 7777)
		assert.NoError(t, err)
		assert.Equal(t, want, got, host)
	}
}

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"400,300", " 1.5 , 2e3 ", "NaN,1", "1,2,3", "[fd00::1]:9", "den.local"} {
		f.Add(seed)
	}
	base := content.Default()
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = advertised(text, 7777)
		if c, err := (&DefaultSpawn{text}).Apply(base); err == nil {
			_, err = content.Decode(c.Encode())
			require.NoError(t, err, "clients must be able to take it")
		}
	})
}
