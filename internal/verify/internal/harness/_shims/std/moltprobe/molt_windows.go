package probe

import (
	"internal/syscall/windows"
	"moltprobe/pin"
)

// The runtime's clock moves in steps longer than most frames.
func init() {
	start, tick := windows.QueryPerformanceCounter(), 1e9/float64(windows.QueryPerformanceFrequency())
	pin.RealNow = func() int64 { return int64(float64(windows.QueryPerformanceCounter()-start) * tick) }
}
