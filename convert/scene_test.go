package convert_test

import (
	"flag"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
	"github.com/molt/molt/internal/heaptest"
)

type Nest struct {
	Young gameobject.Prefab `bake:"Hatch"`
}

type Hatch struct{ Young ecs.Entity }

// Mass is written straight into the scene file.
type Mass struct{ Kilograms float64 }

const level = `
version: 1
prefabs:
  pair:
    id: first
    components: {Enemy: {target: second}, Nest: {young: pair}}
    children:
      - {name: second, id: second, components: {Enemy: {target: first}, Mass: {kilograms: 2}}}
      - {name: hunter, components: {Enemy: {target: player}}}
objects:
  - {name: kept, prefab: pair, components: {Convert: {mode: keep}, Counter: }}
  - {name: baked, prefab: pair, components: {Convert: {mode: destroy}}}
  - {name: player, id: player}
`

func (g game) level() gameobject.Source {
	convert.Split[Nest](g.converter, Hatch{})
	convert.Direct[Mass](g.converter)

	registry := scene.NewRegistry()
	scene.Register[convert.Marker](registry, "Convert")
	scene.Register[Mass](registry, "Mass")
	scene.Register[Enemy](registry, "Enemy")
	scene.Register[Nest](registry, "Nest")
	scene.Register[Counter](registry, "Counter")
	return registry.File(fstest.MapFS{"level.yaml": {Data: []byte(level)}}, "level.yaml")
}

func (g game) hatch(nest *gameobject.Object) ecs.Entity {
	return g.World().Instantiate(get[Hatch](g, nest).Young)
}

func TestPromise26ReferencesBecomeEntitiesBeforeAnyHook(t *testing.T) {
	g := newGame(t)
	source, w := g.level(), g.World()
	chases, seen := ecs.LookupOf[Chase](w), map[ecs.Entity]bool{}
	checkPair := func(first ecs.Entity, player *gameobject.Object) {
		children := slices.Collect(w.Children(first))
		require.Len(t, children, 2)
		assert.Equal(t, children[0], chases.Get(first).Target)
		assert.Equal(t, first, chases.Get(children[0]).Target)
		assert.Equal(t, Mass{2}, ecs.LookupOf[Mass](w).Get(children[0]))
		assert.Same(t, player, g.Object(chases.Get(children[1]).Target))
		seen[first] = true
	}
	for range 2 {
		_, err := g.Tree().Load(func() ([]*gameobject.Object, error) {
			roots, err := source()
			gameobject.Add(roots[0], &script{awake: func(*gameobject.Object) {
				for _, root := range roots[:2] {
					checkPair(convert.EntityOf(root), roots[2])
					checkPair(g.hatch(root), roots[2])
				}
			}})
			return roots, err
		})
		require.NoError(t, err)
	}
	g.step(1)
	assert.Len(t, seen, 8)
	assert.Equal(t, 24, ecs.NewQuery(w, ecs.With[Life]()).Count(), "the prefabs stay hidden")
}

func TestPrefabBakesATemplateOnce(t *testing.T) {
	g, template := newGame(t), gameobject.New("bat", &Enemy{Health: 2})
	prefab, err := g.converter.Prefab(template)
	require.NoError(t, err)
	again, err := g.converter.Prefab(template)
	require.NoError(t, err)
	assert.Equal(t, prefab, again)
	assert.Equal(t, Life{2}, ecs.LookupOf[Life](g.World()).Get(g.World().Instantiate(prefab)))

	_, err = g.converter.Prefab(gameobject.New("odd", &script{}))
	require.ErrorContains(t, err, "has no baker")
}

func TestAPrefabOutlivesItsSceneWhileASurvivorRefersToIt(t *testing.T) {
	type (
		gun    struct{ Shot gameobject.Prefab }
		loaded struct{ Shots []ecs.Entity }
	)
	g := newGame(t)
	convert.Register(g.converter, func(b *convert.Baking, c *gun) { b.Add(loaded{[]ecs.Entity{b.Prefab(c.Shot)}}) })
	scene, err := g.Tree().Load(func() ([]*gameobject.Object, error) {
		armed := func(shot *gameobject.Object) *gun { return &gun{gameobject.Prefab{Root: shot}} }
		hero, rocket := gameobject.New("hero", &convert.Marker{}), gameobject.New("rocket", armed(gameobject.New("shard")))
		g.child(rocket, "flame")
		g.child(hero, "arm", armed(rocket), &convert.Marker{Mode: convert.Destroy})
		return []*gameobject.Object{hero, gameobject.New("foe", armed(gameobject.New("arrow")), &convert.Marker{})}, nil
	})
	require.NoError(t, err)
	g.Tree().Find("hero").Persist()
	scene.Unload()

	var left []ecs.Name
	for _, name := range ecs.NewQuery1[ecs.Name](g.World(), ecs.With[ecs.Prefab]()).All() {
		left = append(left, *name)
	}
	assert.ElementsMatch(t, []ecs.Name{"rocket", "flame", "shard"}, left)
}

