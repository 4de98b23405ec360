package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

type (
	mutedEar struct{ ear }
	lateEar  struct{ ear }
)

func zone() *rigid.Collider { return &rigid.Collider{Shape: physics.Box(50, 50), Trigger: true} }

func TestEachBeginningThatIsHeardHasOneEnd(t *testing.T) {
	visit := []string{"trigger visitor true", "trigger visitor false"}
	for _, visitor := range []*rigid.Collider{round(), zone()} {
		y, steady, muted, late := newYard(t), &ear{}, &mutedEar{}, &lateEar{}
		door := y.add("door", 0, 0, zone(), steady, muted, late)
		door.SetEnabled(late, false)
		guest := y.add("visitor", 0, 0, visitor, &rigid.Body{Kinematic: true})
		y.step(2)
		door.SetEnabled(muted, false)
		door.SetEnabled(late, true)
		door.SetActive(false)
		y.step(2)
		assert.Equal(t, visit, steady.heard)
		assert.Equal(t, visit, muted.heard)
		assert.Empty(t, late.heard)

		door.SetActive(true)
		y.step(2)
		rigid.Teleport(guest, gameobject.Vec2{X: 500}, 0)
		y.step(2)
		assert.Equal(t, append(visit, visit...), steady.heard)
		assert.Equal(t, visit, muted.heard)
		assert.Equal(t, visit, late.heard)
	}
}

func TestContactEndsForAnObjectThatIsPooled(t *testing.T) {
	y, listener := newYard(t), &ear{}
	ball := y.add("ball", 0, 90, round(), &rigid.Body{}, listener)
	y.step(2)
	ball.SetActive(false)
	y.step(2)
	assert.Equal(t, []string{"contact floor true 1", "contact floor false 0"}, listener.heard)
}

func TestOneWayBakes(t *testing.T) {
	y := newYard(t)
	y.add("ledge", 0, 52, &rigid.Collider{Shape: physics.Box(100, 4)}, &rigid.OneWay{})
	ball := y.add("ball", 0, 90, round(), &rigid.Body{Velocity: physics.Vec2{Y: -300}})
	y.step(120)
	assert.InDelta(t, 40, ball.Transform.Position.Y, 0.1)
}
