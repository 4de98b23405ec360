# Twists: other ways to reach a mob or its fields.
kept-pointer:
  weight: 2
  game: Kept *Mob
  before: "if g.Tick%9 == 1 {\ng.Kept = g.Pick(g.Tick)\n}"
  after: "if g.Kept != nil {\ng.Kept.$a += 0.25\n}"
  draw: s.Mob(g.Kept)
leader-read:
  needs: [order]
  weight: 2
  game: Leader *Mob
  before: g.Leader = g.Pick(3)
  body: "if g.Leader != nil {\nm.$a += (g.Leader.$f - m.$a) * 0.1\n}"
leader-in-local:
  needs: [order, inline]
  locals: "first := g.Pick(2)\nif first == nil {\nreturn\n}"
  body: m.$a += first.$f * 0.01
leader-written:
  needs: [order]
  body: "if other := g.Pick(4); other != nil {\nother.$a += 0.5\n}"
target-read:
  needs: [order]
  weight: 2
  mob: Target *Mob
  spawn: m.Target = g.Pick(g.Born * 3)
  body: "if m.Target != nil {\nm.$a += math.Cos(m.Target.$f)\n}"
target-is-self:
  needs: [identity]
  mob: Self *Mob
  spawn: m.Self = m
  body: "m.$a += 1\nif m.Self != nil {\nm.$b += m.Self.$a / 8\n}"
target-written:
  needs: [order]
  mob: Victim *Mob
  spawn: m.Victim = g.Pick(g.Born * 5)
  body: "if m.Victim != nil {\nm.Victim.$a *= 0.5\nm.Victim.Hurt = !m.Hurt\n}"
interior-pointer:
  weight: 2
  game: Held *float64
  before: "if m := g.Pick(g.Tick); m != nil && g.Tick%7 == 1 {\ng.Held = &m.$a\n}"
  after: "if g.Held != nil {\n*g.Held += 0.5\n}"
  draw: "if g.Held != nil {\ns.Add(*g.Held)\n}"
interior-pointer-read-in-pass:
  needs: [order]
  game: Watched *float64
  init: g.Watched = &g.Pick(4).$a
  body: "m.$a += 0.3\nm.$b += *g.Watched / 16"
interior-pointer-written-in-pass:
  needs: [order]
  game: Poked *Vec
  init: g.Poked = &g.Pick(4).Pos
  body: "m.Pos.X += 0.3\nm.$a += m.Pos.X / 9\ng.Poked.X *= 0.5"
interior-pointer-in-self:
  needs: [identity]
  mob: Axis *float64
  spawn: "m.Axis = &m.$a"
  body: "if m.Axis != nil {\n*m.Axis += 2\n}\nm.$b += m.$a / 8"
interior-pointer-from-method:
  game: Anchor *Vec
  decls: "func (v *Vec) Itself() *Vec { return v }"
  init: g.Anchor = g.Pick(1).Pos.Itself()
  body: m.Pos.Y += 0.5
  after: g.Anchor.Y *= 0.9
interior-method-value:
  game: Shrink func(float64)
  init: g.Shrink = g.Pick(2).Vel.Scale
  body: m.Vel.X += 0.5
  after: g.Shrink(0.5)
interior-in-interface:
  game: Scaler interface{ Scale(float64) }
  init: g.Scaler = &g.Pick(2).Pos
  body: m.Pos.X += 0.5
  after: g.Scaler.Scale(0.5)
interior-slice:
  mob: Trail [3]float64
  game: Marks []float64
  init: g.Marks = g.Pick(0).Trail[:]
  body: m.Trail[m.Age%3] += m.$a
  after: g.Marks[1]++
  show: s.Add(m.Trail[0], m.Trail[1], m.Trail[2])
interior-pointer-across-pass:
  locals: "var gauge *float64\nif m := g.Pick(g.Born); m != nil {\ngauge = &m.$a\n}"
  body: m.$a += 0.4
  finish: "if gauge != nil {\n*gauge *= 0.5\n}"
interior-local:
  body: "at := &m.Pos\nat.X += m.$a / 4\nm.$b += m.Pos.X / 4"
interior-argument:
  decls: "func Clamp(v *float64, to float64) {\nif *v > to {\n*v = to\n}\n}"
  body: Clamp(&m.$a, $big)
alias-local:
  body: "same := m\nsame.$a += 1\nm.$b += m.$a / 4"
alias-either:
  needs: [order]
  body: "who := m\nif other := g.Pick(1); m.Hurt && other != nil {\nwho = other\n}\nwho.$a += 1"
receiver-reassigned:
  needs: [order, "!inline"]
  body: "if other := g.Pick(1); m.Age%3 == 1 && other != nil {\nm = other\n}"
duplicate:
  needs: [pointers]
  weight: 3
  before: "if g.Tick%11 == 3 && len(g.Mobs) > 0 {\ng.Mobs = append(g.Mobs, g.Pick(g.Tick))\n}"
