package deep

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// Mix adds a word to a hash. For any one hash, different words give different results.
func Mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9E3779B97F4A7C15
	return hash ^ hash>>32
}

// MixBytes adds some bytes, and their number, to a hash.
func MixBytes(hash uint64, data []byte) uint64 {
	hash = Mix(hash, uint64(len(data)))
	for ; len(data) >= 8; data = data[8:] {
		hash = Mix(hash, binary.LittleEndian.Uint64(data))
	}
	var last [8]byte
	copy(last[:], data)
	return Mix(hash, binary.LittleEndian.Uint64(last[:]))
}

// HashColumn adds to each hash one value of a flat type. The values lie stride bytes apart.
func HashColumn(hashes []uint64, p *Plan, base unsafe.Pointer, stride uintptr, handleMask Handle) {
	r := rows{base, stride, len(hashes)}
	switch p.kind {
	case reflect.Struct:
		for _, f := range p.fields {
			if f.mode == owned && f.plan.size > 0 {
				HashColumn(hashes, f.plan, unsafe.Add(base, f.offset), stride, handleMask)
			}
		}
	case reflect.Array:
		for i := range p.length {
			HashColumn(hashes, p.elem, p.elem.index(base, i), stride, handleMask)
		}
	case reflect.Complex64, reflect.Complex128:
		part := partOfComplex(p.kind)
		HashColumn(hashes, part, base, stride, 0)
		HashColumn(hashes, part, part.index(base, 1), stride, 0)
	case reflect.String:
		for i, h := range hashes {
			s := *(*string)(r.at(i))
			hashes[i] = MixBytes(h, unsafe.Slice(unsafe.StringData(s), len(s)))
		}
	case handleKind:
		mixNumbers(hashes, r, uint64(handleMask))
	case reflect.Int:
		mixNumbers[int](hashes, r, 0)
	case reflect.Uint, reflect.Uintptr:
		mixNumbers[uint](hashes, r, 0)
	default:
		switch width(p.kind) { // 0 for a function or a channel, which are left out
		case 1:
			mixNumbers[uint8](hashes, r, 0)
		case 2:
			mixNumbers[uint16](hashes, r, 0)
		case 4:
			mixNumbers[uint32](hashes, r, 0)
		case 8:
			mixNumbers[uint64](hashes, r, 0)
		}
	}
}

func mixNumbers[N int | uint | uint8 | uint16 | uint32 | uint64](hashes []uint64, r rows, mask N) {
	var offset uintptr
	for i, h := range hashes {
		hashes[i] = Mix(h, uint64(*(*N)(unsafe.Add(r.base, offset))&^mask))
		offset += r.stride
	}
}
