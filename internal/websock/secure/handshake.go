// Package secure encrypts a link between a guest and its host, and proves both devices' keys. It has no
// socket, clock or goroutine.
//
// The handshake is Noise_NN_25519_ChaChaPoly_SHA256. Each side then signs its hash with the Ed25519 key
// of its QUIC certificate, so a device has one fingerprint on every transport.
//
//	guest   opening  e [32]
//	host    answer   e, ee [48]; sealed: key [32], signature [64] of the hash, greeting
//	guest   proof    sealed: key [32], signature [64] of the hash and the host's fingerprint
//
// Records follow: see Sealer.
package secure

import (
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"io"
	"slices"

	"github.com/flynn/noise"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

const (
	openingSize, answerHead = 32, 32 + tagSize
	signedSize              = ed25519.PublicKeySize + ed25519.SignatureSize
	// MaxFromGuest bounds a guest's messages in the handshake.
	MaxFromGuest = signedSize + tagSize
	// MaxGreeting bounds a host's greeting.
	MaxGreeting = MaxRecord - answerHead - signedSize - tagSize
)

// ErrHandshake means that the other side sent something else than its part of the handshake.
var ErrHandshake = errors.New("it did not prove its key")

// Device is one end of any number of links.
type Device struct {
	key    ed25519.PrivateKey
	random io.Reader
}

// NewDevice takes the links' keys from random, which must not fail.
func NewDevice(id transport.Identity, random io.Reader) *Device {
	return &Device{key: ed25519.NewKeyFromSeed(id[:]), random: random}
}

// sign returns the public key and its signature.
func (d *Device) sign(text []byte) []byte {
	return slices.Concat(d.key[ed25519.SeedSize:], ed25519.Sign(d.key, text))
}

func (d *Device) fingerprint() transport.Fingerprint { return sha256.Sum256(d.key[ed25519.SeedSize:]) }

// signer checks what sign returned, at the start of signed.
func signer(signed, text []byte) (transport.Fingerprint, bool) {
	r := wire.NewReader(signed)
	key, signature := r.Raw(ed25519.PublicKeySize), r.Raw(ed25519.SignatureSize)
	if r.Err() != nil || !ed25519.Verify(key, text, signature) {
		return transport.Fingerprint{}, false
	}
	return sha256.Sum256(key), true
}

func hostText(hash []byte) []byte { return wire.Buffer("darkcosmos link host ").Raw(hash) }

func guestText(hash []byte, host transport.Fingerprint) []byte {
	return wire.Buffer("darkcosmos link guest ").Raw(hash).Raw(host[:])
}

func (d *Device) handshake(place string, guest bool) *noise.HandshakeState {
	state, _ := noise.NewHandshakeState(noise.Config{ // it fails only for a preshared key
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256),
		Pattern:     noise.HandshakeNN, Initiator: guest, Random: d.random,
		Prologue: wire.Buffer("darkcosmos link 1 ").Text(place),
	})
	return state
}

// Link is an established link. Its halves may be used by a goroutine each.
type Link struct {
	// Peer is the fingerprint of the key that the other side has proved.
	Peer transport.Fingerprint
	Out  Sealer
	In   Opener
}

// Opening is a guest's handshake until the host has answered.
type Opening struct {
	device *Device
	state  *noise.HandshakeState
}

// Open begins a link as its guest, and returns the first message. Both sides must name the same place,
// so that a link to one room cannot be passed on to another.
func (d *Device) Open(place string) (*Opening, []byte) {
	o := &Opening{device: d, state: d.handshake(place, true)}
	msg, _, _, _ := o.state.WriteMessage(nil, nil) // it fails only if random does
	return o, msg
}

// Finish takes the host's answer, once. Send the proof only if the link's Peer is a host that will do.
func (o *Opening) Finish(answer []byte) (link *Link, greeting, proof []byte, err error) {
	if len(answer) < answerHead {
		return nil, nil, nil, ErrHandshake
	}
	_, out, in, err := o.state.ReadMessage(nil, answer[:answerHead])
	if err != nil {
		return nil, nil, nil, ErrHandshake
	}
	hash := o.state.ChannelBinding()
	signed, _ := in.Decrypt(nil, nil, answer[answerHead:]) // nothing has no signer
	host, ok := signer(signed, hostText(hash))
	if !ok {
		return nil, nil, nil, ErrHandshake
	}
	link = &Link{Peer: host, Out: Sealer{out}, In: Opener{cipher: in}}
	return link, signed[signedSize:], link.Out.record(nil, o.device.sign(guestText(hash, host))), nil
}

// Answering is a host's handshake until the guest has proved its key.
type Answering struct {
	link   Link
	toSign []byte
}

// Answer takes a guest's first message, and returns the host's. Anyone who opens a link can read the greeting.
func (d *Device) Answer(place string, opening, greeting []byte) (*Answering, []byte, error) {
	if len(opening) != openingSize {
		return nil, nil, ErrHandshake
	}
	state := d.handshake(place, false)
	_, _, _, _ = state.ReadMessage(nil, opening) // any 32 bytes are a key, and a weak one fails next
	head, in, out, err := state.WriteMessage(nil, nil)
	if err != nil {
		return nil, nil, ErrHandshake
	}
	hash := state.ChannelBinding()
	a := &Answering{link: Link{Out: Sealer{out}, In: Opener{cipher: in}}, toSign: guestText(hash, d.fingerprint())}
	return a, a.link.Out.record(head, append(d.sign(hostText(hash)), greeting...)), nil
}

// Finish takes the guest's proof, once.
func (a *Answering) Finish(proof []byte) (*Link, error) {
	signed, _ := a.link.In.cipher.Decrypt(nil, nil, proof) // nothing has no signer
	guest, ok := signer(signed, a.toSign)
	if !ok {
		return nil, ErrHandshake
	}
	a.link.Peer = guest
	return &a.link, nil
}
