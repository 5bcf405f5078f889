package relay

import (
	"crypto/sha256"
	"slices"
	"time"

	"darkcosmos/session"
	"darkcosmos/transport"
)

// maxUnread and maxUnsentBulk bound one guest's queues, in bytes. The second holds a resync's two largest states.
const maxUnread, maxUnsentBulk = 1 << 20, 20 << 20

// member is a host's transport.Conn to one guest.
type member struct {
	hub     *hub
	id      uint32
	remote  transport.Remote
	since   time.Duration
	nonce   []byte // ours, once its own is answered
	greeted bool   // it has proved its key, or gone on without

	unread    []byte
	bulk      [][]byte
	bulkBytes int
	err       error
}

func (m *member) take(data []byte) {
	if len(m.unread)+len(data) > maxUnread {
		m.Abort()
		return
	}
	m.unread = append(m.unread, data...)
	if m.nonce == nil {
		m.challenge()
	}
	if !m.greeted && len(m.unread) > 0 {
		m.greet()
	}
}

// challenge answers the guest's nonce with the host's proof, and asks for the guest's.
func (m *member) challenge() {
	h := m.hub
	theirs, _ := m.Poll()
	if len(theirs) != nonceSize {
		m.Abort()
		return
	}
	ours := h.client.nonce()
	m.nonce = ours[:]
	h.queue(m.id, proveHost(h.client.key, h.claim.Code, theirs, h.room, m.nonce))
}

// greet leaves a message that is no proof for the router: it is the hello of release 1.0.0, which is owed a refusal.
func (m *member) greet() {
	h := m.hub
	if msg, rest := unpack(m.unread); isGuestProof(msg) {
		fingerprint, ok := readGuestProof(msg, h.claim.Code, m.nonce, sha256.Sum256(publicKey(h.client.key)))
		if !ok {
			m.Abort()
			return
		}
		m.unread, m.remote.Fingerprint, m.remote.Address = rest, fingerprint, h.claim.Code.Address()
	}
	m.greeted = true
	h.accepted = append(h.accepted, m)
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
		m.hub.queue(m.id, msg)
	case m.bulkBytes > maxUnsentBulk:
		m.Abort()
		m.err = transport.ErrBacklog
	default:
		m.bulk, m.bulkBytes = append(m.bulk, msg), m.bulkBytes+len(msg)
	}
}

func (m *member) Flush() { m.hub.flush() }

func (m *member) Poll() (msg []byte, err error) {
	if len(m.unread) == 0 {
		return nil, m.err
	}
	msg, m.unread = unpack(m.unread)
	if msg == nil {
		m.Abort()
		return nil, m.err
	}
	return msg, nil
}

// Close has the relay close the guest's socket, after all that went before.
func (m *member) Close() {
	m.unread = nil
	if m.err == nil {
		m.hub.queue(m.id, nil)
		m.end(transport.ErrClosed)
	}
}

func (m *member) Abort() { m.Close() }
