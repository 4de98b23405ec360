package convert

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
)

// InScene is the shared component of entities that end when a scene is unloaded
// or reloaded. Those that have no object to end with get it when they are
// baked, and instances of a baked prefab inherit it.
type InScene struct {
	ecs.Shared
	load uint64 // 0 for no scene
}

// sceneState is what one load of a scene has baked.
type sceneState struct {
	mark    InScene
	prefabs map[*gameobject.Object]ecs.Entity
}

func (s *sceneState) setPrefab(template *gameobject.Object, e ecs.Entity) {
	if s.prefabs == nil {
		s.prefabs = map[*gameobject.Object]ecs.Entity{}
	}
	s.prefabs[template] = e
}

// sceneOfEntity returns the scene that an entity with no object ends with, or nil.
func (c *Converter) sceneOfEntity(e ecs.Entity) *gameobject.Scene {
	for ; !e.IsZero(); e = c.bridge.World().Parent(e) {
		if o := c.bridge.Object(e); o != nil {
			return o.Scene()
		}
		for scene, s := range c.scenes {
			if c.inScene.Has(e) && c.inScene.Get(e) == s.mark {
				return scene
			}
		}
	}
	return nil
}

// InScene returns the component that makes an entity end with the present load
// of the scene. For nil, it is one that has no effect.
func (c *Converter) InScene(scene *gameobject.Scene) InScene { return c.sceneState(scene).mark }

func (c *Converter) sceneState(scene *gameobject.Scene) *sceneState {
	s := c.scenes[scene]
	if s == nil {
		s = &sceneState{}
		if scene != nil {
			c.scenesSeen++
			s.mark.load = c.scenesSeen
		}
		c.scenes[scene] = s
	}
	return s
}

func (c *Converter) unload(scene *gameobject.Scene) {
	s := c.scenes[scene]
	if s == nil {
		return
	}
	delete(c.scenes, scene)
	c.soon(func() {
		c.rescuePrefabs(s)
		hidden := []ecs.Term{ecs.Optional(ecs.With[ecs.Disabled]()), ecs.Optional(ecs.With[ecs.Prefab]())}
		ecs.NewQuery(c.bridge.World(), append(hidden, ecs.Sharing(s.mark))...).Despawn()
	})
}

// rescuePrefabs takes out of a scene that ends the prefabs that its survivors
// refer to, such as the bullet of a player who persists.
func (c *Converter) rescuePrefabs(s *sceneState) {
	if len(s.prefabs) == 0 {
		return
	}
	w := c.bridge.World()
	doomed := map[ecs.Entity]bool{}
	for _, e := range s.prefabs {
		doomed[e] = w.Alive(e)
	}
	var holders []ecs.Entity
	finder := deep.Copier{OnlyRemap: true, Remap: func(h deep.Handle) deep.Handle {
		if e := *(*ecs.Entity)(unsafe.Pointer(&h)); doomed[e] {
			doomed[e], holders = false, append(holders, e)
		}
		return h
	}}
	search := func(values []any) {
		for _, value := range values {
			v := addressable(reflect.ValueOf(value))
			finder.Detach(deep.PlanOf(v.Type()), v.Addr().UnsafePointer(), 1)
		}
	}
	for o, e := range c.bridge.Links() {
		if o.Destroyed() || !w.Alive(e) {
			continue
		}
		holders = append(holders, e)
		for _, b := range cmp.Or(c.recordOf(o), &record{}).baked {
			if b.shelved != nil {
				search(*b.shelved)
			}
		}
	}
	for i := 0; i < len(holders); i++ {
		e := holders[i]
		search(w.Components(e))
		if c.inScene.Has(e) && c.inScene.Get(e) == s.mark && ecs.LookupOf[ecs.Prefab](w).Has(e) {
			c.inScene.Set(e, InScene{})
		}
		for child := range w.Children(e) {
			if c.bridge.Object(child) == nil {
				holders = append(holders, child)
			}
		}
	}
}

// Prefab bakes a template, which is an object in no tree, as an [ecs.Prefab]
// for [ecs.World.Instantiate]. It belongs to no scene. Each template is baked
// once, so later changes to it have no effect. It is a structural change.
func (c *Converter) Prefab(template *gameobject.Object) (ecs.Entity, error) {
	if template == nil {
		return ecs.Entity{}, errors.New("convert: the prefab is not set")
	}
	run := c.newConversion()
	e, err := run.prefab(template, nil)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("convert: %w", err)
	}
	if err := run.finish(); err != nil {
		return ecs.Entity{}, err
	}
	return e, nil
}

func (r *conversion) prefab(root *gameobject.Object, scene *gameobject.Scene) (ecs.Entity, error) {
	if s := r.scenes[scene]; s != nil && r.world.Alive(s.prefabs[root]) {
		return s.prefabs[root], nil
	}
	if p := r.planFor(placed{root, scene}, true); p != nil && p.template == root {
		return p.entity, nil
	}
	if root.Tree() != nil || root.Parent() != nil || root.Destroyed() {
		return ecs.Entity{}, fmt.Errorf("%q cannot be a prefab: it is destroyed, or has a parent or a tree; use a Clone of it", root)
	}
	var targets []target
	for o := range root.Subtree() {
		targets = append(targets, target{o, Destroy})
	}
	if err := r.check(targets); err != nil {
		return ecs.Entity{}, fmt.Errorf("the prefab %q cannot be baked: %w", root, err)
	}
	first := len(r.plans)
	for _, t := range targets {
		p := r.newPlan(t, scene)
		p.template, p.isNew = root, true
	}
	r.spawnAll()
	return r.plans[first].entity, nil
}
