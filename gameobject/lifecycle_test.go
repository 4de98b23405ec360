package gameobject_test

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/gameobject"
)

// probe reports each of its hooks.
type probe struct {
	on func(hook string, o *gameobject.Object)
}

func (p *probe) Awake(o *gameobject.Object)                  { p.on("Awake", o) }
func (p *probe) OnEnable(o *gameobject.Object)               { p.on("OnEnable", o) }
func (p *probe) Start(o *gameobject.Object)                  { p.on("Start", o) }
func (p *probe) FixedUpdate(o *gameobject.Object, _ float64) { p.on("FixedUpdate", o) }
func (p *probe) Update(o *gameobject.Object, _ float64)      { p.on("Update", o) }
func (p *probe) LateUpdate(o *gameobject.Object, _ float64)  { p.on("LateUpdate", o) }
func (p *probe) Draw(o *gameobject.Object, _ string)         { p.on("Draw", o) }
func (p *probe) OnDisable(o *gameobject.Object)              { p.on("OnDisable", o) }
func (p *probe) OnDestroy(o *gameobject.Object)              { p.on("OnDestroy", o) }

type early struct{ probe }

func (*early) Priority() int { return -1 }

type journal struct {
	calls []string
	then  map[string]func()
}

func (j *journal) record(hook string, o *gameobject.Object) {
	call := o.Name + "." + hook
	j.calls = append(j.calls, call)
	if f := j.then[call]; f != nil {
		delete(j.then, call)
		f()
	}
}

func (j *journal) object(name string) *gameobject.Object {
	return gameobject.New(name, &probe{j.record})
}

// take returns and forgets the calls so far, keeping only those that end in suffix.
func (j *journal) take(suffix string) string {
	calls := slices.DeleteFunc(j.calls, func(call string) bool { return !strings.HasSuffix(call, suffix) })
	j.calls = nil
	return strings.Join(calls, " ")
}

const frame = 1.0 / 60

func TestHookOrder(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	a := j.object("a")
	require.NoError(t, gameobject.New("b", &early{probe{j.record}}).SetParent(a))
	assert.Empty(t, j.take(""), "no hook runs outside a tree")

	tree.Add(a)
	assert.Equal(t, "a.Awake b.Awake a.OnEnable b.OnEnable", j.take(""))
	tree.Step(frame)
	assert.Equal(t, "b.Start a.Start b.FixedUpdate a.FixedUpdate b.Update a.Update b.LateUpdate a.LateUpdate", j.take(""))
	a.Destroy()
	a.Destroy()
	assert.Equal(t, "a.OnDisable b.OnDisable a.OnDestroy b.OnDestroy", j.take(""))
	assert.Zero(t, tree.Len())
}

func TestFixedSteps(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	tree.FixedStep = 0.1
	tree.Add(j.object("a"))
	var steps []int
	for _, dt := range []float64{0.05, 0.05, 0.3, 100, 0.1} {
		tree.Step(dt)
		steps = append(steps, strings.Count(j.take(""), "Fixed"))
	}
	assert.Equal(t, []int{0, 1, 3, 8, 1}, steps)
	assert.PanicsWithValue(t, "gameobject: a frame cannot last NaN seconds", func() { tree.Step(math.NaN()) })
}

func TestActiveEnabledAndSuspended(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	parent, o := tree.Add(gameobject.New("parent")), j.object("o")
	parent.SetActive(false)
	require.NoError(t, o.SetParent(parent))
	tree.Step(frame)
	assert.Equal(t, "o.Awake", j.take(""))
	assert.True(t, o.ActiveSelf() && !o.Active())

	require.NoError(t, o.SetParent(nil))
	p := gameobject.Get[*probe](o)
	o.SetSuspended(p, true)
	tree.Step(frame)
	assert.Equal(t, "o.OnEnable o.Start o.LateUpdate", j.take(""))

	o.SetEnabled(p, false)
	tree.Step(frame)
	assert.True(t, gameobject.Remove[*probe](o))
	assert.Equal(t, "o.OnDisable o.OnDestroy", j.take(""))
}

func TestChangesInTheMiddleOfAFrame(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	a, b, c := tree.Add(j.object("a")), tree.Add(j.object("b")), tree.Add(j.object("c"))
	tree.Step(0)
	j.take("")
	j.then = map[string]func(){"a.Update": func() {
		b.Destroy()
		tree.Add(j.object("d"))
		require.NoError(t, a.SetParent(c))
	}}
	tree.Step(0)
	assert.Equal(t, "a.Update d.Awake d.OnEnable c.Update a.LateUpdate c.LateUpdate b.OnDisable b.OnDestroy d.Start", j.take(""))
}

func TestTreeSurvivesAPanicInAHook(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	a := tree.Add(j.object("a"))
	j.then = map[string]func(){"a.Update": func() { a.Destroy(); tree.Step(0) }}
	assert.PanicsWithValue(t, "gameobject: Step was called from inside a hook", func() { tree.Step(0) })
	tree.Step(0)
	assert.Equal(t, "a.OnDestroy", j.take("OnDestroy"))
}

