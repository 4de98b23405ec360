package gameobject

import "iter"

// InChildren yields each object in o's subtree, o first, that has a component
// of type T, with that component. Inactive objects are included.
func InChildren[T any](o *Object) iter.Seq2[*Object, T] { return having[T](o.Subtree()) }

// InParents yields o and then each ancestor, nearest first, that has a
// component of type T, with that component.
func InParents[T any](o *Object) iter.Seq2[*Object, T] {
	return having[T](func(yield func(*Object) bool) {
		for a := o; a != nil && yield(a); a = a.Parent() {
		}
	})
}

// All yields each object in t that has a component of type T, with that
// component, in tree order. Inactive objects are included.
func All[T any](t *Tree) iter.Seq2[*Object, T] { return having[T](t.Objects()) }

// First returns the first component that a search yields, or nil:
//
//	health := gameobject.First(gameobject.InParents[*Health](o))
func First[T any](search iter.Seq2[*Object, T]) T {
	for _, c := range search {
		return c
	}
	var none T
	return none
}

func having[T any](objects iter.Seq[*Object]) iter.Seq2[*Object, T] {
	return func(yield func(*Object, T) bool) {
		for o := range objects {
			if c, ok := lookup[T](o); ok && !yield(o, c) {
				return
			}
		}
	}
}

// Find returns the object at a path such as "Player/Arm/Hand", or nil.
func (t *Tree) Find(path string) *Object { return t.root.Find(path) }

// Roots yields t's top-level objects in order.
func (t *Tree) Roots() iter.Seq[*Object] { return t.root.Children() }

// Objects yields every object in t, each parent before its children. As with
// [Object.Children], the loop may change the tree.
func (t *Tree) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) { yieldLiving(t.root.subtree(nil)[1:], yield) }
}

// Tagged yields the objects in t that have the tag, in tree order.
func (t *Tree) Tagged(tag string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for o := range t.Objects() {
			if o.Tag == tag && !yield(o) {
				return
			}
		}
	}
}
