package pin

import "sync/atomic"

// A stream is a SplitMix64 generator that goroutines may share.
type stream struct {
	seed  uint64
	drawn atomic.Uint64
}

func (s *stream) next() uint64 {
	return scramble(s.seed + s.drawn.Add(0x9e3779b97f4a7c15))
}

func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

var (
	seed    = setting(SeedVariable)
	global  = stream{seed: scramble(seed)}
	entropy = stream{seed: scramble(^seed)}
	names   stream

	calls, sum atomic.Uint64
)

// Rand is the source of the top-level functions of math/rand and math/rand/v2.
func Rand() uint64 { return Drew(global.next()) }

// Drew counts a number that a generator of the standard library gave, and returns it.
func Drew(n uint64) uint64 {
	calls.Add(1)
	sum.Add(n)
	return n
}

// Tally returns how many numbers were drawn since it was last called, and their sum.
func Tally() (count, total uint64) { return calls.Swap(0), sum.Swap(0) }

// ReadEntropy is the source of crypto/rand.
func ReadEntropy(b []byte) {
	Note(Entropy)
	for i := range b {
		b[i] = byte(entropy.next())
	}
}

// TempName is the source of the names of temporary files.
func TempName() uint64 { return names.next() }
