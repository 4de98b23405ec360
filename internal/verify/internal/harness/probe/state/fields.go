package state

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// A member is a struct's field, a root or a stand-in.
type member struct {
	name     string
	typ      reflect.Type
	embedded bool
	isQuery  bool
	offset   uintptr
	get      func(base unsafe.Pointer) unsafe.Pointer // in place of offset
}

// A field is a member that is compared. It may lie inside other members.
type field struct {
	name string
	key  uint64 // an odd hash of name
	plan *plan
	way  []member // the members that it lies in
	member
	owner reflect.Type // the struct that declares it; nil for a root
}

// words are the 64-bit fields of a record that lie in the same place.
type words struct {
	way   []member
	slots []slot
}

type slot struct {
	offset uintptr
	key    uint64
}

func (m *member) in(base unsafe.Pointer) unsafe.Pointer {
	if m.get != nil {
		return m.get(base)
	}
	return unsafe.Add(base, m.offset)
}

// follow returns the struct at the end of a way. Behind a nil pointer lies a zero one.
func follow(way []member, at unsafe.Pointer) unsafe.Pointer {
	for i := range way {
		m := &way[i]
		if at = m.in(at); m.typ.Kind() != reflect.Pointer {
			continue
		}
		if at = *(*unsafe.Pointer)(at); at == nil {
			at = reflect.New(m.typ.Elem()).UnsafePointer()
		}
	}
	return at
}

func (f *field) address(base unsafe.Pointer) unsafe.Pointer { return f.in(follow(f.way, base)) }

// membersOf lists the state in a struct, or the roots if t is nil.
func (w *Walker) membersOf(t reflect.Type) []member {
	var members []member
	if t == nil {
		// Files initialise in the order of their names, which a port may change.
		members = slices.SortedStableFunc(slices.Values(w.roots), func(a, b member) int { return strings.Compare(a.name, b.name) })
	} else {
		for i := range t.NumField() {
			f := t.Field(i)
			members = append(members, member{name: f.Name, typ: f.Type, embedded: f.Anonymous, offset: f.Offset})
		}
		if w.isObjectState(t) {
			members = w.objectMembers(t, members)
		}
	}
	standIns := w.standIns[t]
	members = slices.DeleteFunc(w.withQueries(t, members), func(m member) bool {
		return m.name == "_" || w.fromMolt(m.typ) || indexOf(standIns, m.name) >= 0
	})
	return append(members, standIns...)
}

func indexOf(members []member, name string) int {
	return slices.IndexFunc(members, func(m member) bool { return m.name == name })
}

// layOut chooses the fields of a record.
func (w *Walker) layOut(p *plan) {
	layout, ok := w.layouts[p.shapeKey()]
	for _, m := range p.members {
		w.planOf(m.typ) // so that Shapes has it
		if !ok && (!m.isQuery || p.typ == nil) {
			layout.Picks = append(layout.Picks, Pick{Name: m.name, Path: []string{m.name}})
		}
	}
	for _, pick := range layout.Picks {
		f := w.resolve(p, pick)
		p.fields = append(p.fields, f)
		if !f.plan.isWord() || f.get != nil {
			p.rest = append(p.rest, f)
			continue
		}
		i := slices.IndexFunc(p.words, func(group words) bool {
			return slices.EqualFunc(group.way, f.way, func(a, b member) bool { return a.name == b.name })
		})
		if i < 0 {
			i, p.words = len(p.words), append(p.words, words{way: f.way})
		}
		p.words[i].slots = append(p.words[i].slots, slot{f.offset, f.key})
	}
}

func (w *Walker) resolve(p *plan, pick Pick) field {
	f := field{name: pick.Name, key: mix.String(pick.Name) | 1, owner: p.typ}
	f.member = p.members[indexOf(p.members, pick.Path[0])]
	for _, name := range pick.Path[1:] {
		f.way = append(f.way, f.member)
		if f.owner = f.typ; f.owner.Kind() == reflect.Pointer {
			f.owner = f.owner.Elem()
		}
		members := w.membersOf(f.owner)
		f.member = members[indexOf(members, name)]
	}
	if pick.Flat {
		f.member = flattened(f.member)
	}
	if f.plan = w.planOf(f.typ); f.owner != nil && slices.Contains(w.ignored, f.owner.String()+"."+f.member.name) {
		f.plan = &plan{class: ignored}
	}
	return f
}

// shapeKey tells apart even the types that share a name, if their fields differ.
func (p *plan) shapeKey() string {
	if p.typ == nil {
		return ""
	}
	key := p.typ.PkgPath() + " " + p.typ.String()
	for _, m := range p.members {
		if !m.isQuery {
			key += ";" + m.name + " " + m.typ.String()
		}
	}
	return key
}

func (w *Walker) structPlans() []*plan {
	plans := slices.DeleteFunc(slices.Collect(maps.Values(w.plans)), func(p *plan) bool { return p.class != record })
	slices.SortFunc(plans, func(a, b *plan) int { return strings.Compare(a.typ.String(), b.typ.String()) })
	return plans
}

func (w *Walker) shapeOf(p *plan) Shape {
	shape := Shape{Key: p.shapeKey()}
	if p.typ != nil {
		shape.Name = p.label
	}
	for _, m := range p.members {
		f := FieldShape{Name: m.name, Embedded: m.embedded, Query: m.isQuery, View: w.planOf(m.typ).view != nil, Pointer: m.typ.Kind() == reflect.Pointer}
		// The bound ends a type such as "type T []T".
		for inner, depth := w.planOf(m.typ), 0; inner != nil && depth < 8; inner, depth = inner.elem, depth+1 {
			if inner.class != record {
				continue
			}
			if f.Holds = inner.shapeKey(); depth == 0 || depth == 1 && f.Pointer {
				f.Is = f.Holds
			}
		}
		shape.Fields = append(shape.Fields, f)
	}
	return shape
}
