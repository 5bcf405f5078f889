package secure

import (
	"bytes"
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

func device(seed byte) *Device { return NewDevice(transport.Identity{seed}, rand.Reader) }

var host, guest, liar = device(1), device(2), device(3)

// shake passes the handshake's three messages through change.
func shake(change func(step int, msg []byte) []byte) (atGuest, atHost *Link, err error) {
	opening, first := guest.Open("here")
	answering, answer, err := host.Answer("here", change(0, first), []byte("Den"))
	if err != nil {
		return nil, nil, err
	}
	atGuest, _, proof, err := opening.Finish(change(1, answer))
	if err != nil {
		return nil, nil, err
	}
	atHost, err = answering.Finish(change(2, proof))
	return atGuest, atHost, err
}

func linked(t testing.TB) (atGuest, atHost *Link) {
	atGuest, atHost, err := shake(func(_ int, msg []byte) []byte { return msg })
	require.NoError(t, err)
	return atGuest, atHost
}

func TestTheHandshakeProvesBothFingerprintsAndShowsNeitherKey(t *testing.T) {
	var seen []byte
	atGuest, atHost, err := shake(func(_ int, msg []byte) []byte {
		seen = append(seen, msg...)
		return msg
	})
	require.NoError(t, err)
	assert.Equal(t, transport.Identity{1}.Fingerprint(), atGuest.Peer)
	assert.Equal(t, transport.Identity{2}.Fingerprint(), atHost.Peer)
	for _, secret := range [][]byte{host.key[32:], guest.key[32:], []byte("Den")} {
		assert.False(t, bytes.Contains(seen, secret))
	}
}

func TestEveryChangedOrCutHandshakeFails(t *testing.T) {
	for step, size := range []int{openingSize, answerHead + signedSize + len("Den") + tagSize, MaxFromGuest} {
		for at := range size {
			for _, spoil := range []func([]byte) []byte{
				func(msg []byte) []byte { return msg[:at] },
				func(msg []byte) []byte { return slices.Concat(msg[:at], []byte{msg[at] ^ 1}, msg[at+1:]) },
			} {
				_, _, err := shake(func(n int, msg []byte) []byte {
					if n != step {
						return msg
					}
					require.Len(t, msg, size)
					return spoil(msg)
				})
				require.ErrorIs(t, err, ErrHandshake, "message %d, byte %d", step, at)
			}
		}
	}
}

// Somebody in the middle has a link to each side, and passes on what the one signed to the other.
func TestASignatureIsOfNoUseOnAnotherLink(t *testing.T) {
	toHost, first := liar.Open("here")
	answering, answer, err := host.Answer("here", first, nil)
	require.NoError(t, err)
	_, out, in, err := toHost.state.ReadMessage(nil, answer[:answerHead])
	require.NoError(t, err)
	hostSigned, err := in.Decrypt(nil, nil, answer[answerHead:])
	require.NoError(t, err)

	opening, first := guest.Open("here")
	state := liar.handshake("here", false)
	_, _, _, _ = state.ReadMessage(nil, first)
	head, _, toGuest, _ := state.WriteMessage(nil, nil)
	_, _, _, err = opening.Finish(Sealer{toGuest}.record(head, hostSigned))
	require.ErrorIs(t, err, ErrHandshake)

	guestSigned := guest.sign(guestText(state.ChannelBinding(), host.fingerprint()))
	_, err = answering.Finish(Sealer{out}.record(nil, guestSigned))
	require.ErrorIs(t, err, ErrHandshake)
}

func TestRecordsOpenOnlyOnceAndInOrder(t *testing.T) {
	atGuest, atHost := linked(t)
	large := bytes.Repeat([]byte{7}, transport.MaxMessage)
	records := atGuest.Out.Seal(wire.Buffer(nil).Bytes(large).Text("next"))
	require.Len(t, records, 2)
	require.ErrorIs(t, atHost.In.Open(records[1]), ErrGarbled)
	require.ErrorIs(t, atGuest.In.Open(records[0]), ErrGarbled, "sent back to its maker")
	for i, want := range [][][]byte{{nil}, {large, []byte("next"), nil}} {
		require.NoError(t, atHost.In.Open(records[i]))
		for _, msg := range want {
			got, err := atHost.In.Next()
			require.NoError(t, err)
			assert.True(t, bytes.Equal(msg, got))
		}
	}
	require.ErrorIs(t, atHost.In.Open(records[1]), ErrGarbled)

	require.NoError(t, atGuest.In.Open(atHost.Out.Seal(wire.Buffer(nil).Var(transport.MaxMessage + 1))[0]))
	_, err := atGuest.In.Next()
	assert.ErrorIs(t, err, transport.ErrTooLarge)
}

func TestAVoucherLeadsFromEachEarlierHostOfTheRoom(t *testing.T) {
	const room = 7
	hosts, voucher := []*Device{device(0)}, Voucher(nil)
	for seed := range byte(17) {
		next := device(seed + 1)
		voucher = hosts[seed].Vouch(voucher, room, next.fingerprint())
		hosts = append(hosts, next)
	}
	assert.Len(t, voucher, MaxVoucher)
	last := hosts[17].fingerprint()
	for i, h := range hosts {
		assert.Equal(t, i > 0, voucher.Leads(PinOf(h.fingerprint()), room, last), "host %d", i)
	}
	pin := PinOf(hosts[5].fingerprint())
	assert.False(t, voucher.Leads(pin, room+1, last), "another room")
	thief := device(99)
	assert.False(t, voucher.Leads(pin, room, thief.fingerprint()), "another's voucher")
	assert.False(t, thief.Vouch(voucher, room, thief.fingerprint()).Leads(pin, room, thief.fingerprint()), "made longer")
}

func TestAPinIsAtLeastHalfAFingerprint(t *testing.T) {
	text := string(PinOf(host.fingerprint()))
	pin, err := ParsePin(strings.ToUpper(text))
	require.NoError(t, err)
	assert.True(t, pin.Takes(host.fingerprint()))
	assert.False(t, pin.Takes(liar.fingerprint()))
	for _, bad := range []string{"", text[1:], text + text + "0", text[:9] + "g" + text[10:]} {
		_, err := ParsePin(bad)
		assert.ErrorIs(t, err, ErrBadPin, bad)
	}
}

// FuzzStream hands the parsers what a peer with the link's keys may send.
func FuzzStream(f *testing.F) {
	f.Add([]byte(wire.Buffer(nil).Text("one").Text("two")))
	f.Add([]byte{0})
	f.Add(bytes.Repeat([]byte{0xff}, 11))
	f.Add([]byte(liar.Vouch(nil, 7, liar.fingerprint())))
	f.Fuzz(func(t *testing.T, stream []byte) {
		in, total := Opener{unread: stream}, 0
		for msg, _ := in.Next(); msg != nil; msg, _ = in.Next() {
			require.NotEmpty(t, msg)
			total += len(msg)
		}
		assert.LessOrEqual(t, total+in.Len(), len(stream))
		assert.False(t, Voucher(stream).Leads(PinOf(host.fingerprint()), 7, liar.fingerprint()))
	})
}
