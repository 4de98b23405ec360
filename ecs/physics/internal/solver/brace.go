package solver

// A contact resists tilting in proportion to its bodies' moments of inertia, and
// a tall tower buckles unless that grows with the load. So a body that lies flat
// between two others gets the inertia of all that it carries. This changes no
// balance of forces, and hardly changes how a tower falls, which is by its mass.
const (
	maxBracing = 64   // times a body's own inertia
	braceBelow = 1e-3 // radians in a substep; a body that turns faster would gain energy
)

// load is the force on a body through flat contacts, times its gain of speed in a substep.
type load struct{ above, below float32 }

// Bear adds the forces that some contacts had in the last step to their bodies' loads.
func (s *Solver) Bear(links []Link, contacts []Contact) {
	for i := range links {
		link, c := &links[i], &contacts[i]
		if push := c.forces.Push; push[0] > 0 && push[1] > 0 {
			x, y := (push[0]+push[1])*c.normalX, (push[0]+push[1])*c.normalY
			if link.MovesA {
				s.bear(link.A, -x, -y)
			}
			s.bear(link.B, x, y)
		}
	}
}

func (s *Solver) bear(body int32, x, y float32) {
	gain, l := &s.drives[body].gain, &s.loads[body]
	down := mulAdd(x, gain.X, float32(y*gain.Y))
	l.above, l.below = l.above+max(down, 0), l.below-min(down, 0)
}

// Brace raises the inertia of the bodies that bear a load.
func (s *Solver) Brace() {
	for i, l := range s.loads {
		d, mass := &s.drives[i], &s.masses[i]
		carried, turn := smaller(l.above, l.below), float32(d.free.Spin*s.substep)
		if carried > 0 && d.gain.Spin == 0 && -braceBelow < turn && turn < braceBelow {
			weights := carried * larger(mass.X, mass.Y) * s.substep / mulAdd(d.gain.X, d.gain.X, float32(d.gain.Y*d.gain.Y))
			mass.Spin /= smaller(1+weights, maxBracing)
		}
	}
}
