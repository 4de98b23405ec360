package physics_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/cpu"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/physics/internal/scenes"
)

// referenceDigest changes only when the simulation is meant to. That breaks
// games' saved replays, so say so in the changelog.
const referenceDigest = "6e87913a5d6054f2"

func TestSameBitsWithAnyWorkersAndKernels(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	defer func(vectors bool) { cpu.AVX2 = vectors }(cpu.AVX2)

	alone := scenes.Reference(1)
	assert.Equal(t, referenceDigest, scenes.Digest(alone))
	assert.Equal(t, alone.Hash(), scenes.Reference(3).Hash(), "3 workers")
	cpu.AVX2 = false
	assert.Equal(t, alone.Hash(), scenes.Reference(2).Hash(), "2 workers, no vector code")
}

func TestClonesAndSnapshotsContinueBitForBit(t *testing.T) {
	original := rigOf(t, scenes.Medley(60))
	original.step(60)

	clone := original.Clone()
	snapshot, err := original.Save()
	require.NoError(t, err)
	restored := scenes.Heap(5, 5) // whose system has already worked on something else
	schedule.Run(restored)
	require.NoError(t, restored.Restore(snapshot))

	before := scenes.Digest(original.World)
	for range 300 {
		schedule.Run(clone)
		schedule.Run(restored)
	}
	require.Equal(t, before, scenes.Digest(original.World))
	original.step(300)
	assert.Equal(t, original.Hash(), clone.Hash())
	assert.Equal(t, original.Hash(), restored.Hash())
}

func TestStorageOrderDoesNotMatter(t *testing.T) {
	type painted struct{}
	plain, shuffled := rigOf(t, scenes.Medley(300)), rigOf(t, scenes.Medley(300))
	all := slices.Collect(ecs.NewQuery(shuffled.World, ecs.With[physics.Body]()).Entities())
	random := rand.New(rand.NewPCG(1, 1))
	for range 90 {
		shuffled.SetAny(all[random.IntN(len(all))], painted{})
		plain.step(1)
		shuffled.step(1)
	}
	assert.Equal(t, scenes.Digest(plain.World), scenes.Digest(shuffled.World))
}
