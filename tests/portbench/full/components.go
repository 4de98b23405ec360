package sparks

import "image/color"

type Position struct{ x, y float64 }

type Velocity struct{ vx, vy float64 }

type Life struct {
	life int // frames left
}

type Tint struct{ tint color.RGBA }

type SparkStats struct {
	size float32
	name string
}
