// Package full times a game's update before and after molt port --stage full.
package full

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	original "github.com/molt/molt/tests/portbench/full/original"
	ported "github.com/molt/molt/tests/portbench/full/ported"
)

const (
	sparks = 50_000
	dt     = 1.0 / 60
	// settling is long enough for every first spark to be replaced.
	settling = 400
)

type game struct {
	name        string
	start, thin func(count int)
	update      func(dt float64, mortal bool)
}

var sides = []game{
	{"baseline", original.Start, original.Thin, original.Update},
	{"molt", ported.Start, ported.Thin, ported.Update},
}

func (g game) settle(made, kept int, mortal bool) {
	if g.start(made); kept < made {
		g.thin(kept)
	}
	for range settling {
		g.update(dt, mortal)
	}
}

func BenchmarkPortFull(b *testing.B) {
	for _, load := range []struct {
		name   string
		made   int
		mortal bool
	}{{"scattered", 16 * sparks, false}, {"steady", sparks, false}, {"churn", sparks, true}} {
		for _, side := range sides {
			b.Run(load.name+"/"+side.name, func(b *testing.B) {
				side.start(0)
				runtime.GC()
				side.settle(load.made, sparks, load.mortal)
				runtime.GC()
				b.ReportAllocs()
				for b.Loop() {
					side.update(dt, load.mortal)
				}
			})
		}
	}
}

func TestBothSidesPlayTheSame(t *testing.T) {
	for _, side := range sides {
		side.settle(2000, 500, true)
	}
	assert.Equal(t, original.Checksum(), ported.Checksum())
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	ported.Start(5000)
	assert.Zero(t, testing.AllocsPerRun(40, func() { ported.Update(dt, false) }))
}
