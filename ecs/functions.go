package ecs

import "unsafe"

// The functions here are not inlined, because the compiler inlines nothing in
// the function literals of a function that it has inlined. Their loops call no
// generic helper, which would cost a load of its dictionary for each entity.
// A first parameter that is a pointer, as most are, has a loop without the test for one.

// Update1 returns a system that replaces each entity's A with f's result.
// Large work is split across workers, so f must touch nothing but its parameters.
//
//go:noinline
func Update1[A any](f func(A) A) System {
	return functionSystem(f, true, func(in sources, chunk Chunk, _ *Commands) {
		sizeA := unsafe.Sizeof(*new(A))
		for i := range uintptr(chunk.Len()) {
			target := (*A)(unsafe.Add(in[0].first, i*sizeA))
			*target = f(*target)
		}
	})
}

// Update2 is [Update1] for a function of two parameters. Those after the first
// are read if they are values and written if they are pointers. Each may be a
// component, a [Res], the [Entity], the [Time] or the system's *[Commands].
//
//go:noinline
func Update2[A, B any](f func(A, B) A) System {
	return functionSystem(f, true, func(in sources, chunk Chunk, _ *Commands) {
		sizeA, sizeB := unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B))
		for i := range uintptr(chunk.Len()) {
			target := (*A)(unsafe.Add(in[0].first, i*sizeA))
			*target = f(*target, *(*B)(in[1].at(i, sizeB)))
		}
	})
}

// Update3 is [Update2] for a function of three parameters.
//
//go:noinline
func Update3[A, B, C any](f func(A, B, C) A) System {
	return functionSystem(f, true, func(in sources, chunk Chunk, _ *Commands) {
		sizeA, sizeB, sizeC := unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B)), unsafe.Sizeof(*new(C))
		for i := range uintptr(chunk.Len()) {
			target := (*A)(unsafe.Add(in[0].first, i*sizeA))
			*target = f(*target, *(*B)(in[1].at(i, sizeB)), *(*C)(in[2].at(i, sizeC)))
		}
	})
}

// Update4 is [Update2] for a function of four parameters.
//
//go:noinline
func Update4[A, B, C, D any](f func(A, B, C, D) A) System {
	return functionSystem(f, true, func(in sources, chunk Chunk, _ *Commands) {
		sizeA, sizeB, sizeC, sizeD := unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B)), unsafe.Sizeof(*new(C)), unsafe.Sizeof(*new(D))
		for i := range uintptr(chunk.Len()) {
			target := (*A)(unsafe.Add(in[0].first, i*sizeA))
			*target = f(*target, *(*B)(in[1].at(i, sizeB)), *(*C)(in[2].at(i, sizeC)), *(*D)(in[3].at(i, sizeD)))
		}
	})
}

// Each1 returns a system that calls f for each entity, with parameters as in
// [Update2]: a value is read and a pointer is written. Large work is split
// across workers, so f must touch nothing but its parameters.
//
//go:noinline
func Each1[A any](f func(A)) System {
	return functionSystem(f, false, func(in sources, chunk Chunk, _ *Commands) {
		sizeA := unsafe.Sizeof(*new(A))
		if in[0].isPointer(sizeA) {
			for i := range uintptr(chunk.Len()) {
				a := in[0].row(i)
				f(*(*A)(unsafe.Pointer(&a)))
			}
			return
		}
		for i := range uintptr(chunk.Len()) {
			f(*(*A)(in[0].at(i, sizeA)))
		}
	})
}

// Each2 is [Each1] for a function of two parameters.
//
//go:noinline
func Each2[A, B any](f func(A, B)) System {
	return functionSystem(f, false, func(in sources, chunk Chunk, _ *Commands) {
		sizeA, sizeB := unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B))
		if in[0].isPointer(sizeA) {
			for i := range uintptr(chunk.Len()) {
				a := in[0].row(i)
				f(*(*A)(unsafe.Pointer(&a)), *(*B)(in[1].at(i, sizeB)))
			}
			return
		}
		for i := range uintptr(chunk.Len()) {
			f(*(*A)(in[0].at(i, sizeA)), *(*B)(in[1].at(i, sizeB)))
		}
	})
}

// Each3 is [Each1] for a function of three parameters.
//
//go:noinline
func Each3[A, B, C any](f func(A, B, C)) System {
	return functionSystem(f, false, func(in sources, chunk Chunk, _ *Commands) {
		sizeA, sizeB, sizeC := unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B)), unsafe.Sizeof(*new(C))
		if in[0].isPointer(sizeA) {
			for i := range uintptr(chunk.Len()) {
				a := in[0].row(i)
				f(*(*A)(unsafe.Pointer(&a)), *(*B)(in[1].at(i, sizeB)), *(*C)(in[2].at(i, sizeC)))
			}
			return
		}
		for i := range uintptr(chunk.Len()) {
			f(*(*A)(in[0].at(i, sizeA)), *(*B)(in[1].at(i, sizeB)), *(*C)(in[2].at(i, sizeC)))
		}
	})
}

// Each4 is [Each1] for a function of four parameters.
//
//go:noinline
func Each4[A, B, C, D any](f func(A, B, C, D)) System {
	return functionSystem(f, false, func(in sources, chunk Chunk, _ *Commands) {
		sizeA, sizeB, sizeC, sizeD := unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B)), unsafe.Sizeof(*new(C)), unsafe.Sizeof(*new(D))
		if in[0].isPointer(sizeA) {
			for i := range uintptr(chunk.Len()) {
				a := in[0].row(i)
				f(*(*A)(unsafe.Pointer(&a)), *(*B)(in[1].at(i, sizeB)), *(*C)(in[2].at(i, sizeC)), *(*D)(in[3].at(i, sizeD)))
			}
			return
		}
		for i := range uintptr(chunk.Len()) {
			f(*(*A)(in[0].at(i, sizeA)), *(*B)(in[1].at(i, sizeB)), *(*C)(in[2].at(i, sizeC)), *(*D)(in[3].at(i, sizeD)))
		}
	})
}

// DespawnIf returns a system that despawns, through its commands, each entity for which the condition holds.
// Its parameter is as in [Each1].
//
//go:noinline
func DespawnIf[A any](condition func(A) bool) System {
	return functionSystem(condition, false, func(in sources, chunk Chunk, commands *Commands) {
		sizeA := unsafe.Sizeof(*new(A))
		for i := range uintptr(chunk.Len()) {
			if condition(*(*A)(in[0].at(i, sizeA))) {
				commands.Despawn(chunk.Entities()[i])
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
