package deep

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Key stands in a save for something that is not written where it is referred
// to: an image that the game provides, an object, the world itself.
type Key struct {
	Kind, Name string
	Numbers    []int
}

// KeyFunc returns the key for a pointer, map, function or channel, or nil if it has none.
type KeyFunc func(reference any) *Key

// FindFunc returns what a key stands for, or nil and no error if the key is not
// of its kind. The type that is wanted may be nil.
type FindFunc func(key Key, want reflect.Type) (any, error)

// keyFor returns the key that is written in place of a reference, if there is one.
func (e *Encoder) keyFor(reference reflect.Value, required bool) *Key {
	for _, keyOf := range e.Keys {
		if key := keyOf(reference.Interface()); key != nil {
			return key
		}
	}
	if required && e.LastResort != nil {
		return e.LastResort(reference.Interface())
	}
	return nil
}

func (e *Encoder) key(key *Key) {
	e.Int(keyedReference)
	e.String(key.Kind)
	e.String(key.Name)
	e.Int(len(key.Numbers))
	for _, n := range key.Numbers {
		e.Int(n)
	}
}

// keyed reads a key, and returns what it stands for. A fault counts only if that is used.
func (d *Decoder) keyed(want reflect.Type) target {
	key := Key{Kind: d.Text(), Name: d.Text(), Numbers: make([]int, d.Count())}
	for i := range key.Numbers {
		key.Numbers[i] = d.Int(maxMinBytes)
	}
	for _, find := range d.Finders {
		found, err := find(key, want)
		if err != nil {
			return target{err: err}
		}
		if r, ok := ReferenceTo(found); ok {
			return target{identity: identityOf(PlanOf(r.Type), r.Address)}
		}
	}
	return target{err: fmt.Errorf("it refers to the %.60s %.200q, which this game does not have", key.Kind, key.Name)}
}

// identityOf returns the identity of what a pointer, map, function or channel refers to.
func identityOf(p *Plan, address unsafe.Pointer) identity {
	if p.kind == reflect.Pointer {
		return identity{address, p.elem, 1}
	}
	return identity{address, p, -1}
}
