package deep

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A reference is written as one of these, or as firstEarlier plus the number of an earlier one.
const (
	nilReference = iota
	newReference
	keyedReference
	innerReference
	emptyReference // a slice of no length
	firstEarlier
)

func (e *Encoder) reference(p *Plan, at unsafe.Pointer) {
	const sketchDepth = 3
	if e.sketch && e.depth == sketchDepth {
		return
	}
	if e.depth == MaxDepth {
		e.refuse(fmt.Sprintf("it nests more than %d deep; hold its parts in a slice", MaxDepth))
		return
	}
	e.depth++
	// Each kind of reference is nil if its first word is.
	switch word := *(*unsafe.Pointer)(at); {
	case word == nil, e.ForHash && e.hashesAsNil(p, at):
		e.Int(nilReference)
	case p.kind == reflect.Interface:
		e.held(p.value(at).Elem())
	case p.kind != reflect.Slice:
		e.target(identityOf(p, word), p.value(at))
	case (*sliceHeader)(at).len == 0:
		e.Int(emptyReference)
	case e.ForHash || e.sharing:
		e.sliceByValue(identity{word, p.elem, (*sliceHeader)(at).len})
	default:
		e.target(identity{word, p.elem, (*sliceHeader)(at).len}, reflect.Value{})
	}
	e.depth--
}

func (e *Encoder) hashesAsNil(p *Plan, at unsafe.Pointer) bool {
	switch p.kind {
	case reflect.Slice, reflect.Map:
		return p.value(at).Len() == 0
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	}
	return false
}

func (e *Encoder) held(v reflect.Value) {
	e.Int(newReference)
	if t, ok := v.Interface().(reflect.Type); ok && e.ForHash {
		e.String(Name(t))
		return
	}
	p := PlanOf(v.Type())
	e.Type(p)
	e.Values(p, addressOf(v), 1)
}

// sliceByValue writes a slice as if nothing else referred to its elements.
func (e *Encoder) sliceByValue(id identity) {
	if e.open[id] {
		e.refuse("it is a slice that holds itself; refer to it through a pointer")
		return
	}
	if !id.plan.plain {
		if e.open == nil {
			e.open = map[identity]bool{}
		}
		e.open[id] = true
		defer delete(e.open, id)
	}
	e.number(identity{length: -2 - len(e.seen)})
	e.contents(id)
}

// number gives id the next number, by which later references are written.
func (e *Encoder) number(id identity) {
	if e.seen == nil {
		e.seen = map[identity]int{}
	}
	e.seen[id] = len(e.seen)
}

// target writes what a reference leads to. The reference itself is given unless it is a slice.
func (e *Encoder) target(id identity, reference reflect.Value) {
	if n, ok := e.seen[id]; ok {
		e.Int(firstEarlier + n)
		return
	}
	if n, ok := e.written[id]; ok {
		e.key(&Key{Numbers: []int{n}})
		return
	}
	isData := !e.sharing && !id.plan.foreign && (id.length > 0 || id.plan.kind == reflect.Map)
	var key *Key
	if reference.IsValid() {
		key = e.keyFor(reference, !isData)
	}
	if outer, ok := e.within[id]; ok && key == nil {
		e.inner(id, outer)
		return
	}
	e.number(id)
	switch {
	case key != nil:
		e.key(key)
	case id.plan.kind == machineryKind:
		e.refuse(machineryAdvice)
	case reference.IsValid() && !isData:
		e.refuse(whyNotSaved(reference.Type()))
	case id.length < 0:
		e.entries(id.plan, reference)
	default:
		e.contents(id)
	}
}

func whyNotSaved(t reflect.Type) string {
	const remedy = `provide it to the game by a name, or tag the field ecs:"-" to leave it out`
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Map {
		return fmt.Sprintf("it refers to something outside the world, a %v; %s", t, remedy)
	}
	return fmt.Sprintf("it is a %v; %s", t.Kind(), remedy)
}

func (e *Encoder) contents(id identity) {
	e.Int(newReference)
	e.shape(id.plan.shape(false))
	e.Int(id.length)
	e.Values(id.plan, id.address, id.length)
}

// entries writes a map in an order that depends only on its content.
func (e *Encoder) entries(p *Plan, v reflect.Value) {
	e.Int(newReference)
	e.shape(p.shape(false))
	e.Int(0) // where contents has a length, which is never 0
	e.shape(p.key.shape(false))
	e.shape(p.elem.shape(false))
	e.Int(v.Len())
	if e.sketch {
		return
	}
	type entry struct {
		key, value unsafe.Pointer
		sketch     []byte
	}
	entries := make([]entry, 0, v.Len())
	for all := v.MapRange(); all.Next(); {
		next := entry{key: addressOf(all.Key()), value: addressOf(all.Value())}
		sketcher := Encoder{ForHash: true, HandleMask: e.HandleMask, sketch: true, Keys: e.SortKeys, written: e.seen}
		sketcher.Value(p.key, next.key)
		sketcher.Value(p.elem, next.value)
		next.sketch = sketcher.Bytes
		entries = append(entries, next)
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.sketch, b.sketch) })
	for _, entry := range entries {
		e.Values(p.key, entry.key, 1)
		e.Values(p.elem, entry.value, 1)
	}
}
