// Package portbench times a game's update before and after molt port.
package portbench

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/frametime"
	fullSparks "github.com/molt/molt/tests/portbench/full"
	hybridSparks "github.com/molt/molt/tests/portbench/hybrid"
	originalSparks "github.com/molt/molt/tests/portbench/original"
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
	checksum    func() float64
}

var (
	original = game{"baseline", originalSparks.Start, originalSparks.Thin, originalSparks.Update, originalSparks.Checksum}
	hybrid   = game{"molt", hybridSparks.Start, hybridSparks.Thin, hybridSparks.Update, hybridSparks.Checksum}
	full     = game{"molt", fullSparks.Start, fullSparks.Thin, fullSparks.Update, fullSparks.Checksum}
)

type load struct {
	made, kept int
	mortal     bool
	visited    bool // each frame also goes over the sparks in order, as drawing does
}

var (
	steady    = load{made: sparks, kept: sparks}
	churn     = load{made: sparks, kept: sparks, mortal: true}
	drawn     = load{made: sparks, kept: sparks, mortal: true, visited: true}
	scattered = load{made: 16 * sparks, kept: sparks}
)

func (g game) settle(l load) {
	if g.start(l.made); l.kept < l.made {
		g.thin(l.kept)
	}
	for range settling {
		g.update(dt, l.mortal)
	}
}

func (g game) compare(b *testing.B, l load) {
	for _, side := range []game{original, g} {
		b.Run(side.name, func(b *testing.B) {
			runtime.GC()
			side.settle(l)
			runtime.GC()
			frametime.Loop(b, func() {
				if side.update(dt, l.mortal); l.visited {
					side.checksum()
				}
			})
			side.settle(load{}) // so that the next game has the heap to itself
		})
	}
}

func BenchmarkPortSteady(b *testing.B) { hybrid.compare(b, steady) }

func BenchmarkPortChurn(b *testing.B) { hybrid.compare(b, churn) }

func BenchmarkPortScattered(b *testing.B) { hybrid.compare(b, scattered) }

func BenchmarkPortFull(b *testing.B) {
	b.Run("scattered", func(b *testing.B) { full.compare(b, scattered) })
	b.Run("steady", func(b *testing.B) { full.compare(b, steady) })
	b.Run("churn", func(b *testing.B) { full.compare(b, churn) })
	b.Run("drawn", func(b *testing.B) { full.compare(b, drawn) })
}

func TestEveryStagePlaysTheSame(t *testing.T) {
	for _, g := range []game{original, hybrid, full} {
		g.settle(load{made: 2000, kept: 500, mortal: true})
	}
	assert.Equal(t, original.checksum(), hybrid.checksum())
	assert.Equal(t, original.checksum(), full.checksum())
}

func TestASteadyFrameAllocatesOnlyItsInputs(t *testing.T) {
	for _, g := range []game{hybrid, full} {
		g.settle(load{made: 5000, kept: 5000})
		assert.LessOrEqual(t, testing.AllocsPerRun(40, func() { g.update(dt, false) }), 2.0)
	}
}
