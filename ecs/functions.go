package ecs

// Update1 returns a system that replaces each entity's A with f's result.
// Large work is split across workers, so f must touch nothing but its parameters.
func Update1[A any](f func(A) A) System {
	return functionSystem(f, true, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			a := element[A](in[0].first, i)
			*a = f(*a)
		}
	})
}

// Update2 is [Update1] for a function of two parameters. Those after the first
// are read if they are values and written if they are pointers. Each may be a
// component, the [Entity] or the [Time].
func Update2[A, B any](f func(A, B) A) System {
	return functionSystem(f, true, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			a := element[A](in[0].first, i)
			*a = f(*a, argument[B](in[1], i))
		}
	})
}

// Update3 is [Update2] for a function of three parameters.
func Update3[A, B, C any](f func(A, B, C) A) System {
	return functionSystem(f, true, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			a := element[A](in[0].first, i)
			*a = f(*a, argument[B](in[1], i), argument[C](in[2], i))
		}
	})
}

// Update4 is [Update2] for a function of four parameters.
func Update4[A, B, C, D any](f func(A, B, C, D) A) System {
	return functionSystem(f, true, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			a := element[A](in[0].first, i)
			*a = f(*a, argument[B](in[1], i), argument[C](in[2], i), argument[D](in[3], i))
		}
	})
}

// Each1 returns a system that calls f for each entity, with parameters as in
// [Update2]: a value is read and a pointer is written. Large work is split
// across workers, so f must touch nothing but its parameters.
func Each1[A any](f func(A)) System {
	return functionSystem(f, false, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			f(argument[A](in[0], i))
		}
	})
}

// Each2 is [Each1] for a function of two parameters.
func Each2[A, B any](f func(A, B)) System {
	return functionSystem(f, false, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			f(argument[A](in[0], i), argument[B](in[1], i))
		}
	})
}

// Each3 is [Each1] for a function of three parameters.
func Each3[A, B, C any](f func(A, B, C)) System {
	return functionSystem(f, false, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			f(argument[A](in[0], i), argument[B](in[1], i), argument[C](in[2], i))
		}
	})
}

// Each4 is [Each1] for a function of four parameters.
func Each4[A, B, C, D any](f func(A, B, C, D)) System {
	return functionSystem(f, false, func(in sources, c Chunk, _ *Commands) {
		for i := range c.Len() {
			f(argument[A](in[0], i), argument[B](in[1], i), argument[C](in[2], i), argument[D](in[3], i))
		}
	})
}

// DespawnIf returns a system that despawns, through its commands, each entity whose A meets the condition.
func DespawnIf[A any](condition func(A) bool) System {
	return functionSystem(condition, false, func(in sources, c Chunk, commands *Commands) {
		for i, e := range c.Entities() {
			if condition(argument[A](in[0], i)) {
				commands.Despawn(e)
			}
		}
	})
}

// EachChunk returns a system that gives f to [Query.Parallel] on a query of
// these terms. It is the form for hot loops, and for any number of components.
func EachChunk(f func(Chunk, *Commands), terms ...Term) System {
	setup := func(s *Setup, where []Term) func() {
		q := NewQuery(s, where...)
		return func() { q.Parallel(f) }
	}
	return System{name: functionName(f), group: Simulation, setup: setup, filterable: true}.Where(terms...)
}
