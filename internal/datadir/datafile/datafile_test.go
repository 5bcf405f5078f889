package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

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

func TestWhatAKilledWriterLeftIsCleared(t *testing.T) {
	dir := t.TempDir()
	stays := map[string]bool{"a.dcsave.new-12": false, "b.dcsave.new-345": false, "a.dcsave.new-idea": true, "letter.txt.new-1": true}
	for name := range stays {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		require.NoError(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-2*abandonedAfter)))
	}
	const beingWritten = "a.dcsave.new-6"
	stays[beingWritten] = true
	require.NoError(t, os.WriteFile(filepath.Join(dir, beingWritten), nil, 0o600))
	require.NoError(t, Replace(filepath.Join(dir, "a.dcsave"), nil))
	require.NoError(t, Replace(filepath.Join(dir, "mine.txt"), nil))
	for name, want := range stays {
		_, err := os.Stat(filepath.Join(dir, name))
		assert.Equal(t, want, err == nil, name)
	}
}

func TestNoShapeOfFileTakesLong(t *testing.T) {
	numbered := func(format string, count int) string {
		var b strings.Builder
		for i := range count {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	for shape, text := range map[string]string{
		"keys":             numbered("k%d=1\n", 100_000),
		"tables":           numbered("[k%d]\n", 100_000),
		"arrays of tables": numbered("[[k%d]]\n", 90_000),
		"an inline table":  "a={" + numbered("k%d=1,", 100_000) + "z=1}",
		"a dotted key":     strings.Repeat("a.", 400_000) + "a=1",
		"nested arrays":    "a=" + strings.Repeat("[", 400_000) + strings.Repeat("]", 400_000),
		"nested tables":    "a=" + strings.Repeat("{a=", 200_000) + "1" + strings.Repeat("}", 200_000),
		"late keys":        strings.Repeat("\n", 900_000) + numbered("k%d=1\n", maxKeys-1),
		"long keys":        numbered(strings.Repeat("k", 230)+"%04d=1\n", maxKeys-1),
	} {
		start := time.Now()
		_, err := file(t, "format = 1\n"+text).Load()
		assert.ErrorContains(t, err, "counter.toml.damaged-1", shape)
		assert.Less(t, time.Since(start), 3*time.Second, shape)
	}
}
