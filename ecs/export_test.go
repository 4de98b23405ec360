package ecs

import (
	"testing"
	"time"
)

// AlwaysShare makes even the smallest work go to other workers, for one test.
func AlwaysShare(t *testing.T) {
	old := worthSharing
	worthSharing = time.Duration(0)
	t.Cleanup(func() { worthSharing = old })
}

// SetCounters puts a new world's counters close to where they wrap.
func (w *World) SetCounters(tick uint64, births uint32) {
	w.tick.Store(tick | 1)
	w.births = births
}

// Waves returns the names of the systems that may run together, wave by wave.
func (s *Schedule) Waves(group Group) []string {
	var waves []string
	for _, stage := range s.groups[group] {
		for _, wave := range stage.waves {
			waves = append(waves, systemNames(wave, " "))
		}
	}
	return waves
}