func TestPromise22ReloadsLeakNothing(t *testing.T) {
	g := newGame(t, transform.Integrate(), transform.Propagate())
	g.syncCount()
	bridge.TransformToObject[Enemy](g.Bridge)
	bridge.Expose[Enemy](g.Bridge)
	loaded, err := g.Tree().Load(g.level())
	require.NoError(t, err)
	counts := g.counts()
	play := func(reloads int) {
		for i := range reloads {
			g.hatch(g.Tree().Find("kept"))
			g.Tree().Add(gameobject.New("shot", &Counter{}, &convert.Marker{Mode: convert.Mode(i % 2)}))
			g.step(1)
			require.NoError(t, loaded.Reload())
		}
	}
	play(20)
	growth := heaptest.Growth(t)
	play(1000)
	assert.Less(t, growth(), int64(16<<10), "one small object a reload would be more")
	assert.Equal(t, counts, g.counts())
}

func TestRandomPlayLeavesNoOrphan(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		p := newPlay(t)
		for range rapid.IntRange(1, 25).Draw(t, "frames") {
			p.act()
			p.step(1)
			p.Between(p.checkLinks)
		}
		p.quiet = true
		p.scene.Unload()
		p.step(1)
		require.Equal(t, []int{1, 0, 0}, p.counts(), "only the director is left")
		require.NoError(t, p.Close())
		require.Empty(t, p.awake)
	})
}

// play changes both sides at random, from every part of the frame.
type play struct {
	game
	rapid *rapid.T
	scene *gameobject.Scene
	awake map[*gameobject.Object]bool
	quiet bool
}

func newPlay(t *rapid.T) *play {
	p := &play{game: newGame(t, ecs.DespawnIf(func(c Count) bool { return c.Frames > 6 })), rapid: t, awake: map[*gameobject.Object]bool{}}
	convert.Ignore[script](p.converter)
	delayed := rapid.Bool().Draw(t, "delayed")
	for _, s := range []*bridge.Sync{p.syncCount(), bridge.TransformToObject[Counter](p.Bridge)} {
		if delayed {
			s.Delayed()
		}
	}
	act := func(*gameobject.Object) { p.act() }
	p.Tree().Add(gameobject.New("director", &script{update: act, late: act}))
	for _, group := range []ecs.Group{ecs.Initialization, ecs.FixedStep} {
		p.Schedule().Add(ecs.Exclusive(func(*ecs.World) { p.act() }).In(group))
	}
	var err error
	p.scene, err = p.Tree().Load(p.level())
	require.NoError(t, err)
	return p
}

func (p *play) spawn(target *gameobject.Object, mode convert.Mode) {
	p.Tree().Add(gameobject.New("o", &Counter{}, &Enemy{Target: target}, &convert.Marker{Mode: mode}, &script{
		awake: func(o *gameobject.Object) { p.awake[o] = true },
		destroy: func(o *gameobject.Object) {
			require.True(p.t, p.awake[o], "OnDestroy runs once")
			delete(p.awake, o)
		},
	}))
}

func (p *play) act() {
	if p.quiet {
		return
	}
	mode := convert.Mode(rapid.IntRange(0, 2).Draw(p.rapid, "mode"))
	objects := slices.DeleteFunc(slices.Collect(p.Tree().Objects()), func(o *gameobject.Object) bool { return o.Name == "director" })
	if len(objects) == 0 {
		p.spawn(nil, mode)
		return
	}
	o := rapid.SampledFrom(objects).Draw(p.rapid, "object")
	switch rapid.SampledFrom([]string{"spawn", "reparent", "spawn", "reparent", "convert", "toggle", "destroy", "despawn", "unparent", "form", "reload", "hatch"}).Draw(p.rapid, "move") {
	case "spawn":
		p.spawn(o, mode)
	case "reparent":
		_ = o.SetParent(rapid.SampledFrom(objects).Draw(p.rapid, "parent")) // cycles are refused
	case "unparent":
		require.NoError(p.t, o.SetParentInPlace(nil))
	case "convert":
		require.NoError(p.t, p.converter.Subtree(o, mode))
	case "toggle":
		o.SetActive(!o.ActiveSelf())
	case "destroy":
		o.Destroy()
	case "despawn":
		p.World().Despawn(p.Entity(o))
	case "form":
		require.NoError(p.t, convert.SetForm[Counter](p.converter, convert.Form(mode%2)))
	case "reload":
		require.NoError(p.t, p.scene.Reload())
	case "hatch":
		if ecs.LookupOf[Hatch](p.World()).Has(p.Entity(o)) {
			p.hatch(o)
		}
	}
}

func (p *play) checkLinks() {
	w := p.World()
	linked := ecs.NewQuery(w, ecs.With[bridge.HasObject](), ecs.Optional(ecs.With[ecs.Disabled]()), ecs.Optional(ecs.With[ecs.Despawned]()))
	require.Equal(p.t, p.LinkCount(), linked.Count())
	for o, e := range p.Links() {
		require.True(p.t, w.Alive(e) && !o.Destroyed(), "%v and %v both live", o, e)
		require.Equal(p.t, !o.Active(), ecs.LookupOf[ecs.Disabled](w).Has(e))
		if parent := p.Object(w.Parent(e)); parent != nil {
			require.Same(p.t, o.Parent(), parent)
		}
	}
}
