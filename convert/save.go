package convert

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
)

// These types are the converter's part of a save, and load by their fields'
// names. A type is saved as a value of it, so that renames apply.

type savedConverter struct {
	ObjectForm []any
	ScenesSeen uint64
	Scenes     []savedScene
	Records    []savedRecord
	// Fresh and Watched are places in Records.
	Fresh, Watched []int
	Audited        int
	Unbaked        []*gameobject.Object
}

type savedScene struct {
	Scene   *gameobject.Scene
	Load    uint64
	Prefabs map[*gameobject.Object]ecs.Entity
}

type savedRecord struct {
	Object, FormerParent *gameobject.Object
	Entity               ecs.Entity
	Baked                []savedComponent
	Look                 look
	Given                gameobject.Transform
	Converted, Updated   bool
}

type savedComponent struct {
	Component any
	Types     []any
	Shadow    any // nil unless a write has yet to be noticed
	Shelved   *[]any
}

var savedPlan = deep.PlanOf(reflect.TypeFor[savedConverter]())

func (c insider) Write(e *deep.Encoder) {
	saved := savedConverter{Audited: c.audited, ScenesSeen: c.scenesSeen, Unbaked: c.unbaked}
	for t, b := range c.bakers {
		if b.form == ObjectForm {
			saved.ObjectForm = append(saved.ObjectForm, reflect.Zero(t).Interface())
		}
	}
	name := func(v any) string { return deep.Name(reflect.TypeOf(v)) }
	slices.SortFunc(saved.ObjectForm, func(a, b any) int { return strings.Compare(name(a), name(b)) })
	if e.ForHash { // the rest shows in the entities
		saved = savedConverter{ObjectForm: saved.ObjectForm}
	} else {
		c.saveScenes(&saved)
		c.saveRecords(&saved)
	}
	e.Type(savedPlan)
	e.Value(savedPlan, unsafe.Pointer(&saved))
}

func (c *Converter) saveScenes(saved *savedConverter) {
	for scene, s := range c.scenes {
		saved.Scenes = append(saved.Scenes, savedScene{scene, s.mark.load, s.prefabs})
	}
	slices.SortFunc(saved.Scenes, func(a, b savedScene) int { return int(a.Load - b.Load) })
}

func (c *Converter) saveRecords(saved *savedConverter) {
	places, zeros := map[*record]int{}, map[*reflect.Type][]any{}
	for _, r := range slices.Concat(c.kept, c.fresh) {
		if _, known := places[r]; r == nil || known || c.hasEnded(r) {
			continue
		}
		places[r] = len(saved.Records)
		s := savedRecord{Object: r.object, FormerParent: r.formerParent, Entity: r.entity, Look: r.look, Given: r.given}
		s.Converted, s.Updated = r.converted, r.updated
		for i := range r.baked {
			s.Baked = append(s.Baked, c.saveComponent(r, &r.baked[i], zeros))
		}
		saved.Records = append(saved.Records, s)
	}
	placesOf := func(records []*record) (found []int) {
		for _, r := range records {
			if i, ok := places[r]; ok {
				found = append(found, i)
			}
		}
		return found
	}
	saved.Fresh, saved.Watched = placesOf(c.fresh), placesOf(c.watched)
}

// saveComponent makes one list of zero values for each list of types, which a save then holds once.
func (c *Converter) saveComponent(r *record, b *bakedComponent, zeros map[*reflect.Type][]any) savedComponent {
	s := savedComponent{Component: b.component, Shelved: b.shelved}
	if len(b.types) > 0 {
		if s.Types = zeros[&b.types[0]]; len(s.Types) != len(b.types) {
			s.Types = nil
			for _, t := range b.types {
				s.Types = append(s.Types, reflect.Zero(t).Interface())
			}
			zeros[&b.types[0]] = s.Types
		}
	}
	if b.wasWritten() && !r.fresh && (r.follows(b) || b.shelved != nil) {
		if c.inside.CopySynced(r.object, b.component, b.shadow); b.wasWritten() {
			s.Shadow = b.baker.Value(b.shadow).Addr().Interface()
		}
	}
	return s
}

func (c insider) Read(d *deep.Decoder) (commit func()) {
	var saved savedConverter
	d.Column(d.TypeOf(savedPlan), unsafe.Pointer(&saved), 1)
	inRange := func(i int) bool { return 0 <= i && i < len(saved.Records) }
	for _, i := range slices.Concat(saved.Fresh, saved.Watched) {
		d.Require(inRange(i), "a number is out of range")
	}
	d.Require(saved.Audited >= 0 && !slices.Contains(saved.Unbaked, nil), "a number is out of range")
	for _, r := range saved.Records {
		if d.Require(r.Object != nil, "an object is missing") {
			for _, b := range r.Baked {
				d.Require(b.Shelved == nil || !slices.ContainsFunc(*b.Shelved, isNoComponent), "a component has a type that none can have")
				d.Require(!slices.ContainsFunc(b.Types, isNoComponent), "a component has a type that none can have")
			}
		}
	}
	return func() { c.commit(&saved) }
}

// isNoComponent lets nil pass, which is what a type that is gone loads as.
func isNoComponent(v any) bool {
	switch v.(type) {
	case ecs.Parent, ecs.Children, ecs.Despawned:
		return true
	}
	return v != nil && ecs.CheckComponent(reflect.TypeOf(v)) != nil
}

func (c insider) commit(saved *savedConverter) {
	for t, b := range c.bakers {
		if b.form = EntityForm; ofType(saved.ObjectForm, t) != nil {
			b.form = ObjectForm
		}
	}
	c.scenes, c.scenesSeen, c.owners = map[*gameobject.Scene]*sceneState{}, saved.ScenesSeen, nil
	for _, s := range saved.Scenes {
		c.scenes[s.Scene] = &sceneState{InScene{load: s.Load}, s.Prefabs}
	}
	c.reviews = reviews{audited: saved.Audited, unbaked: saved.Unbaked, requests: c.requests}
	c.kept = nil
	records := make([]*record, len(saved.Records))
	for i, s := range saved.Records {
		records[i] = c.restoreRecord(s)
	}
	for _, i := range saved.Fresh {
		c.freshen(records[i])
	}
	for _, i := range saved.Watched {
		c.watch(records[i])
	}
}

func (c *Converter) restoreRecord(s savedRecord) *record {
	r := &record{object: s.Object, formerParent: s.FormerParent, entity: s.Entity, look: s.Look, given: s.Given}
	r.converted, r.updated = s.Converted, s.Updated
	components := slices.Collect(s.Object.Components())
	for _, saved := range s.Baked {
		baker := c.bakers[reflect.TypeOf(saved.Component)]
		if baker == nil || baker.bake == nil || !slices.Contains(components, saved.Component) {
			continue
		}
		b := bakedComponent{component: saved.Component, baker: baker, shelved: saved.Shelved}
		for _, zero := range saved.Types {
			if zero != nil {
				b.types = append(b.types, reflect.TypeOf(zero))
			}
		}
		if b.shelved != nil {
			*b.shelved = slices.DeleteFunc(*b.shelved, func(v any) bool { return v == nil })
		}
		if b.remember(); reflect.TypeOf(saved.Shadow) == reflect.TypeOf(saved.Component) && baker.Size > 0 {
			if shadow := reflect.ValueOf(saved.Shadow); !shadow.IsNil() {
				baker.Copy(b.shadow, shadow.UnsafePointer())
			}
		}
		r.baked = append(r.baked, b)
	}
	if !r.entity.IsZero() && c.bridge.Entity(r.object) == r.entity {
		c.setRecord(r)
	}
	return r
}
