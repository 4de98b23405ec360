package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// yard has Y pointing down, and a floor whose top is at y = 100.
type yard struct {
	*bridge.Bridge
	t     *testing.T
	floor *gameobject.Object
}

func newYard(t *testing.T) *yard {
	y := &yard{Bridge: bridge.New(), t: t}
	rigid.Install(y.Bridge, convert.New(y.Bridge))
	ecs.Resource[physics.Settings](y.World()).Gravity.Y = 500
	y.floor = y.add("floor", 0, 110, &rigid.Collider{Shape: physics.Box(400, 20)})
	return y
}

func (y *yard) add(name string, x, top float64, components ...any) *gameobject.Object {
	o := gameobject.New(name, components...)
	if gameobject.Get[*convert.Marker](o) == nil {
		gameobject.Add(o, &convert.Marker{})
	}
	o.Transform.Position = gameobject.Vec2{X: x, Y: top}
	return y.Tree().Add(o)
}

func (y *yard) step(frames int) {
	y.t.Helper()
	for range frames {
		require.NoError(y.t, y.Step(1.0/60))
	}
}

func round() *rigid.Collider { return &rigid.Collider{Shape: physics.Circle(10)} }

type ear struct {
	heard []string
	then  func(o *gameobject.Object, touch rigid.Touch)
}

func (e *ear) OnContact(o *gameobject.Object, touch rigid.Touch) {
	e.heard = append(e.heard, fmt.Sprint("contact ", nameOf(touch.Object), " ", touch.Began, " ", int(math.Round(touch.Normal.Y))))
	if e.then != nil {
		e.then(o, touch)
	}
}

func (e *ear) OnTrigger(_ *gameobject.Object, touch rigid.Touch) {
	e.heard = append(e.heard, fmt.Sprint("trigger ", nameOf(touch.Object), " ", touch.Began))
}

func nameOf(o *gameobject.Object) string {
	if o == nil {
		return "nil"
	}
	return o.Name
}

type script struct{ update func(o *gameobject.Object) }

func (s *script) Update(o *gameobject.Object, _ float64) { s.update(o) }

func TestBothSidesHear(t *testing.T) {
	y := newYard(t)
	floor, mist, ball := gameobject.Add(y.floor, &ear{}), &ear{}, &ear{}
	y.add("mist", 0, 40, &rigid.Collider{Shape: physics.Box(50, 10), Trigger: true}, mist)
	o := y.add("ball", 0, 0, round(), &rigid.Body{}, ball)
	y.step(90)
	o.Destroy()
	y.step(1)
	assert.Equal(t, []string{"trigger mist true", "trigger mist false", "contact floor true 1"}, ball.heard)
	assert.Equal(t, []string{"trigger ball true", "trigger ball false"}, mist.heard)
	assert.Equal(t, []string{"contact ball true -1", "contact nil false 0"}, floor.heard)
}

func TestCallbacksMayDestroyAndSpawn(t *testing.T) {
	y := newYard(t)
	var debris *gameobject.Object
	gameobject.Add(y.floor, &ear{then: func(_ *gameobject.Object, touch rigid.Touch) {
		if debris == nil {
			assert.InDelta(t, 90, touch.Object.Transform.Position.Y, 0.5)
			touch.Object.Destroy()
			debris = y.add("debris", 0, 50, round(), &rigid.Body{})
			rigid.BodyOf(debris).AddVelocity(physics.Vec2{X: 10})
		}
	}})
	bullet := &ear{}
	y.add("bullet", 0, 0, round(), &rigid.Body{}, bullet)
	y.step(120)
	assert.Equal(t, []string{"contact floor true 1"}, bullet.heard)
	assert.Greater(t, debris.Transform.Position.X, 10.0)
	assert.Equal(t, 2, y.World().Len())
}

func TestScriptMovesAndScalesAStaticCollider(t *testing.T) {
	y := newYard(t)
	y.add("shelf", 500, 0, &rigid.Collider{Shape: physics.Box(40, 10)}, &script{func(o *gameobject.Object) {
		o.Transform.Position, o.Transform.Scale.Y = gameobject.Vec2{Y: 60}, 2
	}})
	ball := y.add("ball", 0, 0, round(), &rigid.Body{})
	y.step(60)
	assert.InDelta(t, 40, ball.Transform.Position.Y, 0.1)
}

