package profile

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var remote = Profile{Gold: 300, Hull: "scout", Bought: map[string]int{"lance": 1, "armour": 2}}

func TestRemoteBytesStay(t *testing.T) {
	assert.Equal(t, "ac02"+"0573636f7574"+"02"+"0661726d6f757202"+"056c616e636501", hex.EncodeToString(remote.Encode()))
	assert.Equal(t, "056c616e636501", hex.EncodeToString(Order{"lance", 1}.Encode()))
}

func FuzzRemote(f *testing.F) {
	f.Add(remote.Encode(), Order{"armour", 3}.Encode())
	f.Add(New().Encode(), Order{"striker", 0}.Encode())
	f.Fuzz(func(t *testing.T, progress, wish []byte) {
		p, _ := Decode(progress)
		if order, err := DecodeOrder(wish); err == nil {
			_ = p.Fill(order)
		}
		again, err := Decode(p.Encode())
		require.NoError(t, err)
		require.Equal(t, p, again)
	})
}
