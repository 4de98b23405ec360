// Package heaptest measures memory in tests. Each thread that the runtime
// starts takes some kilobytes of heap, and the more cores there are, the more it
// starts at times of its own choosing. So a measurement runs on one core, and
// its test must not be parallel.
package heaptest

import (
	"runtime"
	"testing"
)

// Growth returns a function that says by how many bytes the live heap has grown since now.
func Growth(t testing.TB) func() int64 {
	cores := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(cores) })
	before := live()
	return func() int64 { return live() - before }
}

func live() int64 {
	runtime.GC()
	runtime.GC() // the second empties the standard library's pools
	return int64(stats().HeapAlloc)
}

// Allocated returns how many bytes f allocates, whether it keeps them or not.
func Allocated(f func()) uint64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	before := stats().TotalAlloc
	f()
	return stats().TotalAlloc - before
}

func stats() (s runtime.MemStats) {
	runtime.ReadMemStats(&s)
	return s
}
