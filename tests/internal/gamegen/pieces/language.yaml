# Twists: corners of Go that an edit can trip on.
other-caller:
  needs: [method]
  weight: 3
  game: Pet *Mob
  init: g.Pet = g.NewMob()
  after: g.Pet.Update(g, 0.3)
  draw: s.Mob(g.Pet)
other-caller-on-member:
  needs: [method]
  weight: 2
  after: "if m := g.Pick(g.Tick); m != nil {\nm.Update(g, 0.3)\n}"
method-expression:
  needs: [method]
  after: "if m := g.Pick(g.Tick); m != nil {\n(*Mob).Update(m, g, 0.3)\n}"
method-by-assertion:
  needs: [method]
  after: "if m := g.Pick(g.Tick); m != nil {\nif u, ok := any(m).(interface{ Update(*Game, float64) }); ok {\nu.Update(g, 0.3)\n}\n}"
second-pass:
  weight: 3
  after: "for _, m := range $all {\nm.$a += m.$b / 4\nm.Vel.X -= 0.1\n}"
pass-in-draw:
  draw: "for _, m := range $all {\nm.$a *= 0.99\ns.Add(m.$a)\n}"
second-type:
  weight: 3
  decls: "type Shot struct{ At, Speed float64 }\n\nfunc (s *Shot) Fly() { s.At += s.Speed }"
  game: Shots []*Shot
  body: "if m.ID == 2 && len(g.Shots) < 9 {\ng.Shots = append(g.Shots, &Shot{m.$a, 1.5})\n}"
  after: "for _, s := range g.Shots {\ns.Fly()\n}"
  draw: "for _, shot := range g.Shots {\ns.Add(shot.At)\n}"
owned-pass:
  weight: 2
  decls: "type Puff struct{ Size float64 }"
  mob: Puffs []*Puff
  spawn: "m.Puffs = []*Puff{{v}, {1}}"
  body: "for _, p := range m.Puffs {\np.Size += m.$a / 9\n}"
  show: "for _, p := range m.Puffs {\ns.Add(p.Size)\n}"
helper:
  weight: 4
  decls: "func (m *Mob) Bounce(wall float64) {\nif m.$a < wall {\nreturn\n}\nm.$a, m.$b = wall, -m.$b\n}"
  body: m.Bounce($big)
helper-result:
  weight: 3
  decls: "func (m *Mob) Speed() float64 { return math.Hypot(m.$vx, m.$vy) }"
  body: "if m.Speed() > 3 {\nm.$vx /= 2\n}"
  show: s.Add(m.Speed())
helper-writes-in-expression:
  decls: "func (m *Mob) Spend() float64 {\nm.$a /= 2\nreturn 1\n}"
  body: "spent := m.Spend()\nm.$b += m.$a/4 + spent"
helper-recursive:
  decls: "func (m *Mob) Settle(n int) {\nif n > 0 {\nm.$a *= 0.9\nm.Settle(n - 1)\n}\n}"
  body: m.Settle(2)
helper-generic:
  decls: "func Limit[T int | float64](v, to T) T { return min(v, to) }"
  body: m.$a, m.Age = Limit(m.$a, $big), Limit(m.Age, 30)
local-across-step:
  weight: 3
  first: began := m.$a
  last: "if began < m.$a {\ng.Score++\n}"
local-into-step:
  needs: [order]
  weight: 2
  first: luck := g.Rand.Float64()
  last: m.$a += luck
local-redeclared:
  first: low, high := m.$a, m.$b
  body: "g.Score++"
  last: "high, wide := high+1, low\nm.$c += math.Sin(high + wide)"
local-type:
  body: "type pair struct{ p, q float64 }\nconst half = 0.5\nboth := pair{m.$a, m.$b}\nm.$c = both.p*half - both.q*half"
shadowed:
  body: "if dt := m.$a / 64; dt < 1 {\ndt := dt * 2\nm.$b += dt\n}"
