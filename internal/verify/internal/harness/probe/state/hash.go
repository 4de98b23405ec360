package state

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// An object is a value that others point to.
type object struct {
	plan *plan
	at   unsafe.Pointer
}

// An identity is an object as a map's key. With pointers in it, the map would be a slow one that keeps its order.
type identity [2]uintptr

func (o object) identity() identity { return identity{uintptr(unsafe.Pointer(o.plan)), uintptr(o.at)} }

// A hasher numbers objects as it meets them, and hashes a pointer as that
// number. So cycles end, and a long list needs no deep stack.
type hasher struct {
	numbers map[identity]uint64
	objects []object
	// Maps wait until last, so that most of what they hold has a number to sort by.
	tables []object
	// glance is not zero while an entry is hashed to be sorted. It counts down
	// the pointers that may yet be followed.
	glance  int
	blobs   blobs
	counted int
}

// Hash returns a hash of the state. Unless thorough, it trusts that large
// byte strings which have not been changing still do not.
func (w *Walker) Hash(thorough bool) uint64 {
	if w.numbers == nil {
		w.numbers = map[identity]uint64{}
	}
	w.walks++
	w.blobs.begin(thorough)
	h := w.hash(w.rootPlan(), nil)
	for objects, tables := 0, 0; objects < len(w.objects) || tables < len(w.tables); {
		if objects < len(w.objects) {
			h = mix.Pair(h, w.hash(w.objects[objects].plan, w.objects[objects].at))
			objects++
		} else {
			h = mix.Pair(h, w.hashTable(w.tables[tables]))
			tables++
		}
	}
	w.counted = len(w.numbers) + 1
	clear(w.numbers)
	clear(w.objects)
	clear(w.tables)
	w.objects, w.tables = w.objects[:0], w.tables[:0]
	return h
}

// Objects returns how many the last hash has numbered, with one for the roots. A slice of small structs counts for nothing.
func (w *Walker) Objects() int { return w.counted }

const nilHash = 0x6e696c

func (w *Walker) hash(p *plan, at unsafe.Pointer) uint64 {
	switch p.class {
	case scalar:
		return p.bits(at)
	case record:
		return w.hashRecord(p, at)
	case pointer:
		return w.hashPointer(p.elem, *(*unsafe.Pointer)(at))
	case list:
		return w.hashList(p, at)
	case text:
		s := w.text(p, at)
		return w.blobs.hash(unsafe.Slice(unsafe.StringData(s), len(s)))
	case byteString:
		return w.blobs.hash(p.bytes(at))
	case box:
		if inner, at := w.unbox(p, at); inner != nil && p.isUnboxed() {
			return w.hash(inner, at)
		} else if inner != nil {
			return mix.Pair(inner.name, w.hash(inner, at))
		}
		return nilHash
	case table:
		if n := reflect.NewAt(p.typ, at).Elem().Len(); n == 0 || w.glance > 0 {
			return uint64(n)
		}
		return w.number(object{p, *(*unsafe.Pointer)(at)}, &w.tables)
	}
	return 0
}

func (w *Walker) hashPointer(p *plan, target unsafe.Pointer) uint64 {
	switch {
	case target == nil:
		return nilHash
	case p.isLight():
		return w.hash(p, target)
	case w.glance == 0:
		return w.number(object{p, target}, &w.objects)
	}
	if n, ok := w.numbers[object{p, target}.identity()]; ok || w.glance == 1 {
		return n
	}
	w.glance--
	defer func() { w.glance++ }()
	return w.hash(p, target)
}

func (w *Walker) number(o object, queue *[]object) uint64 {
	n, ok := w.numbers[o.identity()]
	if !ok {
		n = uint64(len(w.numbers) + 1)
		w.numbers[o.identity()] = n
		*queue = append(*queue, o)
	}
	return n
}

func (w *Walker) hashTable(o object) (h uint64) {
	for _, e := range w.entries(o) {
		h = mix.Words(h, w.hash(o.plan.key, e.key), w.hash(o.plan.elem, e.value))
	}
	return h
}

type entry struct {
	key, value unsafe.Pointer
	rank       uint64
}

// entries copies a map's entries, in an order that depends on no address.
func (w *Walker) entries(o object) []entry {
	m := reflect.NewAt(o.plan.typ, unsafe.Pointer(&o.at)).Elem()
	n := m.Len()
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n)
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	entries := make([]entry, n)
	byAddress := hasAddress(m.Type().Key())
	w.glance = 3
	for i, next := 0, m.MapRange(); next.Next(); i++ {
		key, value := keys.Index(i), values.Index(i)
		key.SetIterKey(next)
		value.SetIterValue(next)
		e := entry{key: key.Addr().UnsafePointer(), value: value.Addr().UnsafePointer()}
		if e.rank = w.hash(o.plan.key, e.key); byAddress {
			e.rank = mix.Pair(e.rank, w.hash(o.plan.elem, e.value))
		}
		entries[i] = e
	}
	w.glance = 0
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	return entries
}

// SandboxName stands for the scratch folder's path in what is compared.
const SandboxName = "$SCRATCH"

func (w *Walker) text(p *plan, at unsafe.Pointer) (s string) {
	if p.spell != nil {
		s = p.spell(at)
	} else {
		s = *(*string)(at)
	}
	if w.sandbox == "" || len(s) < len(w.sandbox) || len(s) >= largeBlob {
		return s
	}
	return strings.ReplaceAll(s, w.sandbox, SandboxName)
}

func (p *plan) bytes(at unsafe.Pointer) []byte {
	first, n := p.elements(at)
	return unsafe.Slice((*byte)(first), n)
}