duplicate-key:
  needs: [map]
  before: "if m := g.Pick(g.Tick); m != nil && g.Tick%11 == 3 {\ng.Mobs[100+g.Tick] = m\n}"
second-container:
  needs: [identity]
  weight: 3
  game: Fans []*Mob
  before: "if m := g.Pick(g.Tick); m != nil && g.Tick%4 == 0 {\ng.Fans = append(g.Fans, m)\n}"
  after: "for _, m := range g.Fans {\nm.$a += m.$b / 8\nm.Age++\n}\nif len(g.Fans) > 4 {\ng.Fans = g.Fans[2:]\n}"
  draw: "for _, m := range g.Fans {\ns.Mob(m)\n}"
benched:
  needs: [pointers]
  weight: 2
  game: Bench []*Mob
  after: |
    if g.Tick%3 == 0 && len(g.Mobs) > 0 {
      g.Bench, g.Mobs = append(g.Bench, g.Mobs[0]), g.Mobs[1:]
    }
    for _, m := range g.Bench {
      m.$a *= 0.5
    }
    if len(g.Bench) > 2 {
      g.Bench, g.Mobs = g.Bench[1:], append(g.Mobs, g.Bench[0])
    }
shared-pointer-field:
  needs: [order]
  mob: Home *Vec
  spawn: "m.Home = &Vec{}\nif other := g.Pick(g.Born); other != nil && other.Home != nil && g.Born%2 == 0 {\nm.Home = other.Home\n}"
  body: "if m.Home != nil {\nm.Home.X += m.$a / 4\nm.$b += m.Home.X / 4\n}"
owned-pointer-field:
  needs: ["!valuepool"]
  mob: Aim *Vec
  spawn: "m.Aim = &Vec{X: v}"
  body: "if m.Aim != nil {\nm.Aim.X += m.$a / 4\n}"
  show: "if m.Aim != nil {\ns.Add(m.Aim.X)\n}"
shared-slice-field:
  needs: [order]
  mob: Tally []float64
  game: Tally [2]float64
  spawn: m.Tally = g.Tally[:]
  body: "if m.Tally != nil {\nm.Tally[0] += 1\n}"
  last: m.$a += g.Tally[0] / 100
shared-map-field:
  needs: [order]
  mob: Seen map[int]float64
  game: Seen map[int]float64
  make: g.Seen = map[int]float64{}
  spawn: m.Seen = g.Seen
  body: "if m.Seen != nil {\nm.Seen[0] = m.$a\n}"
  first: m.$b += m.Seen[0] / 8
shared-body:
  needs: [bodypointer, order]
  weight: 6
  spawn: "if other := g.Pick(g.Born); other != nil && g.Born%3 == 0 {\nm.Body = other.Body\n}"
body-kept:
  needs: [body]
  weight: 4
  game: Bodies []*Body
  init: "g.Bodies = append(g.Bodies, &g.Pick(0).Body, &g.Pick(3).Body, &Body{$vx: 1})"
  after: "for _, b := range g.Bodies {\nb.$x += b.$vx\n}"
  draw: s.Add(g.Bodies[0].$x, g.Bodies[2].$x)
body-method:
  needs: ["!flat"]
  weight: 6
  decls: "func (b *Body) Drift(dt float64) {\nb.$x += b.$vx * dt\nb.$y += b.$vy * dt\n}"
  body: m.Drift(dt)
body-in-other-type:
  needs: [body]
  weight: 4
  decls: "type Cloud struct {\nBody\nSize float64\n}"
  game: Clouds []*Cloud
  init: "g.Clouds = []*Cloud{{Body{1, 2, 3, 4}, 5}, {Size: 1}}"
  after: "for _, c := range g.Clouds {\nc.$x += c.$vx + c.Size\n}"
  draw: s.Add(g.Clouds[0].$x, g.Clouds[1].$x)
body-assigned:
  needs: [body]
  weight: 4
  after: "if m := g.Pick(g.Tick); m != nil {\nm.Body = g.Pick(1).Body\n}"
game-in-field:
  needs: [order]
  mob: Owner *Game
  spawn: m.Owner = g
  body: "if m.Owner != nil {\nm.Owner.Wind += 0.01\n}"
  last: m.$a += g.Wind
closure-field:
  needs: [identity, order]
  mob: OnStep func()
  spawn: "m.OnStep = func() {\nm.$a += 1\ng.Wind -= 0.01\n}"
  body: "if m.OnStep != nil {\nm.OnStep()\n}"
closure-kept:
  game: Later []func()
  body: "if m.Age%5 == 2 && m.ID == 3 {\ng.Later = append(g.Later, func() { m.$a += 1 })\n}"
  after: "for _, call := range g.Later {\ncall()\n}"
