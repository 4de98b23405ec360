package gameobject

import (
	"errors"
	"iter"
	"slices"
)

// Source makes the top-level objects of a scene: new ones, in no tree, at each
// call. Package scene makes a Source from a file.
type Source func() ([]*Object, error)

// Scene is a set of objects that are loaded and unloaded together.
type Scene struct {
	tree     *Tree
	source   Source
	unloaded bool
}

// Load adds the objects that source makes, beside those of any other scene.
// On an error, which may be that they cannot be baked, t is left as it was.
func (t *Tree) Load(source Source) (*Scene, error) {
	s := &Scene{tree: t, source: source}
	roots, err := s.build()
	if err != nil {
		return nil, err
	}
	defer func(outer *load) { t.loading = outer }(t.loading)
	l := &load{roots: roots}
	t.loading, t.scenes = l, append(t.scenes, s)
	if s.fill(roots); l.refusal != nil {
		s.Unload()
		return nil, l.refusal
	}
	return s, nil
}

// rebuild is build for a scene that is running, and will be gone by the time the new objects join.
func (s *Scene) rebuild() ([]*Object, error) {
	roots, err := s.build()
	if err == nil && s.tree.checkReload != nil {
		err = s.tree.checkReload(roots, s)
	}
	return roots, err
}

func (s *Scene) build() ([]*Object, error) {
	roots, err := s.source()
	if err != nil {
		return nil, err
	}
	for _, o := range roots {
		if err := checkAddable(o); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

// fill adds the scene's objects, and with them whatever they add as they wake.
func (s *Scene) fill(roots []*Object) {
	t := s.tree
	t.atomically(func() {
		defer func(outer *Scene) { t.changing = outer }(t.changing)
		t.changing = s
		t.addRoots(roots, s)
	})
}

// Reload makes the scene's objects again and, at the end of the frame, puts
// them in place of the old ones, whose OnDestroy hooks run first. On an error
// the running scene is left as it was.
func (s *Scene) Reload() error {
	if s.unloaded {
		return errors.New("gameobject: the scene is unloaded: use Tree.Load")
	}
	roots, err := s.rebuild()
	if err != nil {
		return err
	}
	s.tree.Defer(func() {
		s.empty(func() {
			if !s.unloaded {
				s.fill(roots)
			}
		})
	})
	return nil
}

// Unload destroys the scene's objects, those added while it ran included.
func (s *Scene) Unload() {
	if s.unloaded {
		return
	}
	s.unloaded = true
	s.tree.scenes = slices.DeleteFunc(s.tree.scenes, func(other *Scene) bool { return other == s })
	s.empty(func() {})
}

// empty destroys the scene's objects and, once they are gone, calls then.
func (s *Scene) empty(then func()) {
	t := s.tree
	t.atomically(func() {
		for o := range s.Roots() {
			o.Destroy()
		}
		t.Defer(func() {
			// What OnDestroy hooks, or another reload, added meanwhile goes too.
			for range s.Roots() {
				s.empty(then)
				return
			}
			t.notify(Change{Kind: Unloaded, Scene: s})
			then()
		})
	})
}

// Roots yields the scene's top-level objects in order.
func (s *Scene) Roots() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for o := range s.tree.Roots() {
			if o.scene == s && !yield(o) {
				return
			}
		}
	}
}

// Scene returns the scene of o's top-level ancestor, or nil if it is in none.
func (o *Object) Scene() *Scene {
	if p := o.Parent(); p != nil {
		return p.Scene()
	}
	return o.scene
}

// Persist takes o, which is in a tree, out of its scene, so that it outlives
// an unload. A child becomes top-level, staying where it is in the world.
func (o *Object) Persist() {
	if o.Parent() != nil {
		_ = o.SetParentInPlace(nil) // fails only if o is destroyed, and then it is too late
	}
	o.scene = nil
}
