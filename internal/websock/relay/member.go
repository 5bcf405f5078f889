package relay

import (
	"slices"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// maxUnread and maxUnsentBulk bound one guest's queues, in bytes. The second holds a resync's two largest states.
const maxUnread, maxUnsentBulk = 1 << 20, 20 << 20

// member is a host's transport.Conn to one guest.
type member struct {
	hub    *hub
	id     uint32
	remote transport.Remote
	since  time.Duration
	// step takes the guest's next record. sealed is set once that has proved its key.
	step   func(record []byte) error
	sealed *secure.Link

	unsent    wire.Buffer
	bulk      [][]byte
	bulkBytes int
	err       error
}

func (m *member) take(data []byte) {
	for len(data) > 0 && m.err == nil {
		var record []byte
		record, data = unpack(data)
		if record == nil || m.step(record) != nil {
			m.end(transport.ErrClosed)
			m.hub.queue(m.id, nil)
		}
	}
}

func (m *member) takeMark(mark []byte) error {
	switch {
	case string(mark) == sealedMark:
		m.step = m.takeOpening
	case len(mark) == nonceSize:
		m.hub.queue(m.id, oldAnswer(m.hub.claim.Code, mark))
		m.step = m.takeOldHello
	default:
		return secure.ErrHandshake
	}
	return nil
}

func (m *member) takeOldHello(hello []byte) error {
	m.hub.queue(m.id, oldRefusal(hello))
	return secure.ErrHandshake
}

func (m *member) takeOpening(opening []byte) error {
	h := m.hub
	said := greeting{h.room, h.client.voucher}
	answering, answer, err := h.client.device.Answer(string(h.claim.Code), opening, said.bytes())
	if err != nil {
		return err
	}
	h.queue(m.id, append([]byte(sealedMark), answer...))
	m.step = func(proof []byte) error { return m.takeProof(answering, proof) }
	return nil
}

func (m *member) takeProof(answering *secure.Answering, proof []byte) error {
	sealed, err := answering.Finish(proof)
	if err != nil {
		return err
	}
	m.sealed, m.step = sealed, m.takeRecord
	m.remote.Fingerprint, m.remote.Address = sealed.Peer, m.hub.claim.Code.Address()
	m.hub.accepted = append(m.hub.accepted, m)
	return nil
}

func (m *member) takeRecord(record []byte) error {
	if m.sealed.In.Len()+len(record) > maxUnread {
		m.sealed.In.Discard()
		return transport.ErrBacklog
	}
	return m.sealed.In.Open(record)
}

// seal hands the hub what was sent since the last time.
func (m *member) seal() {
	if len(m.unsent) > 0 {
		for _, record := range m.sealed.Out.Seal(m.unsent) {
			m.hub.queue(m.id, record)
		}
		m.unsent = m.unsent[:0]
	}
}

// end leaves what has come to be polled.
func (m *member) end(why error) {
	m.err, m.bulk = why, nil
	m.hub.members = slices.DeleteFunc(m.hub.members, func(other *member) bool { return other == m })
}

func (m *member) Remote() (transport.Remote, bool) { return m.remote, true }

func (m *member) Send(lane session.Lane, msg []byte) {
	switch {
	case m.err != nil, lane == session.Repeat:
	case lane != session.Bulk:
		m.unsent = m.unsent.Bytes(msg)
	case m.bulkBytes > maxUnsentBulk:
		m.Abort()
		m.err = transport.ErrBacklog
	default:
		m.bulk, m.bulkBytes = append(m.bulk, msg), m.bulkBytes+len(msg)
	}
}

func (m *member) Flush() { m.hub.flush() }

func (m *member) Poll() ([]byte, error) {
	msg, err := m.sealed.In.Next()
	if err != nil {
		m.Abort()
	}
	if msg == nil {
		return nil, m.err
	}
	return msg, nil
}

// Close has the relay close the guest's socket, after all that went before.
func (m *member) Close() {
	if m.sealed != nil {
		m.sealed.In.Discard()
	}
	if m.err == nil {
		m.seal()
		m.hub.queue(m.id, nil)
		m.end(transport.ErrClosed)
	}
}

func (m *member) Abort() { m.Close() }
