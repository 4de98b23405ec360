// Package portbench times a game's update before and after molt port.
package portbench

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	original "github.com/molt/molt/tests/portbench/original"
	ported "github.com/molt/molt/tests/portbench/ported"
)

const (
	sparks = 50_000
	dt     = 1.0 / 60
	// settling is long enough for every first spark to be replaced, and for the set to drop earlier games.
	settling = 400
)

type game interface {
	Update(dt float64)
	Thin(count int)
}

func compare(b *testing.B, made int, mortal bool) {
	for _, side := range []struct {
		name  string
		start func() game
	}{
		{"baseline", func() game { g := original.New(made); g.Mortal = mortal; return g }},
		{"molt", func() game { g := ported.New(made); g.Mortal = mortal; return g }},
	} {
		b.Run(side.name, func(b *testing.B) {
			runtime.GC()
			g := side.start()
			if made > sparks {
				g.Thin(sparks)
			}
			for range settling {
				g.Update(dt)
			}
			runtime.GC()
			b.ReportAllocs()
			for b.Loop() {
				g.Update(dt)
			}
		})
	}
}

func BenchmarkPortSteady(b *testing.B) { compare(b, sparks, false) }

func BenchmarkPortChurn(b *testing.B) { compare(b, sparks, true) }

func BenchmarkPortScattered(b *testing.B) { compare(b, 16*sparks, false) }

func TestBothSidesPlayTheSame(t *testing.T) {
	before, after := original.New(2000), ported.New(2000)
	before.Thin(500)
	after.Thin(500)
	before.Mortal, after.Mortal = true, true
	for range settling {
		before.Update(dt)
		after.Update(dt)
	}
	assert.Equal(t, before.Checksum(), after.Checksum())
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	g := ported.New(5000)
	for range settling {
		g.Update(dt)
	}
	assert.Zero(t, testing.AllocsPerRun(40, func() { g.Update(dt) }))
}
