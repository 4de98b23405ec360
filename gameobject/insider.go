package gameobject

import (
	"slices"

	"github.com/molt/molt/internal/friend"
)

// insider is a tree as the library's other packages see it.
type insider struct{ tree *Tree }

func init() {
	friend.TreeOf = func(t any) friend.Tree { return insider{t.(*Tree)} }
	friend.LinkOf = func(o any) *any { return &o.(*Object).link }
}

// load is a call of [Tree.Load] that is under way.
type load struct {
	roots   []*Object
	refusal error
}

func (in insider) Refuse(first any, err error) bool {
	l := in.tree.loading
	if l == nil || len(l.roots) == 0 || l.roots[0] != first {
		return false
	}
	l.refusal = err
	for _, o := range l.roots {
		o.Destroy()
	}
	return true
}

func (in insider) CheckReloads(check func(roots, scene any) error) { in.tree.checkReload = check }

func (in insider) Lend(objects any, f func()) {
	var lent []*Object
	for _, o := range objects.([]*Object) {
		if o.tree == nil {
			o.tree, lent = in.tree, append(lent, o)
		}
	}
	defer func() {
		for _, o := range lent {
			o.tree = nil
		}
	}()
	f()
}

func (in insider) Rebuild() (fill func(), err error) {
	t := in.tree
	scenes := slices.Clone(t.scenes)
	roots := make([][]*Object, len(scenes))
	for i, s := range scenes {
		if roots[i], err = s.rebuild(); err != nil {
			return nil, err
		}
	}
	return func() {
		for i, s := range scenes {
			s.unloaded, t.scenes = false, append(t.scenes, s)
			s.fill(roots[i])
		}
	}, nil
}

func (in insider) World() *any { return &in.tree.world }

func (in insider) InHook() bool { return in.tree.depth > 0 }
