package ecs_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

// seedSnapshots returns some snapshots without their checksums.
func seedSnapshots(t testing.TB) [][]byte {
	rich, _, _, _ := richWorld()
	played := ecs.NewWorld()
	played.Spawn(Position{}, Velocity{}, Health{})
	ecs.NewSchedule(reactToNewcomers(), sendHits(1), tallyHits()).Run(played)
	var seeds [][]byte
	for _, w := range []*ecs.World{rich, played, ecs.NewWorld()} {
		snapshot := save(t, w)
		seeds = append(seeds, snapshot[:len(snapshot)-4])
	}
	version1, err := os.ReadFile("testdata/version1.snapshot")
	require.NoError(t, err)
	return append(seeds, version1[:len(version1)-4])
}

// checkRestore requires that data, with a good checksum, is either refused or gives a world that works.
func checkRestore(t *testing.T, data []byte) {
	w := ecs.NewWorld()
	w.Spawn(Health{1})
	before := w.Hash()
	if w.Restore(sealed(data)) != nil {
		require.Equal(t, before, w.Hash())
		return
	}
	again := ecs.NewWorld()
	require.NoError(t, again.Restore(save(t, w)))
	require.Equal(t, w.Hash(), again.Hash())
	require.True(t, w.Alive(w.Spawn(Position{})))
	ecs.NewSchedule(reactToNewcomers(), tallyHits()).Run(w)
	ecs.NewQuery(w).Despawn()
	w.Reset()
	require.Zero(t, w.Len())
}

func FuzzRestore(f *testing.F) {
	for _, seed := range seedSnapshots(f) {
		f.Add(seed)
	}
	f.Fuzz(checkRestore)
}

func TestPromise20EveryByteChangedBehindAGoodChecksum(t *testing.T) {
	for _, seed := range seedSnapshots(t) {
		for i, was := range seed {
			for _, value := range []byte{was + 1, was - 1, was ^ 0x80} {
				data := slices.Clone(seed)
				data[i] = value
				checkRestore(t, data)
			}
		}
	}
}
