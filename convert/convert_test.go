package convert_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// Counter counts frames, as an object; Count and countUp do the same in the ECS.
type Counter struct {
	Frames int `bake:"Count"`
}

func (c *Counter) Update(*gameobject.Object, float64) { c.Frames++ }

type Count struct{ Frames int }

func countUp(c Count) Count { return Count{c.Frames + 1} }

type script struct{ awake, update, late, destroy func(*gameobject.Object) }

func call(f func(*gameobject.Object), o *gameobject.Object) {
	if f != nil {
		f(o)
	}
}

func (s *script) Awake(o *gameobject.Object)                 { call(s.awake, o) }
func (s *script) Update(o *gameobject.Object, _ float64)     { call(s.update, o) }
func (s *script) LateUpdate(o *gameobject.Object, _ float64) { call(s.late, o) }
func (s *script) OnDestroy(o *gameobject.Object)             { call(s.destroy, o) }

type game struct {
	*bridge.Bridge
	converter *convert.Converter
	t         require.TestingT
}

func newGame(t require.TestingT, systems ...ecs.System) game {
	b := bridge.New(append(systems, ecs.Update1(countUp))...)
	c := convert.New(b)
	convert.Split[Counter](c, Count{})
	convert.Split[Enemy](c, transform.Velocity{}, Life{}, Chase{})
	return game{b, c, t}
}

func (g game) step(frames int) {
	for range frames {
		require.NoError(g.t, g.Step(1))
	}
}

func (g game) child(parent *gameobject.Object, name string, components ...any) *gameobject.Object {
	o := gameobject.New(name, components...)
	require.NoError(g.t, o.SetParent(parent))
	return o
}

func (g game) counts() []int { return []int{g.Tree().Len(), g.World().Len(), g.LinkCount()} }

func (g game) syncCount() *bridge.Sync {
	return bridge.ToObject(g.Bridge, func(c *Count) *int { return &c.Frames }, func(c *Counter) *int { return &c.Frames })
}

func get[T any](g game, o *gameobject.Object) T {
	return ecs.LookupOf[T](g.World()).Get(convert.EntityOf(o))
}

func TestEverythingAboutAnObjectCarriesOver(t *testing.T) {
	for mode, counts := range map[convert.Mode][]int{convert.Keep: {3, 2, 2}, convert.Destroy: {1, 2, 0}} {
		g := newGame(t)
		folder := g.Tree().Add(gameobject.New("folder"))
		ship := g.child(folder, "ship", &Enemy{X: 1, Health: 5})
		gun := g.child(ship, "gun")
		folder.Transform.Position.X, ship.Transform.Position.X, gun.Transform.Position.X = 100, 10, 1
		gun.Tag, gun.Layer, gun.Transform.Rotation = "weapon", 3, 7
		gun.SetActive(false)
		require.NoError(t, g.converter.Subtree(ship, mode))

		assert.Equal(t, counts, g.counts())
		assert.Subset(t, g.World().Components(convert.EntityOf(ship)),
			[]any{ecs.Name("ship"), transform.Position{X: 110}, transform.Velocity{X: 1}, Life{5}, Chase{}})
		assert.Subset(t, g.World().Components(convert.EntityOf(gun)),
			[]any{convert.Tag("weapon"), convert.Layer(3), ecs.Disabled{}, transform.Position{X: 1}, transform.Rotation{Angle: 7}})
		assert.Equal(t, 111.0, get[transform.LocalToWorld](g, gun).TX)
		assert.Equal(t, convert.EntityOf(ship), g.World().Parent(convert.EntityOf(gun)))
	}
}

func TestMarkersMixModesInOneSubtree(t *testing.T) {
	g := newGame(t, transform.Integrate())
	bridge.TransformToObject[script](g.Bridge)
	ship := gameobject.New("ship", &Enemy{X: 1}, &convert.Marker{Mode: convert.Destroy})
	ship.Transform.Position.X = 10
	hull := g.child(ship, "hull")
	camera := g.child(hull, "camera", &script{}, &convert.Marker{Mode: convert.Keep})
	label := g.child(hull, "label", &script{}, &convert.Marker{Mode: convert.Skip})
	g.Tree().Add(ship)
	g.step(2)

	assert.Equal(t, []*gameobject.Object{camera, label}, slices.Collect(g.Tree().Roots()))
	assert.Equal(t, []float64{12, 10}, []float64{camera.WorldPosition().X, label.WorldPosition().X})
	g.World().Despawn(convert.EntityOf(ship))
	g.step(1)
	assert.Equal(t, []int{1, 0, 0}, g.counts())
}

