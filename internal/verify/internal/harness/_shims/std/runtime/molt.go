package runtime

import "internal/runtime/atomic"

// rand seeds each map and each iteration. With a constant, a map's order
// depends on its own history and on nothing else that the program has done.
//
//go:nosplit
func rand() uint64 { return 0x9e3779b97f4a7c15 }

var moltBootstrap uint64

// bootstrapRand gives the keys of the hash functions.
func bootstrapRand() uint64 {
	moltBootstrap++
	return moltScramble(moltBootstrap)
}

// moltHeapRand places the heap. No two runs may share addresses, or what depends
// on them would repeat by luck. The bit keeps them apart from small numbers.
func moltHeapRand() uint64 { return real_bootstrapRand() | 1<<61 }

// A moltSelect is a select statement. Its choices follow from how often it has run.
type moltSelect struct {
	pc    atomic.Uintptr
	picks atomic.Uint64
}

var moltSelects [4096]moltSelect

func moltSelectAt(pc uintptr) (s *moltSelect) {
	for i := range uintptr(len(moltSelects)) {
		if s = &moltSelects[(pc+i)%uintptr(len(moltSelects))]; s.pc.CompareAndSwap(0, pc) || s.pc.Load() == pc {
			break
		}
	}
	return s
}

func (s *moltSelect) pick(n uint32) uint32 { return uint32(moltScramble(s.picks.Add(1)) % uint64(n)) }

func moltScramble(z uint64) uint64 {
	z *= 0x9e3779b97f4a7c15
	z = (z ^ z>>32) * 0xbf58476d1ce4e5b9
	return z ^ z>>32
}
