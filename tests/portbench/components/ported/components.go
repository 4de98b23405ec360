package components

import "github.com/molt/molt/gameobject"

type Velocity struct {
	vx float64
	vy float64
}

type Speed struct{ speed float64 }

type Life struct{ life int }

type Leader struct{ leader *gameobject.Object }
