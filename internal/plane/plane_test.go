package plane_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

type Route struct {
	From, To gameobject.Vec2
	Push     physics.Vec2
	Turns    []gameobject.Vec2
}

// The sample was saved when the two names were two types.
func TestASnapshotWithBothVectorsOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/vectors.snapshot")
	require.NoError(t, err)
	ecs.Register(Route{})
	ecs.Register([]physics.Vec2{})
	w := ecs.NewWorld()
	require.NoError(t, w.Restore(sample))

	e := ecs.NewQuery(w).Single()
	assert.Equal(t, Route{To: gameobject.Vec2{X: 1}, Push: physics.Vec2{Y: 2}, Turns: []gameobject.Vec2{{X: 3}}}, ecs.LookupOf[Route](w).Get(e))
	assert.Equal(t, gameobject.Vec2{X: 4}, ecs.LookupOf[gameobject.Vec2](w).Get(e))
	assert.Equal(t, []physics.Vec2{{Y: 5}}, *ecs.Resource[[]physics.Vec2](w))
}
