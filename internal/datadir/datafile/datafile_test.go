package datafile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

type counter struct {
	Name  string `toml:"name"`
	Count int    `toml:"count"`
}

func file(t *testing.T, text string) File[counter] {
	f := File[counter]{Path: filepath.Join(t.TempDir(), "counter.toml"), Format: 1, Default: func() counter { return counter{Name: "default"} }}
	if text != "" {
		require.NoError(t, os.WriteFile(f.Path, []byte(text), 0o600))
	}
	return f
}

func increase(c *counter) error {
	c.Count++
	return nil
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const text = "# mine\r\nname = 'Zoë'\r\nformat = 1\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		value, err := file(t, saved).Load()
		require.NoError(t, err)
		assert.Equal(t, counter{Name: "Zoë"}, value)
	}
}

func TestDamagedFileIsSetAsideAndNeverOverwritten(t *testing.T) {
	f := file(t, "")
	var kept []string
	for text, cause := range map[string]string{
		"format = 1\ncount = [":     "counter.toml, line 2",
		"format = 1\n\ncuont = 1":   `line 3: unknown key "cuont"`,
		"format = 1\ncount = 'x'":   "line 2",
		"count = 1":                 `"format = 1" is missing`,
		string(make([]byte, 2<<20)): "limit of 1 MiB",
	} {
		require.NoError(t, os.WriteFile(f.Path, []byte(text), 0o600))
		value, err := f.Update(increase)
		aside, ok := errors.AsType[*SetAsideError](err)
		require.True(t, ok, err)
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, counter{"default", 1}, value)
		assert.NotContains(t, kept, aside.KeptAs)
		kept = append(kept, aside.KeptAs)
		data, err := os.ReadFile(aside.KeptAs)
		require.NoError(t, err)
		assert.True(t, bytes.Equal([]byte(text), data))
	}
}

func TestNewerFileIsRefusedAndLeftAlone(t *testing.T) {
	const text = "format = 2\nnew = true"
	f := file(t, text)
	_, err := f.Update(increase)
	assert.ErrorContains(t, err, "counter.toml is from a newer Dark Cosmos")
	data, _ := os.ReadFile(f.Path)
	assert.Equal(t, text, string(data))
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	f := file(t, "")
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			_, err := f.Update(increase)
			assert.NoError(t, err)
		})
	}
	all.Wait()
	value, err := f.Load()
	require.NoError(t, err)
	assert.Equal(t, 20, value.Count)
}

func TestLogStartsAfreshAtItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "logs", "a.log")
	require.NoError(t, AppendLine(path, string(make([]byte, maxLog))))
	require.NoError(t, AppendLine(path, "next"))
	data, _ := os.ReadFile(path)
	assert.Equal(t, "next\n", string(data))
	assert.FileExists(t, path+".old")
}

func TestLimitOfATextFile(t *testing.T) {
	_, err := ReadText(file(t, strings.Repeat("#", MaxText)).Path)
	assert.NoError(t, err)
	_, err = ReadText(file(t, strings.Repeat("#", MaxText+1)).Path)
	assert.ErrorIs(t, err, ErrTooLarge)
}
