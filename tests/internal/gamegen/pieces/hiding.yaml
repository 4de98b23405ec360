# Twists: a conflict that is there, but hard to see. $T is the type that takes a $route.
tangle:
  needs: [order]
  weight: 70
  first: "u := $term\nw := $term\n_, _ = u, w"
  body: "$knot\n$knot\n$knot\n$knot"
tangle-in-loop:
  needs: [order, concrete]
  weight: 25
  head: "$plainknot\n$plainknot"
  tail: "$plainknot\n$plainknot"
tangle-in-helper:
  needs: [order]
  weight: 15
  decls: "func (m *Mob) React(g *Game, dt float64) {\n$plainknot\nif $cond {\nreturn\n}\n$plainknot\n$plainknot\n}"
  body: "if $cond {\nm.React(g, $term)\n}"
  last: m.React(g, dt)
routed-slice:
  needs: [order]
  weight: 10
  alone: true
  T: "[]float64"
  decls: &routes |
    func Same[V any](v V) V { return v }

    func Pair(v $T) (int, $T) { return 0, v }

    func Store(at *$T, v $T) { *at = v }

    func First(all ...$T) $T { return all[0] }
  game: Heights, Marks []float64
  init: "g.Heights = make([]float64, 2)\nfrom, to := g.Heights, make([]float64, 2)\n$route\ng.Marks = to"
  first: m.$a += g.Heights[0]
  last: g.Marks[0] = math.Sin(m.$b)
routed-container:
  needs: [pointers]
  weight: 10
  alone: true
  T: "[]*Mob"
  decls: *routes
  game: Queue []*Mob
  before: "from, to := []*Mob(g.Mobs), []*Mob{}\n$route\ng.Queue = to"
  first: m.$a += 0.5
  last: "if last := len(g.Queue) - 1; m.ID%5 == 0 && last > 0 {\ng.Queue[last] = g.Queue[0]\n}"
routed-function:
  needs: [order]
  weight: 10
  alone: true
  T: func(float64)
  decls: *routes
  game: Tell func(float64)
  init: "from, to := func(v float64) { g.Wind = math.Sin(v) }, func(float64) {}\n$route\ng.Tell = to"
  first: m.$a += g.Wind
  last: g.Tell(m.$b)
routed-pointer:
  needs: [order]
  weight: 5
  alone: true
  T: "*Rules"
  decls: *routes
  first: m.$a += g.Rules.Drag
  last: "from, to := g.Rules, &Rules{}\n$route\nto.Drag = math.Sin(m.$b)"
routed-to-print:
  needs: [flat, identity, "!tree"]
  weight: 8
  alone: true
  T: any
  decls: *routes
  draw: "if m := g.Pick(1); m != nil {\nvar from, to any = m, nil\n$route\nfmt.Println(to)\n}"
routed-copy:
  needs: [flat, identity]
  weight: 4
  alone: true
  T: "*Mob"
  decls: *routes
  game: Ghost *Mob
  init: "from, to := g.Pick(0), g.Pick(1)\n$route\ng.Ghost = &[]Mob{*to}[0]"
  draw: s.Mob(g.Ghost)
fresh-object-shared:
  needs: [order]
  mob: Spot *Vec
  body: "shared := &Vec{X: m.$a}\nm.Spot = shared\nm.$b += m.Spot.X / 8\ng.Heat += m.Spot.X\nshared.X = 7\nm.$c += 1"
fresh-slice-shared:
  needs: [order]
  mob: Notes []float64
  body: "notes := make([]float64, 1)\nm.Notes = notes\nm.$b += 1\ng.Heat += m.Notes[0]\nnotes[0] = m.$a"
fresh-from-constructor:
  needs: [order]
  mob: Mark *Vec
  decls: "func (m *Mob) Remark() *Vec {\nv := &Vec{}\nm.Mark = v\nreturn v\n}"
  body: "mark := m.Remark()\ng.Heat += m.Mark.X\nmark.X = m.$a\nm.$b += m.Mark.X / 8"
local-address-shared:
  needs: [order]
  mob: Cell *float64
  body: "cell := m.$a\nm.Cell = &cell\nm.$b += 1\ng.Heat += *m.Cell\ncell = 5\nm.$c += cell"
local-array-shared:
  needs: [order]
  body: "var pair [2]float64\nboth := pair[:]\nboth[0] = g.Rand.Float64()\nm.$a += pair[0]"
