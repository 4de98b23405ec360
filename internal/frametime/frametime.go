// Package frametime times the frames of a benchmark one by one.
package frametime

import (
	"slices"
	"testing"
	"time"
)

// Loop is the benchmark's loop. Beside the mean it reports the median frame,
// which stays true when other programs take turns on the processor.
func Loop(b *testing.B, frame func()) {
	const kept = 1 << 12 // the latest frames
	times, n := make([]time.Duration, kept), 0
	b.ReportAllocs()
	for ; b.Loop(); n++ {
		began := time.Now()
		frame()
		times[n%kept] = time.Since(began)
	}
	times = times[:min(n, kept)]
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns/op")
}
