package netplay

// The driver's own messages, between devices of one run that have lost each other:
//
//	0x10 side      room id u64, proof, host id u64, run id u64, epoch var, pilots (count, u64 each),
//	               relay address, pilots without a relay u8, pilots by the relay u8
//	0x11 yield     nothing
//	0x12 referral  fingerprint [32], address, relay address
//	0x13 proof     that a host belongs to the room, for a guest that has proved the same
//
// And from a host to a pilot that it has admitted:
//
//	0x14 voucher   from Device.Vouch

import (
	"crypto/sha256"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const (
	typeSide = 0x10 + iota
	typeYield
	typeReferral
	typeProof
	typeVoucher

	maxAddress = 64
)

// side is what one host of a run tells another of itself.
type side struct {
	room  uint64
	proof []byte // from lobby.Roster.Prove
	// id is random. It tells apart two copies on one device, and shows a host that it has called itself.
	id, run uint64
	epoch   uint32
	// pilots stand for the ticket keys and places of those who are flying there. A lobby has none.
	pilots []uint64
	relay  string
	// lanOnly counts those of them who cannot use a relay, and relayOnly those who came by it.
	lanOnly, relayOnly uint8
}

func (s side) message() []byte {
	b := wire.Buffer{typeSide}.U64(s.room).Bytes(s.proof).U64(s.id).U64(s.run).Var(s.epoch).Var(uint32(len(s.pilots)))
	for _, pilot := range s.pilots {
		b = b.U64(pilot)
	}
	return b.Text(s.relay).U8(s.lanOnly).U8(s.relayOnly)
}

func parseSide(msg []byte) (s side, ok bool) {
	r := wire.NewReader(msg)
	if r.U8() != typeSide {
		return s, false
	}
	s = side{room: r.U64(), proof: r.Bytes(sha256.Size), id: r.U64(), run: r.U64(), epoch: r.Var()}
	for range r.Count(session.Seats) {
		s.pilots = append(s.pilots, r.U64())
	}
	s.relay, s.lanOnly, s.relayOnly = readAddress(r), r.U8(), r.U8()
	return s, r.Done() == nil
}

func readAddress(r *wire.Reader) string { return plaintext.Clean(r.Text(maxAddress)) }

// referral says where the run's host is: on the LAN, at the relay, or both.
type referral struct {
	host  Target
	relay string
}

// sendTo leaves out the LAN's address for a device that is not on it.
func (r referral) sendTo(conn transport.Conn) {
	if remote, _ := conn.Remote(); remote.Relayed {
		r.host.Address = ""
	}
	conn.Send(session.Reliable, wire.Buffer{typeReferral}.Raw(r.host.Fingerprint[:]).Text(r.host.Address).Text(r.relay))
}

// parseReferral reads one that came over a connection, and keeps only what means something on this side of it.
func parseReferral(msg []byte, over transport.Conn) (referral, bool) {
	if len(msg) == 0 || msg[0] != typeReferral {
		return referral{}, false
	}
	r := wire.NewReader(msg[1:])
	var host lobby.Fingerprint
	r.Fill(host[:])
	address, relay := readAddress(r), readAddress(r)
	remote, _ := over.Remote()
	if remote.Relayed {
		address = ""
	}
	return referral{Target{Address: seenFrom(remote.Address, address), Fingerprint: host}, relay}, r.Done() == nil
}