func TestDrawOrder(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	a, b, c := tree.Add(j.object("a")), tree.Add(j.object("b")), tree.Add(j.object("c"))
	draw := func() string {
		tree.Step(0)
		gameobject.Draw(tree, "screen")
		return j.take("Draw")
	}
	assert.Equal(t, "a.Draw b.Draw c.Draw", draw())
	require.NoError(t, a.SetParent(b))
	assert.Equal(t, "b.Draw a.Draw c.Draw", draw())
	c.Layer = -1
	assert.Equal(t, "c.Draw b.Draw a.Draw", draw())
	b.SetActive(false)
	assert.Equal(t, "c.Draw", draw())
}

func TestScenes(t *testing.T) {
	j, tree := &journal{}, gameobject.NewTree()
	level, err := tree.Load(func() ([]*gameobject.Object, error) { return []*gameobject.Object{j.object("a")}, nil })
	require.NoError(t, err)
	bullet, music := tree.Add(gameobject.New("bullet")), tree.Add(gameobject.New("music"))
	music.Persist()
	tree.Step(0)
	j.take("")

	j.then = map[string]func(){
		"a.Update":    func() { require.NoError(t, level.Reload()) },
		"a.OnDestroy": func() { tree.Add(gameobject.New("debris")) },
	}
	tree.Step(0)
	assert.Equal(t, "a.Update a.LateUpdate a.OnDisable a.OnDestroy a.Awake a.OnEnable a.Start", j.take(""))
	assert.True(t, bullet.Destroyed())
	assert.Equal(t, 2, tree.Len())

	tree.StepAround(0, func() {
		require.NoError(t, level.Reload())
		require.NoError(t, level.Reload())
	})
	assert.Equal(t, 2, tree.Len(), "two reloads in a frame leave one copy")

	level.Unload()
	assert.Equal(t, []*gameobject.Object{music}, slices.Collect(tree.Objects()))
	require.Error(t, level.Reload())
}

func TestWhatASceneAddsAsItWakesIsItsOwn(t *testing.T) {
	tree := gameobject.NewTree()
	spawner := func() ([]*gameobject.Object, error) {
		return []*gameobject.Object{gameobject.New("spawner", &probe{func(hook string, _ *gameobject.Object) {
			if hook == "Awake" {
				tree.Add(gameobject.New("enemy"))
			}
		}})}, nil
	}
	first, err := tree.Load(spawner)
	require.NoError(t, err)
	_, err = tree.Load(spawner)
	require.NoError(t, err)
	require.NoError(t, first.Reload())
	assert.Equal(t, 4, tree.Len())
}

// Hooks that change the tree at random must still see a well-formed life.
func TestEveryLifeIsWellFormed(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		tree := gameobject.NewTree()
		var objects []*gameobject.Object
		var lives []*strings.Builder
		moves := 80
		var act func()
		newProbe := func() *probe {
			life := &strings.Builder{}
			lives = append(lives, life)
			return &probe{func(hook string, _ *gameobject.Object) {
				life.WriteString(hook + " ")
				if rapid.IntRange(0, 3).Draw(t, "react") == 0 {
					act()
				}
			}}
		}
		act = func() {
			if moves--; moves < 0 {
				return
			}
			move := rapid.IntRange(0, 7).Draw(t, "move")
			if move < 2 || len(objects) == 0 {
				objects = append(objects, gameobject.New("o", newProbe()))
				tree.Add(objects[len(objects)-1])
				return
			}
			o := rapid.SampledFrom(objects).Draw(t, "object")
			switch p := gameobject.Get[*probe](o); {
			case move == 2:
				o.Destroy()
			case move == 3:
				o.SetActive(!o.ActiveSelf())
			case move == 4:
				_ = o.SetParent(rapid.SampledFrom(objects).Draw(t, "parent")) // cycles are refused
			case p == nil:
				gameobject.Add(o, newProbe())
			case move == 5:
				o.Remove(p)
			default:
				o.SetEnabled(p, !o.Enabled(p))
			}
		}
		for moves > 0 {
			act()
			tree.Step(frame)
			gameobject.Draw(tree, "screen")
			require.Len(t, slices.Collect(tree.Objects()), tree.Len())
		}
		tree.Clear()
		require.Zero(t, tree.Len())
		for _, life := range lives {
			require.Regexp(t, `^(Awake (OnEnable OnDisable )*(OnEnable Start (\w*Update |Draw |OnDisable OnEnable )*OnDisable )?OnDestroy )?$`, life.String())
		}
	})
}

type scoreboard struct{ points int }

func (s *scoreboard) Awake(o *gameobject.Object) { o.Tree().Provide(s) }

func TestAReloadedSceneProvidesItsServiceAfresh(t *testing.T) {
	tree := gameobject.NewTree()
	scene, err := tree.Load(func() ([]*gameobject.Object, error) {
		return []*gameobject.Object{gameobject.New("board", &scoreboard{})}, nil
	})
	require.NoError(t, err)
	gameobject.Service[*scoreboard](tree).points = 5
	require.NoError(t, scene.Reload())
	assert.Same(t, gameobject.Get[*scoreboard](tree.Find("board")), gameobject.Service[*scoreboard](tree))
}
