package effects

import (
	"go/types"
	"strings"

	"github.com/molt/molt/internal/port/index"
)

// Base says how a place is reached.
type Base uint8

// The bases.
const (
	Nowhere  Base = iota // a temporary, or an object made by the code under analysis
	Own                  // the element that the loop is at
	Variable             // a local or package variable
	Pointee              // what a parameter points to; only in summaries
	Heap                 // any object of a type, through a pointer or a slice
	Entries              // the entries of any map of a type
	Links                // the links of any container/list
	Settings             // what Ebitengine's getters return
)

// Place is a part of memory.
type Place struct {
	Base Base
	Var  *types.Var // the variable or parameter
	Via  *types.Var // the slice variable or field that holds the object, if known
	Type types.Type // of the whole object, in a form that == can compare
	Path Path
	// New is set for an object that this turn of the loop has made. It may have been stored where
	// other statements of the turn reach it.
	New bool
	// Owned is set for an object that a field of the element points to, and that no other element's
	// does. In a summary, Var is then the parameter that points to the element.
	Owned bool
}

// Path leads from an object to a part of it, with a rune for each field or array index.
type Path string

const anyIndex = '\uFFFF'

// FieldPath returns the path to a struct's i'th field.
func FieldPath(i int) Path { return Path(rune(i + 1)) }

// First returns the index of the field that the path starts with, or -1 for the whole object.
func (p Path) First() int {
	for _, step := range p {
		return int(step) - 1
	}
	return -1
}

// Meets reports whether one path leads into the other.
func (p Path) Meets(q Path) bool {
	return strings.HasPrefix(string(p), string(q)) || strings.HasPrefix(string(q), string(p))
}

// IsOwn reports whether the place belongs to the loop's element alone.
func (p Place) IsOwn() bool { return p.Base == Own || p.Owned }

func (p Place) then(path Path) Place {
	p.Path += path
	return p
}

// step returns the type that one step leads to from t, and the field if it is one. The type is nil
// where a type parameter hides it.
func step(t types.Type, s rune) (types.Type, *types.Var) {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		if int(s) <= u.NumFields() {
			return u.Field(int(s) - 1).Type(), u.Field(int(s) - 1)
		}
	case *types.Array:
		return u.Elem(), nil
	}
	return nil, nil
}

// PartType returns the type of the part that p names, or nil if it is not known.
func (p Place) PartType() types.Type {
	t := p.Type
	for _, s := range p.Path {
		if t != nil {
			t, _ = step(t, s)
		}
	}
	return t
}

// Field returns the field that p ends in, or nil.
func (p Place) Field() (field *types.Var) {
	t := p.Type
	for _, s := range p.Path {
		if t == nil {
			return nil
		}
		t, field = step(t, s)
	}
	if field == nil {
		return nil
	}
	return field.Origin()
}

// Describe names a place for a message.
func (a *Analysis) Describe(p Place) string {
	var name string
	switch p.Base {
	case Variable:
		name = p.Var.Name()
	case Entries:
		return "a " + a.names[p.Type]
	case Links:
		return "a list"
	case Settings:
		return "the engine's settings"
	default:
		name = a.names[p.Type]
		if p.Via != nil && p.Via.Name() != "" && p.Base != Own {
			name = p.Via.Name() + "[…]"
		}
	}
	t := p.Type
	for _, s := range p.Path {
		var field *types.Var
		if t, field = step(t, s); field != nil {
			name += "." + field.Name()
		}
		if t == nil {
			break
		}
	}
	return name
}

// canonical returns one value for all types between which pointers convert.
func (a *Analysis) canonical(t types.Type) types.Type {
	if a.canonicals[t] == nil {
		a.canonicals[t] = a.intern(t)
	}
	return a.canonicals[t]
}

func (a *Analysis) intern(t types.Type) types.Type {
	key := t.Underlying()
	named, _ := types.Unalias(t).(*types.Named)
	if index.IsParameter(t) || index.Is[*types.Struct](t) && (named != nil && named.TypeParams().Len() > 0 || index.IsGeneric(t) || !a.IsConverted(t)) {
		key = types.Unalias(t)
	}
	if found, ok := a.types.At(key).(types.Type); ok {
		return found
	}
	a.types.Set(key, key)
	a.names[key] = types.TypeString(t, func(*types.Package) string { return "" })
	return key
}

func (a *Analysis) heap(t types.Type) Place { return Place{Base: Heap, Type: a.canonical(t)} }

// Elements returns the place of the elements of type t in slices held by via, which may be nil.
func (a *Analysis) Elements(t types.Type, via *types.Var) Place {
	return Place{Base: Heap, Type: a.canonical(t), Via: via}
}

// EntriesOf returns the place of the entries of maps of type t.
func (a *Analysis) EntriesOf(t types.Type) Place { return Place{Base: Entries, Type: a.canonical(t)} }
