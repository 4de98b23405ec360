# How the type is declared and made.
plain:
  weight: 8
  gives: [flat]
  shape: &flat |
    type Mob struct {
      ID int
      $x, $y float64 // where it is
      $vx, $vy float64
      Pos, Vel Vec
      Age int
      Hurt, Dead bool
      $mob
    }
  literal: "m := &Mob{ID: g.Born, $x: v, $vx: 1.5 - v/9, $vy: 0.3, Vel: Vec{0.2, v}}"
new-then-assign:
  gives: [flat]
  shape: *flat
  literal: "m := new(Mob)\nm.ID, m.$x, m.$vy = g.Born, v, 0.7"
variable-then-address:
  gives: [flat]
  shape: *flat
  literal: "var made Mob\nmade.ID, made.$y, made.$vx = g.Born, v, 0.7\nm := &made"
value-constructor:
  gives: [flat]
  shape: *flat
  decls: "func MakeMob(id int, v float64) Mob { return Mob{ID: id, $x: v, $vx: 0.9} }"
  literal: "made := MakeMob(g.Born, v)\nm := &made"
literal-with-ordered-calls:
  weight: 2
  gives: [flat]
  shape: *flat
  literal: |
    m := &Mob{
      $vx: g.Rand.Float64(),
      Age: g.Rand.Intn(3), // between two floats
      Pos: Vec{g.Rand.Float64(), v},
      ID: g.Born + g.Rand.Intn(1),
      $x: g.Rand.Float64(),
      Hurt: g.Rand.Intn(2) == 0,
      $vy: g.Rand.Float64(),
    }
elided-literal:
  gives: [flat]
  shape: *flat
  literal: "m := []*Mob{{ID: g.Born, $x: v, $vy: 1}, {ID: g.Born}}[g.Born%2]"
embedded:
  weight: 2
  gives: [body]
  shape: |
    type Body struct{ $x, $y, $vx, $vy float64 }

    type Mob struct {
      ID int
      Body
      Pos, Vel Vec
      Age int
      Hurt, Dead bool
      $mob
    }
  literal: "m := &Mob{ID: g.Born, Body: Body{v, 1, 0.4, -0.3}, Vel: Vec{X: 1}}"
embedded-pointer:
  gives: [bodypointer]
  shape: |
    type Body struct{ $x, $y, $vx, $vy float64 }

    type Mob struct {
      *Body
      ID, Age int
      Pos, Vel Vec
      Hurt, Dead bool
      $mob
    }
  literal: "m := &Mob{ID: g.Born, Body: &Body{$x: v, $vx: 0.4}}"