func TestNothingIsDroppedSilently(t *testing.T) {
	g := newGame(t)
	root := g.Tree().Add(gameobject.New("root", &Counter{}))
	g.child(root, "child", &script{})
	require.EqualError(t, g.converter.Subtree(root, convert.Destroy),
		`convert: "root/child" would lose its *convert_test.script, which has no baker; register one, keep the object, or call convert.Ignore`)
	g.Tree().Add(gameobject.New("marked", &script{}, &convert.Marker{Mode: convert.Destroy}))
	require.ErrorContains(t, g.Step(1), `"marked" would lose its *convert_test.script`)
	assert.Equal(t, []int{3, 0, 0}, g.counts())

	convert.Ignore[script](g.converter)
	root.SetEnabled(gameobject.Get[*Counter](root), false)
	require.ErrorContains(t, g.converter.Subtree(root, convert.Destroy), "which is disabled")
	gameobject.Remove[*Counter](root)
	require.NoError(t, g.converter.Subtree(root, convert.Destroy))
	assert.Equal(t, []int{1, 2, 0}, g.counts())
}

func TestAFailedConversionChangesNothing(t *testing.T) {
	g, tooFast := newGame(t), errors.New("too fast")
	convert.Register(g.converter, func(b *convert.Baking, bullet *Bullet) {
		if bakeBullet(b, bullet); bullet.Speed > 1 {
			b.Fail(tooFast)
		}
	})
	root := g.Tree().Add(gameobject.New("root", &Enemy{Target: g.Tree().Add(gameobject.New("player"))}))
	bullet := g.child(root, "bullet", &Bullet{Speed: 2})
	err := g.converter.Subtree(root, convert.Destroy)
	require.EqualError(t, err, `convert: baking the *convert_test.Bullet of "root/bullet": too fast`)
	require.ErrorIs(t, err, tooFast)

	gameobject.Get[*Bullet](bullet).Speed = 1
	gameobject.Add(bullet, &Enemy{})
	require.ErrorContains(t, g.converter.Subtree(root, convert.Keep), "it adds a transform.Velocity, and so does the baker of *convert_test.Bullet")
	assert.Equal(t, []int{3, 0, 0}, g.counts())
}

func TestPromise25AnObjectConvertedMidFrameUpdatesOnce(t *testing.T) {
	for _, mode := range []convert.Mode{convert.Keep, convert.Destroy} {
		for _, when := range []string{"Initialization", "Update", "Simulation", "Presentation", "LateUpdate", "OnDestroy"} {
			g, counter := newGame(t), &Counter{}
			o := g.Tree().Add(gameobject.New("o", counter))
			frame := 1
			request := func(*gameobject.Object) {
				if frame == 2 {
					require.NoError(t, g.converter.Object(o, mode))
				}
			}
			for _, group := range []ecs.Group{ecs.Initialization, ecs.Simulation, ecs.Presentation} {
				if when == group.String() {
					g.Schedule().Add(ecs.Exclusive(func(*ecs.World) { request(nil) }).In(group))
				}
			}
			if s := map[string]*script{
				"Update": {update: request}, "LateUpdate": {late: request},
				"OnDestroy": {destroy: request, update: func(o *gameobject.Object) {
					if frame == 2 {
						o.Destroy()
					}
				}},
			}[when]; s != nil {
				g.Tree().Add(gameobject.New("director", s))
			}
			for ; frame <= 4; frame++ {
				g.step(1)
			}
			assert.Equal(t, []int{2, 4}, []int{counter.Frames, get[Count](g, o).Frames}, when)
		}
	}
}

func TestAMarkedObjectSpawnedInUpdateIsSimulatedInThatFrame(t *testing.T) {
	g, counter := newGame(t), &Counter{}
	o := gameobject.New("o", counter, &convert.Marker{})
	g.Tree().Add(gameobject.New("spawner", &script{update: func(spawner *gameobject.Object) {
		g.Tree().Add(o)
		spawner.Destroy()
	}}))
	g.step(2)
	assert.Equal(t, []int{0, 2}, []int{counter.Frames, get[Count](g, o).Frames})
}

func TestAKeptObjectFollowsItsComponents(t *testing.T) {
	g, counter := newGame(t), &Counter{}
	o := g.Tree().Add(gameobject.New("o", &Enemy{}, &convert.Marker{}))
	gameobject.Add(o, counter)
	require.NoError(t, g.converter.Object(o, convert.Keep))
	gameobject.Remove[*Enemy](o)
	g.step(2)
	assert.False(t, ecs.LookupOf[Life](g.World()).Has(g.Entity(o)))
	assert.Equal(t, []int{0, 2}, []int{counter.Frames, get[Count](g, o).Frames})

	g.Unlink(o)
	g.step(1)
	assert.Equal(t, 1, counter.Frames, "with no entity, its own Update runs again")
}

// Walker moves its object, and bakes to a velocity that does the same.
type Walker struct {
	X float64 `bake:"Velocity"`
}

func (w *Walker) Update(o *gameobject.Object, dt float64) { o.Transform.Position.X += w.X * dt }

