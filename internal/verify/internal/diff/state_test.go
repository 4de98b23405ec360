package diff_test

import (
	"container/list"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

func watch(game any) *state.Walker {
	w := state.New([]string{"github.com/molt/molt/internal/verify/internal/diff_test"}, "")
	w.Watch("g", game)
	return w
}

// compare matches two states as a run does. The hashes must agree with the graphs.
func compare(t *testing.T, before, after *state.Walker) (changes, lost []string) {
	t.Helper()
	m := diff.NewMatching()
	before.Use(nil, nil, nil)
	after.Use(nil, nil, nil)
	for before.Hash(true) != after.Hash(true) && m.Learn(before.Shapes(), after.Shapes()) {
		before.Use(m.Layouts(diff.Before), nil, nil)
		after.Use(m.Layouts(diff.After), nil, nil)
	}
	for _, c := range m.State(before.Graph(), after.Graph()) {
		text := fmt.Sprintf("%s: %s, %s", c.Path, c.Values[0], c.Values[1])
		if c.Reordered != "" {
			text = "order of " + c.Reordered
		}
		changes = append(changes, text)
	}
	require.Equal(t, len(changes) == 0, before.Hash(true) == after.Hash(true), "changes: %v", changes)
	return changes, m.Lost(before.TakeSurvey().Wholes)
}

type (
	vec    struct{ X, Y float64 }
	bullet struct {
		pos   vec
		age   int
		owner *world
	}
	world struct {
		bullets []*bullet
		byName  map[string]*vec
		set     map[*bullet]bool
		actor   any
		trail   *list.List
		sound   []byte
		at      time.Time
		boss    atomic.Pointer[vec]
		onHit   func()
		name    string
		lock    sync.Mutex
	}
)

func newWorld() *world {
	w := &world{byName: map[string]*vec{"a": {1, 2}, "b": {3, 4}}, set: map[*bullet]bool{}, actor: vec{5, 6}, trail: list.New()}
	w.sound, w.at = make([]byte, 1<<17), time.Unix(1, 0)
	w.boss.Store(&vec{})
	for i := range 40 {
		w.bullets = append(w.bullets, &bullet{vec{float64(i), 41.5}, i, w})
		w.set[&bullet{vec{0, float64(i)}, i, w}] = true
		w.trail.PushBack(i)
	}
	return w
}

func TestEachKindOfChangeIsFoundAndNamed(t *testing.T) {
	for want, change := range map[string]func(*world){
		"":                                                 func(w *world) { w.lock.Lock() },
		"g.bullets[17].pos.Y: 41.5, 42":                    func(w *world) { w.bullets[17].pos.Y = 42 },
		"g.bullets[0].pos.X: 0, -0":                        func(w *world) { w.bullets[0].pos.X = math.Copysign(0, -1) },
		"g.bullets: 40 elements, 39 elements":              func(w *world) { w.bullets = w.bullets[1:] },
		"order of g.bullets":                               func(w *world) { slices.Reverse(w.bullets) },
		`g.byName["b"].X: 3, 7`:                            func(w *world) { w.byName["b"].X = 7 },
		"g.byName: 2 entries, 1 entry":                     func(w *world) { delete(w.byName, "a") },
		"g.actor.Y: 6, 7":                                  func(w *world) { w.actor = vec{5, 7} },
		"g.actor: a diff_test.vec, a int":                  func(w *world) { w.actor = 5 },
		"g.trail.root.prev.Value: 39, 0":                   func(w *world) { w.trail.Back().Value = 0 },
		"g.sound[70000]: 0, 9":                             func(w *world) { w.sound[70_000] = 9 },
		"g.boss.X: 0, 1":                                   func(w *world) { w.boss.Load().X = 1 },
		"g.onHit: nil, set":                                func(w *world) { w.onHit = func() {} },
		`g.name: "", "x"`:                                  func(w *world) { w.name = "x" },
		"g.at: 1970-01-01T00:00:01Z, 1970-01-01T00:00:02Z": func(w *world) { w.at = time.Unix(2, 0) },
		"g.set[key].pos.X: 0, 0.5": func(w *world) {
			for b := range w.set {
				b.pos.X = 0.5
			}
		},
	} {
		after := newWorld()
		change(after)
		changes, lost := compare(t, watch(newWorld()), watch(after))
		assert.Equal(t, want, append(changes, "")[0])
		assert.Empty(t, lost)
	}
}

type (
	spark struct {
		x, y float64
		life int32
	}
	motion struct{ x, y float64 }
	aging  struct{ life int }
	Place  struct{ X, Y float64 }
	viewed struct {
		aging
		*motion
		entity ecs.Entity
	}
	renamed struct {
		At    Place
		Life  int32
		extra bool
	}
)

// sparks returns enough of them for the hash's path for long lists, and its path for the rest.
func sparks[T any](build func(x, y float64, life int32) T) *struct{ sparks []T } {
	var game struct{ sparks []T }
	for i := range 40 {
		game.sparks = append(game.sparks, build(float64(i), 2, 3))
	}
	return &game
}

func newSpark(x, y float64, life int32) *spark { return &spark{x, y, life} }

func TestFieldsAreMatchedAcrossLayouts(t *testing.T) {
	views := sparks(func(x, y float64, life int32) *viewed { return &viewed{aging{int(life)}, &motion{x, y}, ecs.Entity{}} })
	values := sparks(func(x, y float64, life int32) renamed { return renamed{Place{x, y}, life, true} })
	for _, port := range []any{views, values} {
		changes, lost := compare(t, watch(sparks(newSpark)), watch(port))
		assert.Empty(t, changes)
		assert.Empty(t, lost)
		changes, _ = compare(t, watch(port), watch(sparks(newSpark)))
		assert.Empty(t, changes)
	}
	views.sparks[5].y, values.sparks[35].At.Y = 9, 9
	changes, _ := compare(t, watch(sparks(newSpark)), watch(views))
	assert.Equal(t, []string{"g.sparks[5].y: 2, 9"}, changes)
	changes, _ = compare(t, watch(sparks(newSpark)), watch(values))
	assert.Equal(t, []string{"g.sparks[35].y: 2, 9"}, changes)
}

func TestFieldsAreMatchedWhenComponentsAreCutAgainOrShared(t *testing.T) {
	type (
		flight struct{ x, y, vx float64 }
		point  struct{ x, y float64 }
		leaf   struct {
			*flight
			spin float64
			home point
		}
		ember struct{ at, goal Place }
	)
	before := &struct {
		leaves []leaf
		embers []ember
	}{[]leaf{{&flight{1, 2, 3}, 4, point{5, 6}}}, []ember{{Place{7, 8}, Place{9, 10}}}}
	{
		// The velocity has left flight and the spin has joined it, and one type serves for every place.
		type (
			flight   struct{ x, y, spin float64 }
			velocity struct{ vx float64 }
			leaf     struct {
				*flight
				velocity
				home Place
			}
			ember struct {
				motion struct{ at, goal Place }
			}
		)
		after := &struct {
			leaves []leaf
			embers []ember
		}{[]leaf{{&flight{1, 2, 4}, velocity{3}, Place{5, 6}}}, []ember{{struct{ at, goal Place }{Place{7, 8}, Place{9, 10}}}}}
		changes, lost := compare(t, watch(before), watch(after))
		assert.Empty(t, append(changes, lost...))

		after.leaves[0].vx, after.leaves[0].spin, after.embers[0].motion.goal.Y = 0, 0, 0
		changes, _ = compare(t, watch(before), watch(after))
		assert.Equal(t, []string{"g.leaves[0].flight.vx: 3, 0", "g.leaves[0].spin: 4, 0", "g.embers[0].goal.Y: 10, 0"}, changes)
	}
}

func TestAContainerOfEntitiesIsReadAsWhatItReplaces(t *testing.T) {
	type (
		label  struct{ tags []string }
		object struct {
			x, y float64
			tags []string
		}
		view struct {
			*motion `ecs:"component"`
			*label  `ecs:"component"`
		}
	)
	before := &struct {
		list   []object
		byName map[string]*object
	}{[]object{{1, 2, nil}, {3, 4, []string{"boss"}}}, map[string]*object{"a": {5, 6, nil}}}
	after := &struct {
		world  bridge.World
		list   bridge.List[view]
		byName bridge.Map[string, view]
	}{}
	after.list.Add(&view{&motion{1, 2}, &label{}})
	after.world.Run(&after.list, bridge.NewSystems[view]())
	after.list.Add(&view{&motion{3, 4}, &label{[]string{"boss"}}})
	after.byName.Set("a", &view{&motion{5, 6}, &label{}})
	changes, lost := compare(t, watch(before), watch(after))
	assert.Empty(t, append(changes, lost...))

	after.list.At(0).y, after.byName.At("a").x = 0, 0
	changes, _ = compare(t, watch(before), watch(after))
	assert.Equal(t, []string{"g.list[0].y: 2, 0", `g.byName["a"].x: 5, 0`}, changes)
}

func TestErrorsAreReadAndWhatIsNotIsNamed(t *testing.T) {
	type outcome struct {
		err    error
		onHit  []func()
		events chan int
		cache  sync.Map
		lock   sync.Mutex
	}
	changes, _ := compare(t, watch(&outcome{err: fmt.Errorf("level: %w", io.EOF)}), watch(&outcome{err: fmt.Errorf("level: %w", io.ErrNoProgress)}))
	assert.Equal(t, []string{`g.err: "level: EOF", "level: multiple Read calls return no data or error"`}, changes)
	before := watch(&outcome{onHit: nil, events: nil, cache: sync.Map{}, lock: sync.Mutex{}})
	before.Hash(true)
	assert.Equal(t, []string{
		"diff_test.outcome.onHit (a closure's variables)", "diff_test.outcome.events (a channel's contents)", "diff_test.outcome.cache (a sync.Map)",
	}, before.TakeSurvey().Unread)
}

func TestAFieldWithNoSureCounterpartIsLost(t *testing.T) {
	type ambiguous struct{ Position, Velocity Place }
	changes, lost := compare(t, watch(sparks(newSpark)), watch(sparks(func(_, _ float64, _ int32) ambiguous { return ambiguous{} })))
	assert.Empty(t, changes)
	assert.Equal(t, []string{"diff_test.spark.life", "diff_test.spark.x", "diff_test.spark.y"}, lost)
}

func TestAStandInIsComparedInPlaceOfEntities(t *testing.T) {
	type full struct{ sparks []ecs.Entity }
	after := watch(&full{sparks: make([]ecs.Entity, 40)})
	_, lost := compare(t, watch(sparks(newSpark)), after)
	assert.Len(t, lost, 1)

	after.StandIn("sparks", func(*full) []spark { return sparks(func(x, y float64, _ int32) spark { return spark{x, y, 4} }).sparks })
	changes, lost := compare(t, watch(sparks(newSpark)), after)
	assert.Equal(t, []string{"g.sparks[0].life: 3, 4"}, changes)
	assert.Empty(t, lost)
}

func TestGameObjectsAreState(t *testing.T) {
	build := func(life int32) *gameobject.Tree {
		tree := gameobject.NewTree()
		tree.Add(gameobject.New("first"))
		tree.Add(gameobject.New("second", &spark{life: life}))
		return tree
	}
	changes, _ := compare(t, watch(build(1)), watch(build(2)))
	assert.Equal(t, []string{"g.root.first.next.components[0].life: 1, 2"}, changes)
}

func TestAGameThatCannotBeReadIsKnown(t *testing.T) {
	w := watch(new(int))
	assert.True(t, w.Reads(reflect.TypeFor[*world]()))
	assert.False(t, w.Reads(reflect.TypeFor[*ecs.World]()))
}

func TestALongListNeedsNoDeepStackAndHasAShortPath(t *testing.T) {
	build := func(middle int) *list.List {
		l := list.New()
		for i := range 20_000 {
			l.PushBack(map[bool]int{true: middle}[i == 10_000])
		}
		return l
	}
	changes, _ := compare(t, watch(build(0)), watch(build(1)))
	require.Len(t, changes, 1)
	assert.Regexp(t, `^g\.root.{20,60}more\).{20,40}Value: 0, 1$`, changes[0])
}

func TestLargeDataThatSeemsConstantIsReadWhenThorough(t *testing.T) {
	game := newWorld()
	w := watch(game)
	for range 20 {
		w.Hash(false)
	}
	settled := w.Hash(false)
	game.sound[0] = 1
	once := w.Hash(true)
	assert.NotEqual(t, settled, once)
	game.sound[0] = 2
	assert.NotEqual(t, once, w.Hash(false), "it has changed before")
}

func TestOutputIsComparedWithoutSourceLines(t *testing.T) {
	_, differs := diff.Output("log", "main.go:10: hit\n", "main.go:14: hit\n")
	assert.False(t, differs)
	change, _ := diff.Output("log", "a\nb\nc\n", "a\nc\nb\n")
	assert.Equal(t, diff.Change{Path: "log", Values: [2]string{`"b\n"`, `"c\n"`}, Reordered: "log"}, change)
	change, _ = diff.Output("log", "a\n", "a\nmore\n")
	assert.Equal(t, [2]string{`""`, `"more\n"`}, change.Values)
}