alias-across-effect:
  needs: [order]
  weight: 2
  first: cached := &m.Pos
  body: g.Score++
  last: "cached.X += 1\nm.$a += m.Pos.X / 8\nm.Pos.Y += cached.X / 8"
alias-before-loop:
  needs: [order, concrete]
  locals: "one := g.Pick(2)\nif one == nil {\nreturn\n}\nspot := &one.Pos"
  head: "m.Pos.X += 1\nm.$a += spot.X / 8"
promoted-through-interface:
  needs: [order]
  decls: |
    type Sky struct{ Rain float64 }

    var Current *Sky

    func (s *Sky) Enrol() { Current = s }
  game: Sky
  init: var game interface{ Enrol() } = g; game.Enrol()
  first: m.$a += g.Rain
  last: Current.Rain = math.Sin(m.$b)
converted-pointer:
  needs: [order]
  decls: type Point struct{ X, Y float64 }
  game: "Origin Point\nHandle *Vec"
  init: g.Handle = (*Vec)(&g.Origin)
  first: m.$a += g.Origin.X
  last: g.Handle.X = math.Sin(m.$b)
slice-as-array:
  needs: [order]
  game: "Levels []float64\nTop *[2]float64"
  init: "g.Levels = make([]float64, 2)\ng.Top = (*[2]float64)(g.Levels)"
  first: m.$a += g.Levels[0]
  last: g.Top[0] = math.Sin(m.$b)
append-overwrites:
  needs: [order]
  game: Recent, Oldest []float64
  init: g.Oldest = make([]float64, 200)
  before: g.Recent = g.Oldest[:0]
  first: m.$a += g.Oldest[1]
  last: g.Recent = append(g.Recent, math.Sin(m.$b))
library-keeps-slice:
  needs: [order]
  game: "Bytes []byte\nPen *bytes.Buffer"
  init: "g.Bytes = make([]byte, 4)\ng.Pen = bytes.NewBuffer(g.Bytes[:0])"
  first: m.$a += float64(g.Bytes[0]) / 64
  last: "g.Pen.Reset()\ng.Pen.WriteByte(byte(m.ID))"
library-keeps-pointer:
  needs: [order]
  game: Console *flag.FlagSet
  init: "g.Console = flag.NewFlagSet(\"\", 0)\ng.Console.Float64Var(&g.Wind, \"wind\", 0, \"\")"
  first: m.$a += g.Wind
  last: _ = g.Console.Set("wind", fmt.Sprint(m.ID%3))
library-keeps-function:
  needs: [order]
  decls: "var Level float64\n\nvar Raise = sync.OnceFunc(func() { Level = 2 })"
  first: m.$a += Level
  last: Raise()
library-draws-pixels:
  needs: [order]
  game: "Ground *image.Gray\nDepth []byte"
  init: "g.Ground = image.NewGray(image.Rect(0, 0, 1, 1))\ng.Depth = g.Ground.Pix"
  first: m.$a += float64(g.Depth[0]) / 64
  last: g.Ground.SetGray(0, 0, color.Gray{uint8(m.ID)})
library-scans:
  needs: [order]
  first: m.$a += g.Wind
  last: _, _ = fmt.Sscan(fmt.Sprint(m.ID%3), &g.Wind)
library-sorts-container:
  needs: [pointers]
  decls: |
    type ByID []*Mob

    func (b ByID) Len() int           { return len(b) }
    func (b ByID) Less(i, j int) bool { return b[i].ID*7%11 < b[j].ID*7%11 }
    func (b ByID) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }
  last: "if m.ID%4 == 0 {\nsort.Stable(ByID(g.Mobs))\n}"
library-calls-source:
  needs: [order]
  decls: "type Gusts struct{ Of *Game }\n\nfunc (s Gusts) Seed(int64) {}\n\nfunc (s Gusts) Int63() int64 {\ns.Of.Wind += 0.01\nreturn 5\n}"
  game: Dice *rand.Rand
  init: g.Dice = rand.New(Gusts{g})
  first: m.$a += g.Wind
  last: g.Score += g.Dice.Intn(4)
library-calls-writer:
  needs: [order]
  decls: "type Meter struct{ Of *Game }\n\nfunc (w Meter) Write(p []byte) (int, error) {\nw.Of.Wind += 0.01\nreturn len(p), nil\n}"
  before: log.SetOutput(Meter{g})
  first: m.$a += g.Wind
  last: log.Print(m.ID)
