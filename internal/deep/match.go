package deep

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
)

// Match says how the values that were saved as one type are read into today's.
type Match struct {
	// To is nil if the values are passed over.
	To *Plan

	from   *shape
	fields []fieldMatch
	elem   *Match   // of an array
	gained []*field // which take their defaults
	err    error
}

type fieldMatch struct {
	*Match
	name   string
	offset uintptr
}

type matchKey struct {
	from *shape
	to   *Plan
}

// SavedName returns the name that the type had.
func (m *Match) SavedName() string { return m.from.name }

// Type reads a type, and finds today's by its name. It returns nil after an error.
func (d *Decoder) Type() *Match {
	s := d.namedShape()
	if d.Err != nil {
		return nil
	}
	p, err := d.resolve(s)
	if err == nil {
		err = d.match(s, p).err
	}
	if err != nil {
		d.Fail(err)
		return nil
	}
	return d.match(s, p)
}

// TypeOf reads a type that is known to be p today, whatever it was named.
func (d *Decoder) TypeOf(p *Plan) *Match { return d.checked(d.shape(), p) }

func (d *Decoder) checked(s *shape, p *Plan) *Match {
	m := d.match(s, p)
	if m.err != nil {
		d.Fail(m.err)
	}
	return m
}

func (d *Decoder) isPreferred(p *Plan) bool { return d.Preferred != nil && d.Preferred(p.Type) }

func (d *Decoder) resolve(s *shape) (*Plan, error) {
	if p, ok := d.resolved[s]; ok {
		return p, nil
	}
	p, err := Resolve(s.name, func(p *Plan) bool { return p == s.version1 || p.shape(false).equal(s) }, d.isPreferred)
	if err == nil {
		if d.resolved == nil {
			d.resolved = map[*shape]*Plan{}
		}
		d.resolved[s] = p
	}
	return p, err
}

// version1Types holds, by name, types as they were when version 1 was written.
var version1Types sync.Map

// InVersion1 says that version 1 snapshots hold today's type as old is declared.
// They have only a hash of each type's fields, so a type that has changed needs this.
func InVersion1(today, old reflect.Type) {
	version1Types.Store(Name(PlanOf(today).Type), PlanOf(old))
}

func (d *Decoder) namedShape() *shape {
	if !d.Version1 {
		return d.shape()
	}
	if n := d.Int(len(d.shapes)); n > 0 {
		return d.shapes[n-1].shape
	}
	name, signature := d.Text(), d.Uint()
	fits := func(p *Plan) bool { return p.hadSignature(signature) }
	p, err := Resolve(name, fits, d.isPreferred)
	if old, ok := version1Types.Load(name); ok && fits(old.(*Plan)) {
		p = old.(*Plan)
	}
	if err == nil && (p == nil || !fits(p)) {
		err = fmt.Errorf("the fields of type %q have changed, and a version 1 snapshot does not say what they were; restore and save it once with the type as it was", name)
	}
	if err != nil {
		d.Fail(err)
		return nil
	}
	s := *p.shape(true)
	s.name = name
	d.shapes = append(d.shapes, nestedShape{shape: &s})
	return &s
}

func (d *Decoder) match(from *shape, to *Plan) *Match {
	if m := d.matches[matchKey{from, to}]; m != nil {
		return m
	}
	m := &Match{from: from, To: to}
	switch {
	case to != nil && !canBecome(from, to):
		m.err = fmt.Errorf("a saved %.200s cannot become a %v; give the field a new name, and declare the old one gone", from.name, to.Type)
	case from.kind == reflect.Struct:
		d.matchFields(m)
	case from.kind == reflect.Array && to == nil:
		m.elem = d.match(from.elem, nil)
	case from.kind == reflect.Array:
		m.elem = d.match(from.elem, to.elem)
		m.err = m.elem.err
	}
	if d.matches == nil {
		d.matches = map[matchKey]*Match{}
	}
	d.matches[matchKey{from, to}] = m
	return m
}

func isNumber(k reflect.Kind) bool { return reflect.Int <= k && k <= reflect.Float64 }

func canBecome(from *shape, to *Plan) bool {
	return isNumber(from.kind) && isNumber(to.kind) || from.kind == to.kind && from.length <= to.length
}

func (d *Decoder) matchFields(m *Match) {
	var filled []*field
	for _, saved := range m.from.fields {
		var into *Plan
		var offset uintptr
		if m.To != nil {
			switch f := m.To.fieldOnceNamed(saved.name); {
			case f == nil && !slices.Contains(m.To.dropped, saved.name):
				m.err = fmt.Errorf("%v has no field %.60s any more; tag its successor `was:%.60q`, or declare it gone with a field _ struct{} that has that tag", m.To.Type, saved.name, saved.name)
				return
			case m.isClaimedByAnother(saved.name, f):
				m.err = fmt.Errorf("%v.%s has the name that another field is declared to have had; give it a new one", m.To.Type, f.name)
				return
			case slices.Contains(filled, f):
				m.err = fmt.Errorf("two saved fields lead to %v.%s; mend its tag `was`", m.To.Type, f.name)
				return
			case f != nil && f.mode != scratch:
				into, offset, filled = f.savedPlan(), f.offset, append(filled, f)
			}
		}
		inner := d.match(saved.shape, into)
		if inner.err != nil {
			m.err = cmp.Or(m.err, fmt.Errorf("%v.%s: %w", m.To.Type, saved.name, inner.err))
		}
		if saved.minBytes > 0 || into != nil && into.size > 0 {
			m.fields = append(m.fields, fieldMatch{inner, saved.name, offset})
		}
	}
	if m.To == nil || !reflect.PointerTo(m.To.Type).Implements(reflect.TypeFor[defaulter]()) {
		return
	}
	for i := range m.To.fields {
		if f := &m.To.fields[i]; f.mode == owned && !slices.Contains(filled, f) {
			m.gained = append(m.gained, f)
		}
	}
}

// isClaimedByAnother reports whether a saved field could lead to a second one, which nothing else fills.
func (m *Match) isClaimedByAnother(name string, f *field) bool {
	return f != nil && f.name == name && slices.ContainsFunc(m.To.fields, func(other field) bool {
		return other.mode != scratch && slices.Contains(other.former, name) &&
			!slices.ContainsFunc(m.from.fields, func(saved namedShape) bool { return saved.name == other.name })
	})
}

type defaulter interface{ SetDefaults() }

func (m *Match) setDefaults(r rows) {
	for i := range r.n {
		defaults := reflect.New(m.To.Type)
		defaults.Interface().(defaulter).SetDefaults()
		for _, f := range m.gained {
			f.value(r.at(i)).Set(f.value(defaults.UnsafePointer()))
		}
	}
}

// fieldOnceNamed returns the field that has the name, or else one that had it.
func (p *Plan) fieldOnceNamed(name string) *field {
	i := slices.IndexFunc(p.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		i = slices.IndexFunc(p.fields, func(f field) bool { return slices.Contains(f.former, name) })
	}
	if i < 0 {
		return nil
	}
	return &p.fields[i]
}
