package relay

// Apps of release 1.0.0 do not encrypt. Nothing is played with them, but each side is told why:
//
//	guest   nonce [32]
//	host    key [32]; signature [64] of the code, the nonce and the rest; room id u64; room name
//	guest   hello

import (
	"crypto/ed25519"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/lobby"
)

const (
	nonceSize = 32
	// sealedMark starts each side's part. It has a nonce's size, so a host of 1.0.0 answers in its own way.
	sealedMark = "darkcosmos: this link is sealed."
	// helloStart is the part of a hello that every protocol version has, and oldProtocol the version of 1.0.0.
	helloStart, oldProtocol = 7, 1
)

// oldAnswer gets an old guest as far as its hello. The key is nobody's, and the room is not named.
func oldAnswer(code Code, nonce []byte) []byte {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	rest := wire.Buffer(nil).U64(1).Text(code.Address())
	signature := ed25519.Sign(key, wire.Buffer("darkcosmos relay host ").Text(string(code)).Raw(nonce).Raw(rest))
	return wire.Buffer(nil).Raw(key[ed25519.SeedSize:]).Raw(signature).Raw(rest)
}

// oldRefusal refuses whatever the hello says, since its start alone never parses.
func oldRefusal(hello []byte) []byte {
	_, refusal := lobby.ParseHello(hello[:min(len(hello), helloStart)])
	return refusal.Reject()
}

// oldHostsRefusal is what an old host would say to a hello. None is sent, or a relay could ask for one in the clear.
func oldHostsRefusal() string {
	return lobby.Build{Protocol: oldProtocol}.Admits(lobby.Build{Protocol: lobby.Protocol}).Text
}
