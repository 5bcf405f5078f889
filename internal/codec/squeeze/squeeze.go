// Package squeeze compresses states and content with Zstandard, and bounds what comes back out.
package squeeze

import (
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Max bounds unpacked data: 8 MiB of state, and room for what describes it.
const Max = 8<<20 + 1024

// ErrTooLarge refuses data that would unpack to more than Max.
var ErrTooLarge = errors.New("it unpacks to more than the limit of 8 MiB")

// The options are constants, so neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(1<<18), zstd.WithZeroFrames(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(Max))
		return d
	})
)

// Pack appends the compressed form of data to dst.
func Pack(dst, data []byte) []byte { return encoder().EncodeAll(data, dst) }

// Unpack reverses Pack.
func Unpack(packed []byte) ([]byte, error) {
	data, err := decoder().DecodeAll(packed, nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return nil, ErrTooLarge
	}
	return data, err
}