names-taken:
  decls: "var world, bridge, ecs, mobSet, mobBinding = 1.0, 2.0, 3.0, 4.0, 5.0\n\ntype MobMotion int\n\nfunc Taken() float64 { return world + bridge + ecs + mobSet + mobBinding }"
  mob: link, Motion float64
  body: m.$a += Taken() / 50
locals-taken:
  needs: [concrete]
  locals: batch, rows, column, bridge := 0.1, 0.2, 0.3, 0.4
  head: m.$a += batch + rows
  tail: m.$b += column - bridge
narrow-fields:
  mob: "Fuel float32\nPhase uint8\nName string"
  body: "m.Fuel += float32(m.$a) * 0.1\nm.Phase += 37\nif m.Phase < 30 {\nm.Name += \"+\"\n}"
  show: s.Add(float64(m.Fuel), float64(m.Phase), float64(len(m.Name)))
growing-field:
  mob: Path []float64
  body: "m.Path = append(m.Path, m.$a)\nif len(m.Path) > 3 {\nm.Path = m.Path[1:]\n}"
  show: s.Add(m.Path...)
untyped-shift:
  body: m.Age += 1 << (g.Tick % 2)
guarded-pointer:
  weight: 2
  game: Magnet *Vec
  before: "g.Magnet = nil\nif g.Tick%3 == 0 {\ng.Magnet = &Vec{X: 1}\n}"
  body: "if g.Magnet != nil {\nm.$a += g.Magnet.X\n}"
guarded-by-own-field:
  weight: 2
  game: Lure *Vec
  mob: Lured bool
  before: "if g.Tick == 20 {\ng.Lure = &Vec{X: 1}\n}\nif m := g.Pick(g.Tick); m != nil && g.Lure != nil {\nm.Lured = true\n}"
  body: "if m.Lured && g.Tick >= 20 {\nm.$a += g.Lure.X\n}"
guarded-index:
  game: Stops []float64
  before: "if g.Tick%10 == 0 {\ng.Stops = append(g.Stops, 1)\n}"
  body: "if len(g.Stops) > 1 {\nm.$a += g.Stops[1]\n}"
guarded-division:
  body: "if g.Tick%3 != 0 {\nm.Age += 6 / (g.Tick % 3)\n}"
product-before-loop:
  needs: [concrete]
  weight: 3
  locals: shove := g.Wind * g.Rules.Drag
  head: m.$a += shove
product-then-effect:
  needs: [order]
  weight: 2
  first: lift := m.$a * 0.013
  body: g.Score++
  last: g.Heat += lift
product-stored-then-added:
  weight: 3
  body: "m.$a *= 0.97\nm.$b += m.$a"
product-stored-then-outside:
  needs: [order]
  weight: 2
  last: "m.$a *= 0.97\ng.Heat += m.$a"
product-from-getter:
  decls: "func (g *Game) Force() float64 { return g.Wind * g.Rules.Drag }"
  body: m.$a += g.Force()
product-rounded:
  body: m.$a += float64(m.$b * dt)
nil-receiver:
  needs: [pointers, method]
  alone: true
  first: "if m == nil {\ng.Score++\n$skip\n}"
  locals: g.Mobs = append(g.Mobs, nil)
  finish: g.Mobs = slices.DeleteFunc(g.Mobs, func(m *Mob) bool { return m == nil })
recovered-nil:
  needs: [pointers]
  alone: true
  locals: |
    if g.Tick%7 == 0 {
      g.Mobs = slices.Insert(g.Mobs, len(g.Mobs)/2, nil)
    }
    defer func() {
      _ = recover()
      g.Mobs = slices.DeleteFunc(g.Mobs, func(m *Mob) bool { return m == nil })
    }()
  body: m.$a++
recovered-division:
  needs: [order]
  locals: "defer func() { _ = recover() }()"
  body: "m.$a++\nm.Age += 5 / ((m.ID + g.Tick) % 17)"
goroutine-joined:
  body: m.$a += 0.5
  after: "var done sync.WaitGroup\nif m := g.Pick(1); m != nil {\ndone.Add(1)\ngo func() {\ndefer done.Done()\nm.$a /= 2\n}()\n}\ndone.Wait()"
