package profile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/game"
)

func storeWith(t testing.TB, text string) Store {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "profile.toml"), []byte(text), 0o600))
	return Open(dir)
}

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/format-1.toml")
	require.NoError(t, err)
	return string(text)
}

func TestFormat1(t *testing.T) {
	store := storeWith(t, fixture(t))
	p, err := store.Bank("run-1", 40)
	require.NoError(t, err)
	assert.EqualValues(t, 75, p.Gold)
	assert.Equal(t, game.Setup{
		Hull: game.Bulwark, Boosts: [game.BoostCount]uint8{game.Armour: 2}, Unlocked: [game.WeaponCount]bool{game.Lance: true},
	}, p.Setup())
	written, err := os.ReadFile(store.file.Path)
	require.NoError(t, err)
	assert.Equal(t, fixture(t), string(written))
}

func TestBankAddsEachCoinOnce(t *testing.T) {
	dir := t.TempDir()
	var all sync.WaitGroup
	for _, total := range []int32{10, 30, 30, 20, 0, -5} {
		for _, run := range []string{"a", "\xff\x00"} {
			all.Go(func() {
				_, err := Open(dir).Bank(run, total)
				assert.NoError(t, err)
			})
		}
	}
	all.Wait()
	p, err := Open(dir).Load()
	require.NoError(t, err)
	assert.EqualValues(t, 60, p.Gold)
	_, err = Open(dir).Bank("", 5)
	assert.Error(t, err)
}

func TestBankForgetsTheRunsLongestUnused(t *testing.T) {
	text := "format = 1\n"
	for i := range maxRuns {
		text += fmt.Sprintf("[[runs]]\nid = '%d'\ngold = 5\n", i)
	}
	store := storeWith(t, text)
	var p Profile
	for _, run := range []string{"0", "new", "0"} {
		var err error
		p, err = store.Bank(run, 5)
		require.NoError(t, err)
	}
	assert.EqualValues(t, 5, p.Gold)
	assert.Len(t, p.Runs, maxRuns)
	assert.Equal(t, "2", p.Runs[0].ID)
}

func TestBuyingEverything(t *testing.T) {
	store := Open(t.TempDir())
	p, err := store.Load()
	require.NoError(t, err)
	assert.Zero(t, p.Setup())
	_, err = store.Buy("lance")
	assert.ErrorContains(t, err, "Lance costs 240 gold and you have 0")
	_, err = store.Choose(game.Striker)
	assert.ErrorContains(t, err, "don't own")

	p, err = store.Bank("jackpot", 100_000)
	require.NoError(t, err)
	for i := range p.Shop() {
		for item := p.Shop()[i]; item.Level < item.MaxLevel; item = p.Shop()[i] {
			before := p.Gold
			p, err = store.Buy(item.ID)
			require.NoError(t, err)
			require.Positive(t, item.Price)
			require.Equal(t, before-item.Price, p.Gold)
		}
		_, err = store.Buy(p.Shop()[i].ID)
		assert.ErrorContains(t, err, "all there is")
	}
	p, err = store.Choose(game.Striker)
	require.NoError(t, err)
	setup, err := game.DecodeSetup(p.Setup().Encode())
	require.NoError(t, err)
	assert.Equal(t, game.Striker, setup.Hull)
	assert.Equal(t, [game.BoostCount]uint8{5, 5, 5, 5}, setup.Boosts)
	for u := range game.UpgradeCount {
		assert.False(t, setup.Locked(u), "%v", u)
	}
}

func TestDamagedOrNewerFileIsKept(t *testing.T) {
	for _, edit := range [][3]string{
		{"gold = 75", "gold = -1", "gold is -1"}, {"armour = 2", "armour = 6", "bought.armour is 6"},
		{"bulwark = 1", "", "not a hull that you own"}, {"lance", "laser", `no "laser"`},
	} {
		text := strings.Replace(fixture(t), edit[0], edit[1], 1)
		p, err := storeWith(t, text).Bank("next", 9)
		aside, ok := errors.AsType[*datafile.SetAsideError](err)
		require.True(t, ok, "%v", err)
		assert.ErrorContains(t, err, edit[2])
		assert.EqualValues(t, 9, p.Gold)
		kept, err := os.ReadFile(aside.KeptAs)
		require.NoError(t, err)
		assert.Equal(t, text, string(kept))
	}
	_, err := storeWith(t, "format = 2").Bank("next", 9)
	assert.ErrorContains(t, err, "newer Dark Cosmos")
}

func FuzzLoad(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		p, _ := storeWith(t, text).Load()
		_, err := game.DecodeSetup(p.Setup().Encode())
		require.NoError(t, err)
	})
}