list-value-replaced:
  needs: [list]
  weight: 6
  last: "if (m.ID+g.Tick)%7 == 0 {\ng.Mobs.Back().Value = g.NewMob()\n}"
list-reordered:
  needs: [list]
  weight: 4
  last: "if (m.ID+g.Tick)%7 == 0 {\ng.Mobs.MoveToFront(g.Mobs.Back())\n}"
iterator-kept:
  needs: [order]
  decls: "func (g *Game) Breaths(yield func(int) bool) {\ng.Wind += 0.01\nyield(1)\n}"
  first: m.$a += g.Wind
  last: "for n := range g.Breaths {\nm.Age += n\n}"
generic-cell:
  needs: [order]
  decls: "type Cell[V any] struct{ Value V }\n\nfunc (c *Cell[V]) Put(v V) { c.Value = v }"
  game: Pressure Cell[float64]
  first: m.$a += g.Pressure.Value
  last: g.Pressure.Put(math.Sin(m.$b))
generic-constraint-call:
  needs: [order]
  decls: "func (r *Rules) Tighten() { r.Drag *= 0.999 }\n\nfunc TightenAny[P interface{ Tighten() }](p P) { p.Tighten() }"
  first: m.$a += g.Rules.Drag
  last: TightenAny(g.Rules)
pairwise:
  needs: [order]
  weight: 3
  after: "for _, p := range $all {\nfor _, q := range $all {\nq.$a += math.Sin(p.$f) / 50\n}\n}"
pass-from-tail:
  needs: [order]
  weight: 3
  decls: "func (g *Game) Shake() {\nfor _, m := range $all {\nm.Vel.X += 0.01\n}\n}"
  last: "if m.ID%5 == 0 {\ng.Shake()\n}"
pass-inside-assignment:
  needs: [pointers]
  weight: 2
  game: Crowd []*Mob
  decls: "func (g *Game) Herd(one *Mob) float64 {\ng.Crowd = []*Mob{one}\nfor _, m := range g.Crowd {\nm.$a += m.$b / 8\n}\nreturn 1\n}"
  body: m.$a += m.$b / 9
  after: "if m := g.Pick(g.Tick); m != nil {\nm.$b += g.Herd(m)\nm = g.Pick(g.Tick + 1)\nm.$b, g.Heat = 2, g.Herd(m)\n}"
pass-during-initialisation:
  needs: [flat]
  decls: |
    var Warmed = func() float64 {
      flock := &Flock{Birds: []*Mob{{$b: 1}}}
      any(flock).(interface{ Glide() }).Glide()
      return flock.Birds[0].$a
    }()

    type Flock struct{ Birds []*Mob }

    func (f *Flock) Glide() {
      for _, m := range f.Birds {
        m.$a += m.$b
      }
    }
  game: Flock Flock
  after: g.Flock.Glide()
  draw: s.Add(Warmed)
passes-in-goroutines:
  decls: |
    type Ant struct{ At, Pace float64 }

    func March(ants []*Ant) {
      for _, a := range ants {
        a.At += a.Pace
      }
    }
  game: Hills [8][]*Ant
  after: |
    March(g.Hills[0])
    var marched sync.WaitGroup
    for i := range g.Hills {
      marched.Add(1)
      go func() {
        defer marched.Done()
        for range 200 {
          g.Hills[i] = append(g.Hills[i], &Ant{Pace: 1})
          March(g.Hills[i])
          g.Hills[i] = g.Hills[i][len(g.Hills[i])/20:]
        }
      }()
    }
    marched.Wait()
  draw: s.Add(g.Hills[3][0].At)
literal-reads-what-a-call-changes:
  needs: [pointers, flat]
  weight: 2
  decls: "func (g *Game) Draft() float64 {\ng.Heat++\nreturn g.Heat\n}"
  init: "g.Mobs = append(g.Mobs, &Mob{$a: g.Heat, $b: g.Heat, Age: int(g.Draft()), Vel: Vec{g.Heat, g.Draft()}, $c: g.Heat})"
capacity-shown:
  needs: [values]
  draw: s.Add(float64(cap(g.Mobs)))
input-names-collide:
  needs: [onepackage]
  weight: 2
  decls: "var tuning = Rules{Drag: 0.2}\n\nvar Lift, lift = 0.1, 0.3\n\nconst drag, wind = 0.7, 0.4"
  body: m.$a += tuning.Drag + g.Rules.Drag*drag + Lift*lift + g.Wind/wind
