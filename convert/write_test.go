package convert_test

import (
	"errors"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

func has[T any](g game, o *gameobject.Object) bool {
	return ecs.LookupOf[T](g.World()).Has(convert.EntityOf(o))
}

func TestAWriteToAFreshInstanceCountsAsMadeBeforeBaking(t *testing.T) {
	for _, mode := range []convert.Mode{convert.Keep, convert.Destroy} {
		for _, when := range []string{"between frames", "Update", "LateUpdate"} {
			g := newGame(t, transform.Integrate())
			bridge.TransformToObject[Enemy](g.Bridge)
			g.syncCount()
			player := g.Tree().Add(gameobject.New("player"))
			var shot *gameobject.Object
			fire := func(*gameobject.Object) {
				if shot == nil {
					shot = g.Tree().Instantiate(gameobject.New("shot", &Enemy{Health: 1}, &Counter{}, &convert.Marker{Mode: mode}))
					ecs.StoreOf[transform.Velocity](g.World()).Edit(convert.EntityOf(shot)).Y = 3
					shot.Transform.Position.X, shot.Tag, gameobject.Get[*Counter](shot).Frames = 300, "hot", 10
					*gameobject.Get[*Enemy](shot) = Enemy{X: 2, Health: 5, Target: player}
				}
			}
			switch when {
			case "Update":
				g.Tree().Add(gameobject.New("gun", &script{update: fire}))
			case "LateUpdate":
				g.Tree().Add(gameobject.New("gun", &script{late: fire}))
				g.step(1)
			default:
				fire(nil)
			}
			g.step(2)
			assert.Subset(t, g.World().Components(convert.EntityOf(shot)),
				[]any{transform.Position{X: 304, Y: 6}, Life{5}, Chase{g.Entity(player)}, Count{12}, convert.Tag("hot")}, when)
			assert.False(t, g.Entity(player).IsZero())
		}
	}
}

func TestALaterWriteTakesEffectOrIsReported(t *testing.T) {
	g, enemy := newGame(t, transform.Integrate()), &Enemy{Health: 9}
	o := g.Tree().Add(gameobject.New("orc", enemy, &convert.Marker{}))
	g.step(2)
	enemy.Health, enemy.Taunt, o.Transform.Position.Y, o.Layer = 4, "boo", 7, 2
	g.step(1)
	assert.Subset(t, g.World().Components(g.Entity(o)), []any{Life{4}, transform.Position{Y: 7}, convert.Layer(2)})

	ecs.StoreOf[Life](g.World()).Edit(g.Entity(o)).Points = 1
	enemy.Health--
	enemy.X = 1
	require.EqualError(t, g.Step(1), `convert: the *convert_test.Enemy of "orc" was written after it was baked, and entity 0v1 has changed `+
		`convert_test.Life.Points too, so the write is lost; write that instead, or declare a sync`)
	o.Transform.Position.X += 5
	require.ErrorContains(t, g.Step(1), "has changed transform.Position too")
	assert.Subset(t, g.World().Components(g.Entity(o)), []any{Life{1}, transform.Position{X: 2, Y: 7}})
}

func TestAWriteAmongManyObjectsIsFound(t *testing.T) {
	g := newGame(t)
	var objects []*gameobject.Object
	for range 320 {
		objects = append(objects, g.Tree().Add(gameobject.New("orc", &Enemy{}, &convert.Marker{})))
	}
	g.step(1)
	for _, o := range objects {
		o.Transform.Position.X = 1
	}
	g.step(20)
	for _, o := range objects {
		o.Transform.Position.X++
	}
	g.step(1)
	for _, o := range objects {
		require.Equal(t, 2.0, get[transform.Position](g, o).X, "each is watched once it has been written")
	}
}

func TestAnObjectThatIsOnlyReferredToMovesItsEntity(t *testing.T) {
	g := newGame(t)
	player := g.Tree().Add(gameobject.New("player", &script{update: func(o *gameobject.Object) { o.Transform.Position.X++ }}))
	g.Tree().Add(gameobject.New("orc", &Enemy{Target: player}, &convert.Marker{}))
	g.step(3)
	assert.Equal(t, 3.0, get[transform.Position](g, player).X)
}

func TestABakerThatDrawsNumbersIsNotTakenForAWrite(t *testing.T) {
	type dice struct{ unrelated int }
	g, draws, component := newGame(t), 0, &dice{}
	convert.Register(g.converter, func(b *convert.Baking, _ *dice) { draws++; b.Add(Life{draws}) })
	o := g.Tree().Add(gameobject.New("o", component, &convert.Marker{}))
	g.step(1)
	component.unrelated++
	g.step(1)
	assert.Equal(t, Life{1}, get[Life](g, o))
}

func TestADisabledComponentLeavesItsEntityAndComesBack(t *testing.T) {
	g, counter := newGame(t), &Counter{}
	o := g.Tree().Add(gameobject.New("o", counter, &convert.Marker{}))
	g.step(2)
	o.SetEnabled(counter, false)
	g.step(3)
	assert.False(t, has[Count](g, o))
	o.SetEnabled(counter, true)
	g.step(1)
	assert.Equal(t, Count{3}, get[Count](g, o))
}

func TestAnECSComponentThatIsNotBakedIsReported(t *testing.T) {
	g := newGame(t)
	convert.Direct[Mass](g.converter)
	kept := g.Tree().Add(gameobject.New("kept", &convert.Marker{}))
	g.Tree().Add(gameobject.New("late", &Mass{}, &script{update: func(o *gameobject.Object) { require.NoError(t, g.converter.Object(o, convert.Keep)) }}))
	g.step(2)
	gameobject.Add(kept, &Mass{2})
	g.step(1)
	assert.Equal(t, Mass{2}, get[Mass](g, kept))

	g.Tree().Add(gameobject.New("rock", &Mass{}))
	require.ErrorContains(t, errors.Join(g.Step(1), g.Step(1)), `the *convert_test.Mass of "rock" does nothing, since the object is not converted`)
	g.step(1)
}

func TestAnUnsetPrefabIsReported(t *testing.T) {
	type shyNest struct {
		Young gameobject.Prefab `bake:"Hatch,optional"`
	}
	g := newGame(t, ecs.NewSystem("hatch", func(s *ecs.Setup) func() {
		nests := ecs.NewQuery1[Hatch](s)
		return func() {
			for _, h := range nests.All() {
				s.Commands().Instantiate(h.Young)
			}
		}
	}))
	convert.Split[Nest](g.converter, Hatch{})
	convert.Split[shyNest](g.converter, Hatch{})
	require.ErrorContains(t, g.converter.Object(g.Tree().Add(gameobject.New("nest", &Nest{})), convert.Keep), `of "nest": its prefab is not set`)
	require.NoError(t, g.converter.Object(g.Tree().Add(gameobject.New("shy", &shyNest{})), convert.Keep))
	require.EqualError(t, g.Step(1), "bridge: system hatch instantiates a prefab that is not set")
	assert.PanicsWithValue(t, "gameobject: the prefab is not set; give its field a template, in the scene file or in code", func() { g.Tree().Instantiate(nil) })
}

func TestASceneThatCannotBeBakedDoesNotLoad(t *testing.T) {
	g, tooFast, speed, woken := newGame(t), errors.New("too fast"), 2.0, 0
	convert.Register(g.converter, func(b *convert.Baking, bullet *Bullet) {
		if bridge.Of(b.Object()); bullet.Speed > 1 {
			b.Fail(tooFast)
		}
	})
	source := func() ([]*gameobject.Object, error) {
		return []*gameobject.Object{
			gameobject.New("first", &script{awake: func(*gameobject.Object) { woken++ }}),
			gameobject.New("bullet", &Bullet{Speed: speed}, &convert.Marker{}),
		}, nil
	}
	_, err := g.Tree().Load(source)
	require.ErrorIs(t, err, tooFast)
	assert.Equal(t, []int{0, 0, 0, 0}, append(g.counts(), woken))

	speed = 1
	level, err := g.Tree().Load(source)
	require.NoError(t, err)
	speed = 2
	require.ErrorIs(t, level.Reload(), tooFast)
	assert.Equal(t, []int{2, 1, 1, 1}, append(g.counts(), woken))
	g.step(1)
}

func TestMarshalWritesWhatEntitiesHoldNow(t *testing.T) {
	g, types := newGame(t, transform.Integrate()), scene.NewRegistry()
	convert.Register(g.converter, func(b *convert.Baking, bullet *Bullet) { b.Add(Mass{bullet.Speed}) })
	scene.Register[convert.Marker](types, "Convert")
	scene.Register[Counter](types, "Counter")
	scene.Register[Enemy](types, "Enemy")
	scene.Register[Bullet](types, "Bullet")
	o := g.Tree().Add(gameobject.New("o", &Counter{}, &Enemy{X: 2}, &Bullet{}, &convert.Marker{}))
	g.step(3)
	data, err := types.Marshal(scene.YAML, g.Tree().Roots())
	require.NoError(t, err)
	roots, err := types.File(fstest.MapFS{"a.yaml": {Data: data}}, "a.yaml")()
	require.NoError(t, err)
	assert.Equal(t, []any{3, 6.0}, []any{gameobject.Get[*Counter](roots[0]).Frames, roots[0].Transform.Position.X})

	g.Tree().Add(gameobject.New("gone", &Counter{}, &convert.Marker{Mode: convert.Destroy}))
	_, err = types.Marshal(scene.YAML, g.Tree().Roots())
	require.ErrorContains(t, err, "1 of its entities have no object")
	g.Tree().Add(gameobject.New("other"))
	ecs.StoreOf[Mass](g.World()).Edit(g.Entity(o)).Kilograms++
	_, err = types.Marshal(scene.YAML, slices.Values([]*gameobject.Object{o}))
	require.ErrorContains(t, err, "give the baker an Unbake")
	g.Tree().Clear()
	_, err = types.Marshal(scene.YAML, g.Tree().Roots())
	require.ErrorContains(t, err, "it has no objects")
}

func TestRestoringTheWorldAloneLinksNothingWrongly(t *testing.T) {
	for _, restore := range []func(*ecs.World, []byte) error{(*ecs.World).Restore, (*ecs.World).Rollback} {
		g := newGame(t)
		crate := g.Tree().Add(gameobject.New("crate", &convert.Marker{}))
		crateEntity := g.Entity(crate)
		snapshot, err := g.World().Save()
		require.NoError(t, err)
		arrow := g.Tree().Add(gameobject.New("arrow", &convert.Marker{}))
		crate.Destroy()
		require.NoError(t, restore(g.World(), snapshot))
		boss := g.World().Spawn()
		g.step(1)
		assert.True(t, arrow.Destroyed())
		assert.Nil(t, g.Object(boss))
		assert.True(t, g.World().Alive(crateEntity) && !ecs.LookupOf[bridge.HasObject](g.World()).Has(crateEntity))
	}
}

func TestASaveWaitsForADelayedSimulation(t *testing.T) {
	newDelayed := func() game {
		g := newGame(t)
		g.syncCount().Delayed()
		return g
	}
	g, fresh := newDelayed(), newDelayed()
	g.Tree().Add(gameobject.New("o", &Counter{}, &convert.Marker{}))
	g.step(3)
	data, err := g.Save()
	require.NoError(t, err)
	require.NoError(t, fresh.Restore(data))
	for _, g := range []game{g, fresh} {
		g.step(2)
		assert.Equal(t, 4, gameobject.Get[*Counter](g.Tree().Find("o")).Frames)
	}
	assert.Equal(t, g.Hash(), fresh.Hash())
}
