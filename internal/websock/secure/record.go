package secure

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/flynn/noise"

	"darkcosmos/transport"
)

const (
	// MaxRecord bounds a record, and each message of the handshake, in bytes.
	MaxRecord = noise.MaxMsgLen
	tagSize   = 16
)

// ErrGarbled ends a link on which a record was changed, lost, repeated or made up.
var ErrGarbled = errors.New("a message was changed on its way")

// Sealer encrypts a stream of messages, each after its length as a varint. Several share a record and its
// 16 bytes of overhead, and a large one spans two.
type Sealer struct{ cipher *noise.CipherState }

// Seal returns the records for a part of the stream. They must arrive in the order of their making.
func (s Sealer) Seal(stream []byte) (records [][]byte) {
	for part := range slices.Chunk(stream, MaxRecord-tagSize) {
		records = append(records, s.record(nil, part))
	}
	return records
}

func (s Sealer) record(dst, plain []byte) []byte {
	sealed, _ := s.cipher.Encrypt(dst, nil, plain) // it fails after 2^64 records
	return sealed
}

// Opener reverses a Sealer.
type Opener struct {
	cipher *noise.CipherState
	unread []byte
}

// Open takes the next record. After an error the link is of no use.
func (o *Opener) Open(record []byte) error {
	more, err := o.cipher.Decrypt(o.unread, nil, record)
	if err != nil {
		return ErrGarbled
	}
	o.unread = more
	return nil
}

// Len is the number of bytes that wait for Next.
func (o *Opener) Len() int { return len(o.unread) }

// Discard drops what waits, for a link that has ended.
func (o *Opener) Discard() { o.unread = nil }

// Next returns the next message, or nil until all of it has come.
func (o *Opener) Next() ([]byte, error) {
	size, head := binary.Uvarint(o.unread)
	switch {
	case head == 0 && len(o.unread) < binary.MaxVarintLen32:
		return nil, nil
	case head <= 0 || size > transport.MaxMessage:
		return nil, transport.ErrTooLarge
	case size == 0:
		return nil, ErrGarbled
	}
	end := head + int(size)
	if end > len(o.unread) {
		return nil, nil
	}
	msg := o.unread[head:end:end]
	o.unread = o.unread[end:]
	return msg, nil
}
