package probe

import (
	"syscall"
	"unsafe"
)

func init() {
	const processClock, threadClock = 2, 3
	read := func(clock uintptr) func() int64 {
		return func() int64 {
			var t syscall.Timespec
			syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clock, uintptr(unsafe.Pointer(&t)), 0)
			return t.Nano()
		}
	}
	threadTime, processTime = read(threadClock), read(processClock)
}
