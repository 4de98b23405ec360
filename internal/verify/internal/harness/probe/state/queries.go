package state

import (
	linked "container/list"
	"reflect"
	"unsafe"
)

// This file reads the state that a port keeps in entities. A query stands for the container that had
// its name: a list, in spawn order, of rows that embed each of its components. An entity stands for
// a pointer to its row.

// unboxed is an interface that is read as the value in it, whatever that value's type is called.
type unboxed any

type query struct {
	member
	root string // its name among the roots
	find func(entity any) unboxed
}

// Query adds the matches of a query that a package variable holds. Each calls yield with every
// entity and its row.
func Query[E comparable, R any](w *Walker, label, name string, each func(yield func(E, R))) {
	var (
		read     int
		entities []E
		values   []R
		rows     []*R
		byEntity map[E]*R
	)
	// Rows keep their address throughout a walk, so that a cycle of them ends.
	refresh := func() {
		if read == w.walks {
			return
		}
		read, entities, values, rows, byEntity = w.walks, entities[:0], values[:0], rows[:0], nil
		each(func(e E, row R) { entities, values = append(entities, e), append(values, row) })
		for i := range values {
			rows = append(rows, &values[i])
		}
	}
	get := func(unsafe.Pointer) unsafe.Pointer {
		refresh()
		return unsafe.Pointer(&rows)
	}
	find := func(entity any) unboxed {
		if refresh(); byEntity == nil {
			byEntity = make(map[E]*R, len(rows))
			for i, e := range entities {
				byEntity[e] = rows[i]
			}
		}
		if row := byEntity[entity.(E)]; row != nil {
			return row
		}
		return nil
	}
	w.queries = append(w.queries, query{member{name: name, typ: reflect.TypeOf(rows), get: get, isQuery: true}, label + "." + name, find})
	w.root = nil
}

// withQueries lets entities stand for their rows, and offers each query to the roots if t is nil, or
// else to a struct of the game's, which may have lost a field to it.
func (w *Walker) withQueries(t reflect.Type, members []member) []member {
	for i, m := range members {
		if len(w.queries) > 0 && m.typ.Name() == "Entity" && IsLibrary(m.typ.PkgPath()) {
			members[i] = member{name: m.name, typ: reflect.TypeFor[unboxed](), get: func(base unsafe.Pointer) unsafe.Pointer {
				row := w.rowOf(reflect.NewAt(m.typ, m.in(base)).Elem().Interface())
				return unsafe.Pointer(&row)
			}}
		}
	}
	for _, q := range w.queries {
		m := q.member
		if t == nil {
			m.name = q.root
		}
		if i := indexOf(members, m.name); (t == nil || w.own[t.PkgPath()]) && (i < 0 || w.fromMolt(members[i].typ)) {
			members = append(members, m)
		}
	}
	return members
}

func (w *Walker) rowOf(entity any) unboxed {
	for _, q := range w.queries {
		if row := q.find(entity); row != nil {
			return row
		}
	}
	return nil
}

// flattened returns a member that holds a container/list as one that holds its values, and any other as it is.
func flattened(m member) member {
	isPointer := m.typ == reflect.TypeFor[*linked.List]()
	if !isPointer && m.typ != reflect.TypeFor[linked.List]() {
		return m
	}
	return member{name: m.name, typ: reflect.TypeFor[[]unboxed](), get: func(base unsafe.Pointer) unsafe.Pointer {
		at := m.in(base)
		if isPointer {
			at = *(*unsafe.Pointer)(at)
		}
		var values []unboxed
		if at != nil {
			for e := (*linked.List)(at).Front(); e != nil; e = e.Next() {
				values = append(values, e.Value)
			}
		}
		return unsafe.Pointer(&values)
	}}
}

func (p *plan) isUnboxed() bool { return p.view != nil || p.typ == reflect.TypeFor[unboxed]() }
