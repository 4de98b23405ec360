package input

import (
	"hash/crc32"
	"math/rand/v2"
	"strconv"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// A style is a way to play. Each is good at reaching some code, and bad at other.
type style struct {
	pace    int // one frame in so many has a press
	holds   int // one press in so many is a long one
	longest int // how long that may be, in frames
	calm    int // how many frames are played before a disruptive key is tried
	// Of four controls, about so many are never pressed, and so many tapped as fast as can be.
	shunned, mashed uint32
	salt            int // chooses them
	// The gamepad is plugged in for the second half of each such period, if it is not zero.
	padPeriod int
	padAlways bool
}

var usual = style{pace: 5, holds: 3, longest: 40, calm: 1200, padPeriod: 1000}

func (s style) quarter(control string) uint32 {
	return crc32.ChecksumIEEE([]byte(control+strconv.Itoa(s.salt))) * 0x9e3779b1 >> 30
}

func (s style) shuns(control string) bool { return s.quarter(control) < s.shunned }

func (s style) mashes(control string) bool {
	return s.quarter(control) >= 4-s.mashed && !disruptive.MatchString(control)
}

// Vary returns a generator that goes on from some input, in a style that r chooses.
func Vary(r *rand.Rand, taboos Taboos, last wire.Input) *Generator {
	pick := func(choices ...int) int { return choices[r.IntN(len(choices))] }
	g := NewGenerator(r.Uint64(), Taboos{Keys: taboos.Keys, Clicks: taboos.Clicks})
	g.now, g.aim = last, last.Cursor
	g.style = style{
		pace: pick(2, 3, 5, 5, 12, 40), holds: pick(1, 3, 3, 100), longest: pick(10, 40, 40, 200), calm: pick(0, 200, 5000, 5000, 5000),
		shunned: uint32(pick(0, 0, 1, 2)), mashed: uint32(pick(0, 0, 1, 2)), salt: r.Int(),
		padAlways: last.Plugged != (r.IntN(4) == 0),
	}
	return g
}
