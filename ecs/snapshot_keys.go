package ecs

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// A saved value may hold a pointer to a resource, a store or a reader. Each is
// written as a key, and comes back as the same part of the world that it is restored in.

// snapshots is a world as a larger save sees it.
type snapshots struct{ world *World }

func init() { friend.SnapshotsOf = func(w any) friend.Snapshots { return snapshots{w.(*World)} } }

func (in snapshots) Prepare(e *deep.Encoder) {
	w, keys := in.world, map[any]*deep.Key{}
	keys[w], keys[&w.frozen] = &deep.Key{Kind: "world"}, &deep.Key{Kind: "world's lock"}
	for t, r := range w.resources {
		if t.Size() > 0 { // all values of no size have one address
			keys[r.Value(r.data).Addr().Interface()] = &deep.Key{Kind: "resource", Name: r.name}
			e.Anchor(r.plan, r.data)
		}
	}
	for t, s := range w.streams {
		keys[s] = &deep.Key{Kind: "events", Name: infoOf(t).name}
	}
	e.HandleMask = tagMask
	e.Keys = append(e.Keys, func(reference any) *deep.Key {
		switch part := reference.(type) {
		case *component:
			return &deep.Key{Kind: "component", Name: part.name}
		case *mark:
			return w.readerKey(part, e.ForHash)
		}
		if reflect.TypeOf(reference).Kind() != reflect.Pointer {
			return nil
		}
		return keys[reference]
	})
}

func (w *World) readerKey(m *mark, forHash bool) *deep.Key {
	if m.events == nil || w.streams[m.events] == nil {
		return nil
	}
	b := w.streams[m.events].backlog()
	at := placeOf(m, b)
	if forHash { // only what it has yet to read
		at = place{read: b.events.Len() - at.read}
	}
	return &deep.Key{Kind: "reader", Name: infoOf(m.events).name, Numbers: at.numbers()}
}

func (l *loader) find(key deep.Key, want reflect.Type) (any, error) {
	w := l.into
	switch key.Kind {
	case "world":
		return w, nil
	case "world's lock":
		return &w.frozen, nil
	case "resource", "events", "component", "reader":
	default:
		return nil, nil
	}
	p, err := deep.Resolve(key.Name, func(p *deep.Plan) bool { return w.uses(p.Type) })
	if p == nil {
		return nil, err
	}
	switch key.Kind {
	case "resource":
		return p.Pointer(w.resource(p.Type).data), nil
	case "component":
		if err := CheckComponent(p.Type); err != nil {
			return nil, err
		}
		return w.component(p.Type), nil
	}
	// A reader may be all that this run of the program has seen of its type of event.
	if want != nil && want.Kind() == reflect.Pointer {
		if s, ok := reflect.New(want.Elem()).Interface().(stream); ok {
			s.register()
		}
	}
	s := w.streamOf(p.Type)
	switch {
	case s == nil:
		return nil, notAnEvent(p.Type)
	case key.Kind == "events":
		return s, nil
	case len(key.Numbers) != placeNumbers:
		return nil, nil
	}
	m := &mark{kind: eventMark, events: p.Type}
	l.readers = append(l.readers, savedReader{m, placeFrom(key.Numbers)})
	return m, nil
}

func notAnEvent(t reflect.Type) error {
	return fmt.Errorf("this program has not used %v as an event; pass a value of it to ecs.Register first", t)
}

func (w *World) uses(t reflect.Type) bool {
	return w.known(t) != nil || w.resources[t] != nil || w.streams[t] != nil
}

// savedReader is a reader that a saved value holds.
type savedReader struct {
	mark *mark
	place
}

const placeNumbers = 6

func (p place) numbers() []int {
	listed := 0
	if p.listed {
		listed = 1
	}
	return []int{p.serial, p.read, p.missed, p.lag, p.idle, listed}
}

func placeFrom(n []int) place { return place{n[0], n[1], n[2], n[3], n[4], n[5] != 0} }
