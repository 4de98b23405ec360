package bridge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

func TestAMirrorReachesPromotedFields(t *testing.T) {
	type spot struct{ x, y, z int }
	type body struct{ mass, x, y int }
	type shell struct {
		name string
		*body
	}
	type height struct{ z int }
	type crab struct {
		legs int
		shell
		height
	}
	var world bridge.World
	crabs := []*crab{{8, shell{"a", &body{1, 2, 3}}, height{4}}, {6, shell{"homeless", nil}, height{5}}}
	world.Run(&crabs, bridge.NewSystems[crab](ecs.Each1(func(s *spot) { s.x, s.y, s.z = 10*s.x, 10*s.y, 10*s.z })).Mirror(spot{}))
	assert.Equal(t, []int{8, 1, 20, 30, 40}, []int{crabs[0].legs, crabs[0].mass, crabs[0].x, crabs[0].y, crabs[0].z})
	assert.Equal(t, &crab{6, shell{"homeless", nil}, height{50}}, crabs[1])
}
