package state

import (
	"reflect"
	"unsafe"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// term is what a field adds to its record's hash. A sum does not depend on
// where each field lies, and with an odd key no change of one field is lost.
func term(key, value uint64) uint64 { return (value ^ value>>32) * key }

func (w *Walker) hashRecord(p *plan, at unsafe.Pointer) uint64 {
	w.meet(p)
	h := w.hashRest(p, at)
	for i := range p.words {
		base := follow(p.words[i].way, at)
		for _, slot := range p.words[i].slots {
			h += term(slot.key, *(*uint64)(unsafe.Add(base, slot.offset)))
		}
	}
	return h
}

func (w *Walker) hashRest(p *plan, at unsafe.Pointer) (h uint64) {
	for i := range p.rest {
		f := &p.rest[i]
		h += term(f.key, w.hash(f.plan, f.address(at)))
	}
	return h
}

func (w *Walker) hashList(p *plan, at unsafe.Pointer) uint64 {
	first, n := p.elements(at)
	h, elem, done := uint64(n), p.elem, 0
	if elem.isWord() {
		for _, word := range unsafe.Slice((*uint64)(first), n) {
			h = mix.Pair(h, word)
		}
		return h
	}
	// Most of a game's objects are small, and kept in a []*T.
	inBlocks := elem.class == pointer && elem.elem.class == record && elem.elem.isLight()
	for ; inBlocks && n-done >= blockLength; done += blockLength {
		var hashes [blockLength]uint64
		w.hashBlock(elem.elem, (*block)(unsafe.Add(first, uintptr(done)*elem.size)), &hashes)
		for _, hash := range &hashes {
			h = mix.Pair(h, hash)
		}
	}
	for ; done < n; done++ {
		if at := unsafe.Add(first, uintptr(done)*elem.size); elem.class == record {
			// So a []T hashes like a []*T.
			h = mix.Pair(h, w.hashPointer(elem, at))
		} else {
			h = mix.Pair(h, w.hash(elem, at))
		}
	}
	return h
}

const blockLength = 32

// A block is pointers to records of one type.
type block [blockLength]unsafe.Pointer

// hashBlock gives what hashPointer does for each record, but goes field by
// field, which makes for tight loops.
func (w *Walker) hashBlock(p *plan, records *block, hashes *[blockLength]uint64) {
	if w.hashWords(p, records, hashes) {
		w.meet(p)
	} else {
		for i, at := range records {
			hashes[i] = w.hashPointer(p, at)
		}
		return
	}
	if len(p.rest) > 0 {
		for i, at := range records {
			hashes[i] += w.hashRest(p, at)
		}
	}
}

// hashWords gives up if it meets a nil.
func (w *Walker) hashWords(p *plan, records *block, hashes *[blockLength]uint64) bool {
	for _, at := range records {
		if at == nil {
			return false
		}
	}
	for g := range p.words {
		bases, offset := *records, uintptr(0)
		for _, m := range p.words[g].way {
			if m.get != nil {
				return false
			}
			if offset += m.offset; m.typ.Kind() != reflect.Pointer {
				continue
			}
			for i := range &bases {
				if bases[i] = *(*unsafe.Pointer)(unsafe.Add(bases[i], offset)); bases[i] == nil {
					return false
				}
			}
			offset = 0
		}
		for _, slot := range p.words[g].slots {
			at, key := offset+slot.offset, slot.key
			for i := 0; i < blockLength; i += 4 {
				hashes[i] += term(key, *(*uint64)(unsafe.Add(bases[i], at)))
				hashes[i+1] += term(key, *(*uint64)(unsafe.Add(bases[i+1], at)))
				hashes[i+2] += term(key, *(*uint64)(unsafe.Add(bases[i+2], at)))
				hashes[i+3] += term(key, *(*uint64)(unsafe.Add(bases[i+3], at)))
			}
		}
	}
	return true
}
