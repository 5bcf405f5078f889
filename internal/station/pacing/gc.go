package pacing

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// GCPause returns how long the garbage collector has stopped the program so far.
// Unlike runtime.ReadMemStats, asking does not stop it again.
func GCPause() time.Duration {
	sample := []metrics.Sample{{Name: "/cpu/classes/gc/pause:cpu-seconds"}}
	metrics.Read(sample)
	return time.Duration(sample[0].Value.Float64() / float64(runtime.GOMAXPROCS(0)) * float64(time.Second))
}
