package main

type Position struct{ x, y float64 }

type Velocity struct{ vx, vy float64 }

type Spin struct{ angle, spin float64 }

type Life struct{ life int }
