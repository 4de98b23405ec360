package time

import (
	"moltprobe/pin"
	"unsafe"
)

func init() {
	pin.RealNow = func() int64 { return runtimeNano() }
	pin.RealSleep = func(d int64) { RealSleep(Duration(d)) }
}

func moltNano() int64 { return pin.Now() }

func moltNow() (sec int64, nsec int32, mono int64) {
	mono = pin.Now()
	wall := pin.Epoch + mono
	// Now takes a zero to mean that there is no monotonic clock.
	return wall / 1e9, int32(wall % 1e9), max(mono, 1)
}

func Sleep(d Duration) {
	if d > 0 {
		t := NewTimer(d)
		pin.Sleeping()
		<-t.C
	}
}

// RealNewTimer is NewTimer on the machine's clock, for the window's own waits.
func RealNewTimer(d Duration) *Timer {
	c := make(chan Time, 1)
	t := newTimer(runtimeNano()+int64(d), 0, sendTime, c, syncTimer(c))
	t.C = c
	return t
}

// A moltTimer is what a pinned Timer or Ticker is the start of.
type moltTimer struct {
	Timer
	alarm pin.Alarm
	stale chan Time // where a value may wait that Stop and Reset take back
}

func moltNewTimer(when, period int64, f func(any, uintptr, int64), arg any, cp unsafe.Pointer) *Timer {
	t := &moltTimer{Timer: Timer{initTimer: true, pinned: true}}
	if cp != nil {
		t.stale = arg.(chan Time)
	}
	t.alarm.Ring = func() { f(arg, 0, 0) }
	t.alarm.Set(when, period)
	return &t.Timer
}

func moltStopTimer(timer *Timer) bool {
	if !timer.pinned {
		return stopTimer(timer)
	}
	t := (*moltTimer)(unsafe.Pointer(timer))
	pending := t.alarm.Stop()
	select {
	case <-t.stale:
		return true
	default:
		return pending
	}
}

func moltResetTimer(timer *Timer, when, period int64) bool {
	if !timer.pinned {
		return resetTimer(timer, runtimeNano()+when-pin.Now(), period)
	}
	pending := moltStopTimer(timer)
	(*moltTimer)(unsafe.Pointer(timer)).alarm.Set(when, period)
	return pending
}