func TestATypeSwitchesFormWithoutLosingAFrame(t *testing.T) {
	for _, delayed := range []bool{false, true} {
		g := newGame(t, transform.Integrate())
		convert.Split[Walker](g.converter, transform.Velocity{})
		for _, s := range []*bridge.Sync{g.syncCount(), bridge.TransformToObject[Walker](g.Bridge)} {
			if delayed {
				s.Delayed()
			}
		}
		setForm := func(form convert.Form) {
			require.NoError(t, errors.Join(convert.SetForm[Counter](g.converter, form), convert.SetForm[Walker](g.converter, form)))
		}
		prefab := gameobject.New("o", &Counter{}, &Walker{X: 1}, &convert.Marker{})
		o := g.Tree().Instantiate(prefab)
		g.step(2)
		setForm(convert.ObjectForm)
		late := g.Tree().Instantiate(prefab)
		assert.False(t, ecs.LookupOf[Count](g.World()).Has(g.Entity(o)))
		g.step(2)
		assert.Equal(t, 4.0, get[transform.Position](g, o).X, "the entity follows meanwhile")
		g.Tree().Add(gameobject.New("director", &script{update: func(*gameobject.Object) { setForm(convert.EntityForm) }}))
		g.step(3)

		assert.Equal(t, convert.EntityForm, convert.FormOf[Walker](g.converter))
		assert.Equal(t, []any{Count{7}, 7.0}, []any{get[Count](g, o), get[transform.Position](g, o).X})
		assert.Equal(t, []any{Count{5}, 5.0}, []any{get[Count](g, late), get[transform.Position](g, late).X})
	}
}

func TestBakerOptions(t *testing.T) {
	b, counter := bridge.New(), &Counter{}
	c := convert.New(b)
	convert.Register(c, func(*convert.Baking, *Counter) {}).KeepUpdating()
	b.Tree().Add(gameobject.New("o", counter, &convert.Marker{}))
	require.NoError(t, b.Step(1))
	assert.Equal(t, 1, counter.Frames)
	require.ErrorContains(t, convert.SetForm[Counter](c, convert.ObjectForm), "cannot change form without losing its state")
}

func TestSplitCarriesReferencesBothWays(t *testing.T) {
	type squad struct {
		members []*gameobject.Object `bake:"Roster.Members"`
		leader  *Counter             `bake:"Roster.Leader"`
		Heading gameobject.Vec2      `bake:"Velocity"`
	}
	type Roster struct {
		Members []ecs.Entity
		Leader  ecs.Entity
		Limit   int
	}
	g := newGame(t)
	convert.Split[squad](g.converter, Roster{Limit: 9}, transform.Velocity{})
	one, two := g.Tree().Add(gameobject.New("one", &Counter{})), g.Tree().Add(gameobject.New("two", &Counter{}))
	s := &squad{[]*gameobject.Object{one, nil, two}, gameobject.Get[*Counter](one), gameobject.Vec2{Y: 2}}
	o := g.Tree().Add(gameobject.New("squad", s, &convert.Marker{}))
	assert.Equal(t, Roster{[]ecs.Entity{g.Entity(one), {}, g.Entity(two)}, g.Entity(one), 9}, get[Roster](g, o))
	assert.Equal(t, transform.Velocity{Y: 2}, get[transform.Velocity](g, o))

	ecs.StoreOf[Roster](g.World()).Set(g.Entity(o), Roster{Members: []ecs.Entity{g.Entity(two)}, Leader: g.Entity(two)})
	require.NoError(t, convert.SetForm[squad](g.converter, convert.ObjectForm))
	assert.Equal(t, []*gameobject.Object{two}, s.members)
	assert.Same(t, gameobject.Get[*Counter](two), s.leader)
}

func TestBadTagsAreRefused(t *testing.T) {
	type untagged struct{ A int }
	type narrowing struct {
		A int64 `bake:"Life.Points"`
	}
	type twice struct {
		A, B int `bake:"Life.Points"`
	}
	c := convert.New(bridge.New())
	assert.PanicsWithValue(t,
		"convert: cannot split convert_test.untagged.A: it has no tag, so it would be lost; tag it `bake:\"Component\"`, or `bake:\"-\"` to leave it out",
		func() { convert.Split[untagged](c) })
	assert.PanicsWithValue(t,
		"convert: cannot split convert_test.narrowing.A: its type is int64, and that of Life.Points is int; make them the same, or use Register",
		func() { convert.Split[narrowing](c, Life{}) })
	assert.PanicsWithValue(t, "convert: cannot split convert_test.twice.B: another field goes to Life.Points too",
		func() { convert.Split[twice](c, Life{}) })
}

func TestAReferenceToAComponentWithNoFields(t *testing.T) {
	type flag struct{}
	type runner struct {
		Target *flag `bake:"Chase"`
	}
	g := newGame(t)
	convert.Split[runner](g.converter, Chase{})
	red := g.Tree().Add(gameobject.New("red", &flag{}))
	runTo := func(o *gameobject.Object) *gameobject.Object {
		return g.Tree().Add(gameobject.New("runner", &runner{gameobject.Get[*flag](o)}))
	}
	first := runTo(red)
	require.NoError(t, g.converter.Object(first, convert.Keep))
	assert.Equal(t, Chase{convert.EntityOf(red)}, get[Chase](g, first))

	// Go gives both flags one address.
	g.Tree().Add(gameobject.New("blue", &flag{}))
	assert.ErrorContains(t, g.converter.Object(runTo(red), convert.Keep), "refer to the object instead")
}
