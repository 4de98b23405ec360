// Package systems runs the pure functions of package parts over every star.
package systems

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/guide/parts"
)

// Weather is a resource. The game writes it, and systems only read it.
type Weather struct{ Wind float64 }

func fall(s *ecs.Setup) func() {
	stars, weather := ecs.NewQuery1[parts.Motion](s), ecs.ReadResource[Weather](s)
	return func() {
		wind := weather().Wind
		for _, m := range stars.All() {
			*m = parts.Fall(*m, wind)
		}
	}
}

// NewSchedule returns the systems that move stars.
func NewSchedule() *ecs.Schedule {
	return ecs.NewSchedule(
		ecs.NewSystem("fall", fall),
		ecs.Update1(parts.Twirl),
		ecs.DespawnIf(parts.Landed).After("fall"),
	)
}
