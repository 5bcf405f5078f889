//go:build cgo || darwin || windows

package sound

import (
	"log/slog"
	"runtime"
	"time"

	"github.com/ebitengine/oto/v3"
)

// latency is the length of each of the two buffers between an effect and the speaker.
const latency = 40 * time.Millisecond

// appleBuffer is four buffers of the 32 ms that oto's driver for macOS and iOS needs not to crackle.
const appleBuffer = 128 * time.Millisecond

// stream keeps oto's player from being collected, which would close it.
var stream *oto.Player

func playOnDevice(p *Player) {
	samples() // made here, so that no frame waits for them
	instruments()
	buffer := latency
	if runtime.GOOS == "darwin" || runtime.GOOS == "ios" {
		buffer = appleBuffer
	}
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: sampleRate, ChannelCount: 1, Format: oto.FormatSignedInt16LE, BufferSize: buffer,
	})
	if err == nil {
		<-ready
		err = device.Err()
	}
	if err != nil {
		slog.Debug("playing without sound", "cause", err)
		return
	}
	stream = device.NewPlayer(p)
	stream.SetBufferSize(2 * int(sampleRate*latency/time.Second))
	stream.Play()
}
