package sparks

type Position struct{ x, y float64 }

type Velocity struct{ vx, vy float64 }

type Life struct {
	life int // frames left
}