func TestObjectOwnsItsCollider(t *testing.T) {
	y := newYard(t)
	collider := round()
	ball := y.add("ball", 0, 90, collider, &rigid.Body{})
	collider.Shape.Radius = 20
	y.step(90)
	assert.InDelta(t, 80, ball.Transform.Position.Y, 0.1)

	ball.SetEnabled(collider, false)
	y.step(60)
	assert.Greater(t, ball.Transform.Position.Y, 200.0)

	ball.SetEnabled(collider, true)
	rigid.Teleport(ball, gameobject.Vec2{X: 5}, 1)
	y.step(60)
	assert.Equal(t, []float64{5, 80, 1}, []float64{ball.Transform.Position.X, math.Round(ball.Transform.Position.Y), ball.Transform.Rotation})
}

func TestColliderThatStartsDisabledCanBeEnabled(t *testing.T) {
	y := newYard(t)
	collider := &rigid.Collider{Shape: physics.Box(40, 10)}
	door := gameobject.New("door", collider, &convert.Marker{})
	door.Transform.Position.Y = 60
	door.SetEnabled(collider, false)
	y.Tree().Add(door)
	y.step(1)
	door.SetEnabled(collider, true)
	ball := y.add("ball", 0, 0, round(), &rigid.Body{})
	y.step(60)
	assert.InDelta(t, 45, ball.Transform.Position.Y, 0.1)
}

func TestRemovingTheBodyHandsTheTransformBack(t *testing.T) {
	y := newYard(t)
	ball := y.add("ball", 0, 0, round(), &rigid.Body{})
	y.step(5)
	gameobject.Remove[*rigid.Body](ball)
	ball.Transform.Position.Y = -7
	y.step(5)
	assert.Equal(t, transform.Position{Y: -7}, ecs.LookupOf[transform.Position](y.World()).Get(y.Entity(ball)))
}

func TestConvertAndDestroyLeavesABody(t *testing.T) {
	y := newYard(t)
	e := convert.EntityOf(y.add("ball", 0, 0, round(), &rigid.Body{}, &convert.Marker{Mode: convert.Destroy}))
	y.step(90)
	assert.InDelta(t, 90, ecs.LookupOf[transform.Position](y.World()).Get(e).Y, 0.1)
}

func TestBodyBakes(t *testing.T) {
	y := newYard(t)
	big := gameobject.New("big", round(), &rigid.Body{Mass: 4, LockY: true, Spin: 2}, &convert.Marker{})
	big.Transform.Scale = gameobject.Vec2{X: 2, Y: 2}
	assert.Equal(t, physics.Body{InverseMass: physics.Vec2{X: 0.25}, InverseInertia: 1.0 / 800, Spin: 2}, *rigid.BodyOf(y.Tree().Add(big)))
	assert.Equal(t, physics.Body{Damping: 3}, *rigid.BodyOf(y.add("lift", 0, 0, &rigid.Body{Kinematic: true, Damping: 3})))
	assert.PanicsWithValue(t, `rigid: "floor" has no baked Body; give it a rigid.Body and a convert.Marker before it joins the tree`,
		func() { rigid.BodyOf(y.floor) })
}

func TestMistakesAreErrors(t *testing.T) {
	for want, components := range map[string][]any{
		`of "culprit": its Mass is -1`:         {round(), &rigid.Body{Mass: -1}},
		`needs a rigid.Collider`:               {&rigid.Body{}},
		`("culprit"): the shape`:               {&rigid.Collider{Shape: physics.Circle(-1)}},
		`"culprit" does nothing`:               {round(), &convert.Marker{Mode: convert.Skip}},
		`written on the object side of "culpr`: {round(), &rigid.Body{}, &script{func(o *gameobject.Object) { o.Transform.Position.X++ }}},
	} {
		y := newYard(t)
		y.add("culprit", 0, 0, components...)
		assert.Contains(t, fmt.Sprint(y.Step(1.0/60), y.Step(1.0/60)), want)
	}
}
