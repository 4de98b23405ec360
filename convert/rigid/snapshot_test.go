package rigid_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

// Version 1 knows a type by a hash of its fields, so this fails if one of molt's own changes.
// The sample is of a ball that has just landed on a floor, inside a trigger. Its objects are not in it.
func TestAVersion1SnapshotOfBodiesGoesOn(t *testing.T) {
	sample, err := os.ReadFile("testdata/version1.snapshot")
	require.NoError(t, err)
	y := newYard(t)
	w := y.World()
	require.NoError(t, w.Restore(sample))
	assert.Equal(t, 1, ecs.ReaderOf[physics.Contact](w).Len())
	y.step(30)
	ball, _ := w.Find("ball")
	assert.InDelta(t, 10, ecs.LookupOf[transform.Position](w).Get(ball).Y, 0.1)
	assert.Equal(t, []int{0, 3}, []int{y.Tree().Len(), w.Len()})
}
