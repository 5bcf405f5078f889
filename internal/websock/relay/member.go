package relay

import (
	"time"

	"darkcosmos/session"
	"darkcosmos/transport"
)

// maxUnread and maxUnsentBulk bound one guest's queues, in bytes. The second holds a resync's two largest states.
const maxUnread, maxUnsentBulk = 1 << 20, 20 << 20

// member is a host's transport.Conn to one guest.
type member struct {
	hub     *Hub
	id      uint32
	machine string
	since   time.Time
	greeted bool // its nonce is answered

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
	if m.unread = append(m.unread, data...); m.greeted {
		return
	}
	h := m.hub
	nonce, _ := m.Poll()
	if len(nonce) != nonceSize {
		m.Abort()
		return
	}
	m.greeted = true
	h.queue(m.id, prove(h.identity, h.code, nonce, h.room))
	h.accepted = append(h.accepted, m)
}

// end leaves what has come to be polled.
func (m *member) end(why error) {
	m.err, m.bulk = why, nil
	delete(m.hub.members, m.id)
}

// Remote has no address, so a guest of the relay is never a successor.
func (m *member) Remote() (transport.Remote, bool) {
	return transport.Remote{Machine: m.machine, Relayed: true}, true
}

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
	if msg, m.unread = unpack(m.unread); msg == nil {
		m.Abort()
		return nil, m.err
	}
	return msg, nil
}

// Close has the relay close the guest's socket, after all that went before.
func (m *member) Close() {
	if m.unread = nil; m.err == nil {
		m.hub.queue(m.id, nil)
		m.end(transport.ErrClosed)
	}
}

func (m *member) Abort() { m.Close() }
