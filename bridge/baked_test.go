package bridge_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/frametime"
)

// glider is written as molt port would leave it. A test chooses its system.
type glider struct {
	speed   float64
	updates int
	then    func()
}

type gliderState struct{ x, speed float64 }

var gliderSystem gameobject.System

func (*glider) UpdateSystem() gameobject.System { return gliderSystem }

func (g *glider) Update(o *gameobject.Object, dt float64) {
	g.updates++
	finishGlider(g, o, updateGlider(bakeGlider(g, o), dt), dt)
}

func bakeGlider(g *glider, o *gameobject.Object) gliderState {
	return gliderState{x: o.Transform.Position.X, speed: g.speed}
}

func updateGlider(s gliderState, dt float64) gliderState {
	s.x += s.speed * dt
	return s
}

func finishGlider(g *glider, o *gameobject.Object, s gliderState, _ float64) {
	o.Transform.Position.X = s.x
	callIfSet(g.then)
}

func updateGliders(column []gliderState, dt float64) {
	for i := range column {
		column[i] = updateGlider(column[i], dt)
	}
}

func addGliders(tree *gameobject.Tree, n int) (gliders []*glider, objects []*gameobject.Object) {
	for i := range n {
		gliders = append(gliders, &glider{speed: 1})
		objects = append(objects, tree.Add(gameobject.New("glider", gliders[i])))
	}
	return gliders, objects
}

func TestABakedSystemUsesOnlyResultsThatStillHold(t *testing.T) {
	w, tree := ecs.NewWorld(), gameobject.NewTree()
	gliderSystem = bridge.BakedSystem(w, bakeGlider, updateGliders, finishGlider)
	gliders, objects := addGliders(tree, 5)
	gliders[4].speed = 0
	gliders[0].then = func() {
		gliders[1].speed = 5
		objects[2].Destroy()
		gliders[4].speed = math.Copysign(0, -1)
	}
	tree.Step(1)

	var places []float64
	var updates []int
	for i, o := range objects {
		places, updates = append(places, o.Transform.Position.X), append(updates, gliders[i].updates)
	}
	assert.Equal(t, []float64{1, 5, 0, 1, 0}, places)
	assert.Equal(t, []int{0, 1, 0, 0, 1}, updates, "only the changed ones fall back on Update")

	gliders[0].then = nil
	tree.Step(1)
	assert.Zero(t, testing.AllocsPerRun(10, func() { tree.Step(1) }))
	assert.Equal(t, 4, w.Len())
	tree.Clear()
	tree.Step(1)
	assert.Zero(t, w.Len())
}

func TestABakedSystemKeepsTheOrderAcrossChunks(t *testing.T) {
	tree := gameobject.NewTree()
	gliderSystem = bridge.BakedSystem(ecs.NewWorld(), bakeGlider, updateGliders, finishGlider)
	gliders, objects := addGliders(tree, 2500)
	tree.Step(0)
	var order, want []int
	for i, g := range gliders {
		g.then = func() { order = append(order, i) }
		if objects[i].SetActive(i%2 == 0); i%2 == 0 || i > 1000 {
			want = append(want, i)
		}
	}
	gliders[1000].then = func() { // wakes more than there are rows for
		order = append(order, 1000)
		for _, o := range objects[1000:] {
			o.SetActive(true)
		}
	}
	tree.Step(1)
	assert.Equal(t, want, order)
}

func TestABakedSystemComparesSmallFieldsAndNoPadding(t *testing.T) {
	type state struct {
		fast  [3]bool
		x     float64
		count int16
	}
	tree := gameobject.NewTree()
	bake := func(g *glider, _ *gameobject.Object) state {
		return state{fast: [3]bool{2: g.speed > 1}, x: 1, count: 2}
	}
	gliderSystem = bridge.BakedSystem(ecs.NewWorld(), bake, func([]state, float64) {}, func(g *glider, _ *gameobject.Object, _ state, _ float64) { callIfSet(g.then) })
	gliders, _ := addGliders(tree, 3)
	gliders[0].then = func() { gliders[2].speed = 2 }
	tree.Step(1)
	assert.Equal(t, []int{0, 1}, []int{gliders[1].updates, gliders[2].updates})
}

func TestAPortedComponentIsReadyForAConverter(t *testing.T) {
	gliderSystem = bridge.BakedSystem(ecs.NewWorld(), bakeGlider, updateGliders, finishGlider)
	b := bridge.New(ecs.EachChunk(func(chunk ecs.Chunk, _ *ecs.Commands) {
		updateGliders(ecs.Write[gliderState](chunk), tick)
	}, ecs.Writes[gliderState]()))
	converter := convert.New(b)
	convert.Register(converter, func(baking *convert.Baking, g *glider) { baking.Add(bakeGlider(g, baking.Object())) })
	defer b.Close()

	_, objects := addGliders(b.Tree(), 2)
	require.NoError(t, converter.Object(objects[0], convert.Destroy))
	for range 3 {
		require.NoError(t, b.Step(tick))
	}
	converted := ecs.StoreOf[gliderState](b.World()).Get(convert.EntityOf(objects[0]))
	assert.Positive(t, converted.x)
	assert.Equal(t, objects[1].Transform.Position.X, converted.x)
}

func TestABakedSystemsOwnPanicIsNotHidden(t *testing.T) {
	tree := gameobject.NewTree()
	gliderSystem = bridge.BakedSystem(ecs.NewWorld(), bakeGlider, func([]gliderState, float64) { panic("faulty") }, finishGlider)
	addGliders(tree, 2)
	assert.PanicsWithValue(t, "faulty", func() { tree.Step(1) })
}

type plainGlider glider

func (g *plainGlider) Update(o *gameobject.Object, dt float64) {
	o.Transform.Position.X += g.speed * dt
	callIfSet(g.then)
}

func BenchmarkBakedSystem(b *testing.B) {
	gliderSystem = bridge.BakedSystem(ecs.NewWorld(), bakeGlider, updateGliders, finishGlider)
	run := func(name string, component func() any) {
		b.Run(name, func(b *testing.B) {
			tree := gameobject.NewTree()
			for range syncedObjects {
				tree.Add(gameobject.New("glider", component()))
			}
			tree.Step(tick)
			frametime.Loop(b, func() {
				tree.Step(tick)
			})
		})
	}
	run("baseline", func() any { return &plainGlider{speed: 1} })
	run("molt", func() any { return &glider{speed: 1} })
}