package-name-shadowed:
  needs: [onepackage, concrete]
  decls: "const slope = 0.25\n\nfunc Slope() float64 { return slope }"
  locals: "const slope = 0.5\nGravity := 0.9"
  head: m.$a += slope*Gravity + Slope()
constant-shadows-constant:
  needs: [concrete]
  locals: "const pace = 3\n{\nconst pace = 2\n_ = pace\n}"
  head: "m.$a += pace / 2\n{\nconst pace = 0.5\nm.$b += pace\n}"
vacated-slot-kept:
  needs: [values, vacates]
  weight: 8
  game: Last *Mob
  before: g.Last = g.Pick(len(g.Mobs) + len(g.Mobs) - 1)
  draw: s.Mob(g.Last)
slot-revived:
  needs: [values, vacates]
  weight: 8
  after: "if n := len(g.Mobs); n < cap(g.Mobs) && g.Mobs[:n+1][n].ID > 0 {\ng.Mobs = g.Mobs[:n+1]\n}"
helper-on-nil:
  weight: 2
  decls: "func (m *Mob) Nudge(really bool) {\nif really {\nm.$a += 1\n}\n}"
  game: Missing *Mob
  body: m.Nudge(true)
  after: g.Missing.Nudge(g.Missing != nil)
method-by-reflection:
  needs: [method]
  after: "if m := g.Pick(1); m != nil {\nreflect.ValueOf(m).MethodByName(\"Update\").Call([]reflect.Value{reflect.ValueOf(g), reflect.ValueOf(0.5)})\n}"
method-by-constraint:
  needs: [method]
  decls: "func Tick[P interface{ Update(*Game, float64) }](p P, g *Game) { p.Update(g, 0.5) }"
  after: "if m := g.Pick(1); m != nil {\nTick(m, g)\n}"
method-only-asserted:
  needs: [method]
  draw: "if _, ok := any(g.Pick(1)).(interface{ Update(*Game, float64) }); ok {\ns.Add(1)\n}"
method-given-a-product:
  needs: [method]
  weight: 2
  first: m.$a += dt
  after: "if m := g.Pick(g.Tick); m != nil {\nm.Update(g, g.Wind*g.Rules.Drag)\n}"
product-stored-before-call:
  needs: [method]
  weight: 2
  first: m.$a += m.$b
  after: "if m := g.Pick(g.Tick); m != nil {\nm.$b *= 0.97\nm.Update(g, 0.3)\nm.$c += m.$a\n}"
product-stored-for-next-mob:
  needs: [order]
  last: g.Heat = math.Sin(m.$a) * 0.3
  finish: g.Wind += g.Heat
product-stored-in-game:
  needs: [concrete]
  locals: g.Wind *= 0.97
  head: m.$a += g.Wind
actors-skipped:
  needs: [interfaces]
  weight: 8
  head: "if g.Tick%3 == 0 {\ncontinue\n}"
actors-skipped-by-count:
  needs: [interfaces]
  weight: 8
  locals: turn := 0
  head: "if turn++; turn%3 == 0 {\ncontinue\n}"
actor-skipped-by-identity:
  needs: [interfaces]
  weight: 8
  head: "if Actor(m) == g.Mobs[0] {\ncontinue\n}"
actors-in-group:
  needs: [interfaces]
  weight: 8
  decls: "type Squad struct{ Members []Actor }\n\nfunc (s *Squad) Update(g *Game, dt float64) {\nfor _, a := range s.Members {\na.Update(g, dt/2)\n}\n}"
  init: g.Mobs = append(g.Mobs, &Squad{[]Actor{g.Pick(0), g.NewMob()}})
actor-forwards:
  needs: [interfaces]
  weight: 8
  decls: type Proxy struct{ Actor }
  init: g.Mobs = slices.Insert(g.Mobs, 0, Actor(Proxy{g.Pick(3)}))
pointer-kept-through-interface:
  needs: [identity]
  weight: 3
  decls: "var Watched []*Vec\n\nfunc (v *Vec) Watch() { Watched = append(Watched, v) }\n\nfunc Enrol(w interface{ Watch() }) { w.Watch() }"
  init: Enrol(&g.Pick(1).Pos)
  body: m.Pos.X += m.$a / 8
  draw: s.Add(Watched[0].X)
