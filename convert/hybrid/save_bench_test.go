package hybrid_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/convert"
	"github.com/molt/molt/gameobject"
)

// BenchmarkGame saves and restores 10,000 linked objects, each with three components.
func BenchmarkGame(b *testing.B) {
	g := newGame(options{})
	for range 10_000 {
		g.Tree().Add(gameobject.New("spark", &Fuse{Left: 9}, &Ear{}, &convert.Marker{}))
	}
	require.NoError(b, g.Step(0))
	data := save(b, g)
	b.Run("save", func(b *testing.B) {
		for range b.N {
			save(b, g)
		}
		b.ReportMetric(float64(len(data)), "bytes")
	})
	b.Run("restore", func(b *testing.B) {
		for range b.N {
			require.NoError(b, g.Restore(data))
		}
	})
}
