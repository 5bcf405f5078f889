//go:build cgo || darwin || windows

package sound

import (
	"log/slog"
	"time"

	"github.com/ebitengine/oto/v3"
)

// latency is the length of each of the two buffers between an effect and the speaker.
const latency = 40 * time.Millisecond

// stream keeps oto's player from being collected, which would close it.
var stream *oto.Player

func playOnDevice(p *Player) {
	samples() // made here, so that no frame waits for them
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: sampleRate, ChannelCount: 1, Format: oto.FormatSignedInt16LE, BufferSize: latency,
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
