package near

import (
	"math/bits"
	"slices"
)

const (
	wordSize  = 64
	batchSize = 32 // a search stops after this many results, since a move discards the rest
	maxStrips = 128
	// A search reads a bit for every thing. Above this many, the tree is faster.
	maxInStrips = 1 << 14
)

// batch has room for a search that ends with a full word.
type batch [batchSize + wordSize]int32

// strips cuts each axis into strips, and keeps sets of things for each, a bit to
// a thing. Intersecting four sets gives a search's candidates already in order.
type strips struct {
	x, y  axis
	words int // in a set
}

// axis is the strips along X or Y. The first and the last have no outer edge.
type axis struct {
	origin, scale, last float64
	begun               []uint64 // for each strip, the things that begin in or before it
	ended               []uint64 // and those that end before it
	spans               []span   // of each thing
}

// span is the first and the last strip that something is in.
type span struct{ first, last uint8 }

func (s *strips) build(rects []Rect) {
	s.words = (len(rects) + wordSize - 1) / wordSize
	const maxSample = 64
	var bufferX, bufferY [maxSample]float64
	xs, ys := bufferX[:0], bufferY[:0]
	for i, stride := 0, max(len(rects)/maxSample+1, 7)|1; i < len(rects); i += stride {
		xs, ys = append(xs, rects[i].MinX), append(ys, rects[i].MinY)
	}
	s.x.cut(xs, len(rects), s.words)
	s.y.cut(ys, len(rects), s.words)
	for i := range rects {
		r := &rects[i]
		s.x.add(i, s.x.span(r.MinX, r.MaxX), s.words)
		s.y.add(i, s.y.span(r.MinY, r.MaxY), s.words)
	}
	for _, sets := range [...][]uint64{s.x.begun, s.x.ended, s.y.begun, s.y.ended} {
		for i := s.words; i < len(sets); i++ {
			sets[i] |= sets[i-s.words]
		}
	}
}

// cut lays empty strips over the middle of a sample of coordinates, so that a
// few things far away do not crowd all the others into one strip.
func (a *axis) cut(sample []float64, things, words int) {
	count := min(things/2+1, maxStrips)
	a.origin, a.scale, a.last = 0, 0, float64(count-1)
	if len(sample) > 1 {
		slices.Sort(sample)
		low, high := sample[len(sample)/16], sample[len(sample)-1-len(sample)/16]
		if width := high - low; width > 1/far {
			a.origin, a.scale = low-float64(width/8), float64(count)/(1.25*width)
		}
	}
	a.begun, a.ended = zeroed(a.begun, count*words), zeroed(a.ended, (count+1)*words)
	a.spans = zeroed(a.spans, things)
}

func zeroed[T any](s []T, length int) []T { return append(s[:0], make([]T, length)...) }

func (a *axis) strip(at float64) uint8 {
	at = (at - a.origin) * a.scale
	if at > a.last {
		return uint8(a.last)
	}
	if at > 0 {
		return uint8(at)
	}
	return 0
}

func (a *axis) span(low, high float64) span { return span{a.strip(low), a.strip(high)} }

func (a *axis) add(i int, s span, words int) {
	word, bit := i/wordSize, uint64(1)<<(uint(i)%wordSize)
	a.begun[int(s.first)*words+word] |= bit
	a.ended[(int(s.last)+1)*words+word] |= bit
	a.spans[i] = s
}

func (s *strips) move(i int, to Rect) {
	s.x.move(i, s.x.span(to.MinX, to.MaxX), s.words)
	s.y.move(i, s.y.span(to.MinY, to.MaxY), s.words)
}

func (a *axis) move(i int, to span, words int) {
	from := a.spans[i]
	if from == to {
		return
	}
	a.spans[i] = to
	word, bit := i/wordSize, uint64(1)<<(uint(i)%wordSize)
	for strip := min(from.first, to.first); strip < max(from.first, to.first); strip++ {
		a.begun[int(strip)*words+word] ^= bit
	}
	for strip := min(from.last, to.last); strip < max(from.last, to.last); strip++ {
		a.ended[(int(strip)+1)*words+word] ^= bit
	}
}

// sets returns the things that begin by the end of a stretch, and those that end before its start.
func (a *axis) sets(low, high float64, words int) (begun, ended []uint64) {
	return a.begun[int(a.strip(high))*words:][:words], a.ended[int(a.strip(low))*words:][:words]
}

// search returns a batch of the things, from a given one on, that share strips with area, and where it ends.
func (s *strips) search(area Rect, from int, buffer *batch) (found []int32, next int) {
	words := s.words
	begunX, endedX := s.x.sets(area.MinX, area.MaxX, words)
	begunY, endedY := s.y.sets(area.MinY, area.MaxY, words)
	count, word := 0, int(uint(from)/wordSize)
	for wanted := ^uint64(0) << (uint(from) % wordSize); word < words && count <= batchSize; word, wanted = word+1, ^uint64(0) {
		set := wanted & begunX[word] & begunY[word] &^ (endedX[word] | endedY[word])
		// Most words hold two things or fewer. Writing two, wanted or not, saves a mispredicted branch.
		first, rest, at := int32(word*wordSize), set&(set-1), count
		buffer[at], buffer[at+1] = first+lowest(set), first+lowest(rest)
		for at, rest = at+2, rest&(rest-1); rest != 0; at, rest = at+1, rest&(rest-1) {
			buffer[at] = first + lowest(rest)
		}
		count += bits.OnesCount64(set)
	}
	return buffer[:count], word * wordSize
}

func lowest(set uint64) int32 { return int32(bits.TrailingZeros64(set)) }
