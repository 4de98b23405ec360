# Twists: a scene tree. A Layer is a branch, and $layer is what it does after its children.
layer-of-leaves:
  needs: [interfaces]
  weight: 12
  alone: true
  decls: &layer |
    type Layer struct {
      Members []Actor
      Pace    float64
    }

    func (l *Layer) Update(g *Game, dt float64) {
      dt += l.Pace
      for _, a := range l.Members {
        a.Update(g, dt)
      }
      $layer
    }
  game: Layer *Layer
  init: "g.Layer = &Layer{Members: []Actor{g.NewMob(), g.Pick(4), g.NewMob()}, Pace: 0.5}\ng.Mobs = append(g.Mobs, g.Layer)"
  draw: &members "for _, a := range g.Layer.Members {\nif m, ok := a.(*Mob); ok {\ns.Mob(m)\n}\n}"
layer-comes-and-goes:
  needs: [interfaces]
  weight: 12
  alone: true
  decls: *layer
  game: Layer *Layer
  init: "g.Layer = &Layer{Pace: 0.25}"
  before: |
    if m := g.Pick(g.Tick); g.Tick%7 == 0 && m != nil {
      g.Layer.Members = append(g.Layer.Members, m)
      g.Mobs = slices.Insert(g.Mobs, 0, Actor(g.Layer))
    } else if g.Tick%7 == 3 {
      g.Mobs = slices.DeleteFunc(g.Mobs, func(a Actor) bool { return a == Actor(g.Layer) })
    }
  layer: g.Wind = math.Sin(g.Wind + dt)
  body: m.$a += g.Wind
  draw: *members
layer-changes-its-parent:
  needs: [interfaces]
  weight: 12
  alone: true
  decls: *layer
  game: Layer *Layer
  init: "g.Layer = &Layer{Members: []Actor{g.NewMob()}}\ng.Mobs = slices.Insert(g.Mobs, 1, Actor(g.Layer))"
  layer: |
    if last := len(g.Mobs) - 1; g.Tick%3 == 0 && last > 3 {
      l.Members[0], g.Mobs[last] = g.Mobs[last], l.Members[0]
      g.Mobs[2], g.Mobs[3] = g.Mobs[3], g.Mobs[2]
    }
  draw: *members
layer-over-the-same-slice:
  needs: [interfaces]
  weight: 12
  alone: true
  decls: *layer
  game: Layer *Layer
  init: "g.Layer = &Layer{Pace: 1}\ng.Mobs = slices.Insert(g.Mobs, 0, Actor(g.Layer))"
  before: g.Layer.Members = g.Mobs[1:]
layers-in-layers:
  needs: [interfaces]
  weight: 12
  alone: true
  decls: *layer
  game: Layer *Layer
  init: "g.Layer = &Layer{Members: []Actor{g.NewMob(), g.Pick(1)}}\ng.Mobs = append(g.Mobs, &Layer{Members: []Actor{g.Layer, g.Pick(1), g.Layer}, Pace: 2})"
  layer: "if m := g.Pick(g.Tick); m != nil {\nm.$a -= 0.5\n}"
  draw: *members
