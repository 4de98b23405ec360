package bridge

import "unsafe"

func (s *Set) begin() *pass {
	if s == nil || s.registry == nil {
		panic("bridge: the set is nil or zero: make it with NewSet before the first pass")
	}
	if s.depth == len(s.passes) {
		s.passes = append(s.passes, &pass{set: s})
	}
	p := s.passes[s.depth]
	if p.relend = s.registry.lent; p.relend {
		s.registry.takeBack()
	}
	s.depth++
	return p
}

func (s *Set) end() {
	s.depth--
	p := s.passes[s.depth]
	if c := p.container; c != nil {
		p.container = nil
		s.close(c)
	}
	if p.relend {
		s.registry.lend()
	}
}

func (s *Set) close(c *container) {
	c.active = false
	switch {
	case c.guest:
	case c.length == 0:
		c.letGo()
	default:
		s.lifetimes.passed(c)
	}
}

// open returns the record of the container that key names, or nil if it is empty and has none.
func open[E any](p *pass, key unsafe.Pointer, elements []E) *container {
	s := p.set
	c := s.containers[key]
	switch {
	case c == nil && len(elements) == 0:
		return nil
	case c != nil && c.active, s.registry.frozen():
		c = &container{set: s, guest: true}
	case c == nil:
		s.lifetimes.arrived(key)
		if c = formerContainer(s, elements); c == nil {
			c = s.newContainer()
		}
		delete(s.containers, c.key)
		c.key, s.containers[key] = key, c
	}
	c.dequeue()
	p.container, c.active = c, true
	return c
}

// formerContainer recognises a container whose address has changed, by a sample of its objects.
func formerContainer[E any](s *Set, elements []E) *container {
	const samples = 7
	types, n := typesOf[E](s), min(samples, len(elements))
	votes := make([]*container, 0, samples)
	for i := range n {
		b, object := types.resolve(elements[i*len(elements)/n])
		if object == nil {
			continue
		}
		if m := s.registry.memberOf(b, object); m != nil {
			votes = append(votes, m.group.container)
		}
	}
	for _, c := range votes {
		if c.set == s && !c.active && c.length < 2*len(elements) && 2*count(votes, c) > n {
			return c
		}
	}
	return nil
}

func count[T comparable](in []T, value T) (n int) {
	for _, v := range in {
		if v == value {
			n++
		}
	}
	return n
}
