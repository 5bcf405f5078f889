package known

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
)

var (
	mac = Host{"Zoë’s Mac", "192.168.50.10:7777", [32]byte{1}}
	tv  = Host{"Den TV", "den-tv.local:7790", [32]byte{2}}
)

func fixture(t testing.TB) []byte {
	text, err := os.ReadFile("testdata/format1.toml")
	require.NoError(t, err)
	return text
}

func holding(t *testing.T, text []byte) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "hosts.toml"), text, 0o600))
	return dir
}

func list(t *testing.T, dir string) []Host {
	hosts, err := List(dir)
	require.NoError(t, err)
	return hosts
}

func TestFormat1IsReadAndWritten(t *testing.T) {
	assert.Equal(t, []Host{mac, tv}, list(t, holding(t, fixture(t))))
	dir := t.TempDir()
	require.NoError(t, Remember(dir, tv))
	require.NoError(t, Remember(dir, mac))
	written, err := os.ReadFile(filepath.Join(dir, "hosts.toml"))
	require.NoError(t, err)
	assert.Equal(t, string(fixture(t)), string(written))
}

func TestAHostThatMovedIsKeptOnce(t *testing.T) {
	dir, moved := holding(t, fixture(t)), tv
	moved.Address = "192.168.50.11:7777"
	require.NoError(t, Remember(dir, moved))
	assert.Equal(t, []Host{moved, mac}, list(t, dir))
}

func TestManyWritersKeepTheListWholeAndBounded(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range Max + 4 {
		writers.Go(func() { assert.NoError(t, Remember(dir, Host{Name: fmt.Sprint(i), Address: fmt.Sprint("host", i)})) })
	}
	writers.Wait()
	kept, err := file(dir).Load()
	require.NoError(t, err)
	assert.Len(t, kept.Hosts, Max)
}

func TestADamagedFileIsSetAside(t *testing.T) {
	dir := holding(t, []byte("format = 1\n[[host]]\nfingerprint = '01'\n"))
	var aside *datafile.SetAsideError
	require.ErrorAs(t, Remember(dir, tv), &aside)
	assert.FileExists(t, aside.KeptAs)
	assert.Equal(t, []Host{tv}, list(t, dir))
}

func TestChanged(t *testing.T) {
	remembered := []Host{mac, tv}
	for h, warned := range map[Host]bool{
		mac: false,
		{mac.Name, "10.0.0.1:7777", mac.Fingerprint}: false,
		{tv.Name, mac.Address, tv.Fingerprint}:       false, // the router swapped their addresses
		{"New", "10.0.0.1:7777", [32]byte{3}}:        false,
		{"New", mac.Address, [32]byte{3}}:            true,
		{mac.Name, "10.0.0.1:7777", [32]byte{3}}:     true,
		{mac.Name, mac.Address, tv.Fingerprint}:      true, // one remembered host poses as another
	} {
		assert.Equal(t, warned, Changed(remembered, h) != "", "%v", h)
	}
}

func FuzzList(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		hosts, err := List(holding(t, text))
		require.LessOrEqual(t, len(hosts), Max)
		require.True(t, err == nil || len(hosts) == 0)
	})
}
