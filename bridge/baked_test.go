package bridge_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/bridge"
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

type gliderState struct {
	x, speed float64
	padded   bool
}

var gliderSystem gameobject.System

func (*glider) UpdateSystem() gameobject.System { return gliderSystem }

func (g *glider) Update(o *gameobject.Object, dt float64) {
	g.updates++
	finishGlider(g, o, updateGlider(bakeGlider(g, o), dt), dt)
}

func bakeGlider(g *glider, o *gameobject.Object) gliderState {
	return gliderState{x: o.Transform.Position.X, speed: g.speed, padded: true}
}

func updateGlider(s gliderState, dt float64) gliderState {
	s.x += s.speed * dt
	return s
}

func finishGlider(g *glider, o *gameobject.Object, s gliderState, _ float64) {
	o.Transform.Position.X = s.x
	callIfSet(g.then)
}

func updateGliders(rows bridge.Rows, dt float64) {
	for column := range bridge.Column[gliderState](rows) {
		for i := range column {
			column[i] = updateGlider(column[i], dt)
		}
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

func TestABakedSystemsOwnPanicIsNotHidden(t *testing.T) {
	tree := gameobject.NewTree()
	gliderSystem = bridge.BakedSystem(ecs.NewWorld(), bakeGlider, func(bridge.Rows, float64) { panic("faulty") }, finishGlider)
	addGliders(tree, 2)
	assert.PanicsWithValue(t, "faulty", func() { tree.Step(1) })
}

type plainGlider struct{ speed float64 }

func (g *plainGlider) Update(o *gameobject.Object, dt float64) {
	o.Transform.Position.X += g.speed * dt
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
