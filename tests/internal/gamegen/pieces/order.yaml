# Twists: effects whose order shows.
rand:
  needs: [order]
  weight: 4
  body: "if $cond {\nm.$a = g.Rand.Float64() * 10\n}"
rand-twice:
  needs: [order]
  weight: 2
  first: m.$a += g.Rand.Float64()
  last: m.$b -= g.Rand.Float64()
rand-guard:
  needs: [order]
  body: "if g.Rand.Intn(4) == 0 {\n$skip\n}"
own-generator:
  needs: [order]
  decls: "var Seed uint32 = 7\n\nfunc Roll() float64 {\nSeed = Seed*1664525 + 1013904223\nreturn float64(Seed>>20) / 4096\n}"
  first: m.$a += Roll()
  last: m.$b += Roll()
print:
  needs: [order]
  weight: 2
  body: "if m.ID%4 == 0 {\nfmt.Println(\"at\", m.ID, m.$a)\n}"
print-twice:
  needs: [order]
  first: fmt.Print("<", m.ID)
  last: fmt.Println(">")
score:
  weight: 3
  body: "if $cond {\ng.Score++\n}"
heat-sum:
  needs: [order]
  weight: 3
  body: g.Heat += m.$a / 3
heat-sum-twice:
  needs: [order]
  first: g.Heat += m.$a / 3
  last: g.Heat += m.$b / 7
wind-written:
  needs: [order]
  weight: 2
  body: g.Wind = math.Sin(m.$a)
rules-written:
  needs: [order]
  body: "rules := g.Rules\nrules.Drag = 0.5 + math.Sin(m.$a)/4"
  last: m.$b *= g.Rules.Drag
rules-replaced:
  needs: [order]
  body: "g.Rules = &Rules{Drag: math.Cos(m.$a)}"
  first: m.$b += g.Rules.Drag
rules-assigned-whole:
  needs: [order]
  last: "*g.Rules = Rules{Drag: math.Cos(m.$a)}"
  first: m.$b += g.Rules.Drag
wind-by-pointer:
  needs: [order]
  game: Dial *float64
  make: g.Dial = &g.Wind
  last: "*g.Dial += 0.01"
  first: m.$a += g.Wind
global-written:
  needs: [order]
  decls: var Tide = 0.5
  last: Tide = math.Cos(m.$a)
  first: m.$b += Tide
table-written:
  needs: [order]
  game: Table []float64
  make: g.Table = make([]float64, 4)
  first: m.$a += g.Table[m.ID%4]
  last: copy(g.Table, []float64{math.Sin(m.$b), 1})
table-sorted:
  needs: [order]
  game: Ranks []float64
  make: g.Ranks = []float64{3, 1, 2}
  before: g.Ranks[0] = float64(g.Tick % 7)
  first: m.$a += g.Ranks[0]
  last: sort.Float64s(g.Ranks)
map-written:
  needs: [order]
  game: Scent map[int]float64
  make: g.Scent = map[int]float64{}
  before: g.Scent[g.Tick%3] = 1
  first: m.$a += g.Scent[m.ID%3] + float64(len(g.Scent))
  last: delete(g.Scent, m.ID%5)
buffer-written:
  needs: [order]
  game: Log strings.Builder
  first: m.$a += float64(g.Log.Len() % 5)
  last: g.Log.WriteByte('.')
channel:
  needs: [order]
  game: Queue chan float64
  make: g.Queue = make(chan float64, 2)
  first: "select {\ncase v := <-g.Queue:\nm.$a += math.Sin(v)\ndefault:\n}"
  last: "select {\ncase g.Queue <- m.$b:\ndefault:\n}"
hook:
  needs: [order]
  game: Hook func(*Mob)
  init: "g.Hook = func(m *Mob) { g.Wind = math.Sin(m.$a) }"
  body: g.Hook(m)
  first: m.$b += g.Wind
listener:
  needs: [order]
  decls: "type Listener interface{ Hear(float64) }\n\nfunc (r *Rules) Hear(v float64) { r.Drag = math.Cos(v) }"
  game: Ear Listener
  init: g.Ear = g.Rules
  last: g.Ear.Hear(m.$a)
  first: m.$b += g.Rules.Drag
stringer:
  needs: [order]
  decls: "type Gauge struct{ Of *Game }\n\nfunc (c Gauge) String() string {\nc.Of.Wind += 0.01\nreturn \"\"\n}"
  last: "fmt.Print(Gauge{g})"
  first: m.$a += g.Wind
getter-with-effect:
  needs: [order]
  decls: "func (g *Game) Ticket() float64 {\ng.Score++\nreturn float64(g.Score % 5)\n}"
  body: m.$a += g.Ticket()
getter-reads-mobs:
  needs: [order]
  decls: "func (g *Game) Centre() (sum float64) {\nfor _, m := range $all {\nsum += math.Sin(m.$a)\n}\nreturn sum\n}"
  body: "m.$b += g.Centre()\nm.$a += 0.2"
neighbours-read:
  needs: [order]
  weight: 3
  body: "for _, other := range $all {\nif other != m {\nm.$a += math.Sin(other.$f) / 50\n}\n}"
neighbours-written:
  needs: [order]
  weight: 2
  body: "for _, other := range $all {\nif other.ID == m.ID+1 {\nother.$a += 0.5\n}\n}"
neighbour-killed:
  needs: [order]
  first: "if m.Dead {\n$skip\n}"
  last: "if other := g.Pick(m.ID + 2); other != nil && m.Age%7 == 3 {\nother.Dead = true\n}"
previous-by-index:
  needs: [index, slice]
  weight: 2
  tail: "if i > 0 && i <= len(g.Mobs) {\nm.$a += math.Sin(g.Mobs[i-1].$f)\n}"
next-by-index:
  needs: [index, slice]
  weight: 2
  head: "if i+1 < len(g.Mobs) {\ng.Mobs[i+1].$a += math.Sin(m.$f)\n}"
index-used:
  needs: [index, concrete]
  weight: 2
  head: m.$a += float64(i) / 8
previous-in-local:
  needs: [order, concrete]
  locals: var previous *Mob
  head: "if previous != nil {\nm.$a += math.Sin(previous.$f)\n}\nprevious = m"
carried-local:
  needs: [order, concrete]
  locals: carry := 0.5
  head: m.$a += carry
  tail: carry = math.Sin(m.$b)
best-in-local:
  needs: [order, concrete]
  locals: best := 0.0
  tail: best = max(best, math.Sin(m.$a))
  finish: g.Heat += best
local-by-closure:
  needs: [order, concrete]
  locals: "push := 0.1\nharder := func() { push += 0.1 }"
  head: m.$a += push
  tail: harder()
time-step-written:
  needs: [order]
  tail: dt *= 0.99
parameter-written:
  needs: ["!inline", order]
  body: dt *= 0.5
  last: m.$a += dt
break:
  needs: [order, concrete]
  weight: 2
  tail: "if m.ID%7 == g.Tick%9 {\nbreak\n}"
return:
  needs: [order, concrete]
  head: "if m.ID%7 == g.Tick%9 {\nreturn\n}"
continue-first:
  needs: [concrete]
  weight: 3
  head: "if $cond {\ncontinue\n}"
continue-after-effect:
  needs: [concrete]
  weight: 2
  head: "if m.Hurt {\ng.Score++\nm.Hurt = false\ncontinue\n}"
guard-changed-by-step:
  weight: 2
  first: "if m.Hurt {\nm.Hurt = false\n$skip\n}\nm.Hurt = m.Age%2 == 0\nm.Age++"
  last: g.Score += 3
deferred:
  needs: [order]
  body: "defer func() { m.$a = m.$a/2 + 1 }()"
goto:
  needs: ["!inline"]
  body: "if m.Hurt {\ngoto landed\n}\nm.$a += 1\nlanded:\nm.$b += 0.5"
spawn-in-pass:
  needs: [order]
  weight: 3
  body: "if m.Age%8 == 3 && m.ID%3 == 0 {\ng.Spawn()\n}"
spawn-first:
  needs: [order, concrete]
  head: "if (m.ID+g.Tick)%11 == 0 {\ng.Spawn()\n}"
spawn-last:
  needs: [order, concrete]
  weight: 2
  tail: "if (m.ID+g.Tick)%11 == 0 {\ng.Spawn()\n}"
spawn-and-count:
  needs: [slice]
  first: m.$a += float64(len(g.Mobs)) / 9
  last: "if (m.ID+g.Tick)%11 == 0 {\ng.Spawn()\n}"
splice-in-pass:
  needs: [index, slice, ranges]
  weight: 6
  tail: "if m.Gone(g.Tick+3) && i < len(g.Mobs) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\n}"
splice-while-counting:
  needs: [counts]
  weight: 6
  tail: "if m.Gone(g.Tick+3) && i < len(g.Mobs) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\n}"
swap-remove-while-counting:
  needs: [counts]
  weight: 6
  tail: "if m.Gone(g.Tick+5) && i < len(g.Mobs) {\ng.Mobs[i] = g.Mobs[len(g.Mobs)-1]\ng.Mobs = g.Mobs[:len(g.Mobs)-1]\n}"
filter-in-pass:
  needs: [pointers, ranges]
  weight: 6
  locals: left := g.Mobs[:0]
  tail: "if !m.Gone(g.Tick + 7) {\nleft = append(left, m)\n}"
  finish: g.Mobs = left
filter-and-spawn-in-pass:
  needs: [pointers, ranges]
  weight: 2
  locals: next := g.Mobs[:0]
  tail: "next = append(next, m)\nif (m.ID+g.Tick)%13 == 0 && g.Born < 99 {\nnext = append(next, g.NewMob())\n}"
  finish: g.Mobs = next
replace-next:
  needs: [index, pointers]
  weight: 2
  tail: "if i+1 < len(g.Mobs) && (m.ID+g.Tick)%9 == 0 {\ng.Mobs[i+1] = g.NewMob()\n}"
replace-own:
  needs: [index, pointers]
  weight: 2
  tail: "if i < len(g.Mobs) && (m.ID+g.Tick)%9 == 0 {\ng.Mobs[i] = g.NewMob()\n}"
reverse-in-pass:
  needs: [slice]
  last: "if (m.ID+g.Tick)%19 == 0 {\nslices.Reverse(g.Mobs)\n}"
sorted-between:
  needs: [slice]
  weight: 2
  after: "sort.SliceStable(g.Mobs, func(i, j int) bool { return g.Mobs[i].$a < g.Mobs[j].$a })"
new-game:
  weight: 2
  after: "if g.Tick == 25 {\n*g = *New()\ng.Tick = 26\n}"
rock-writes-wind:
  needs: [interfaces]
  weight: 8
  rock: g.Wind = math.Sin(r.Spin)
  body: m.$a += g.Wind
rock-reads-mobs:
  needs: [interfaces]
  weight: 8
  rock: "if m := g.Pick(2); m != nil {\nr.Spin += math.Sin(m.$a)\n}"
  body: m.$a += 0.5
rock-rolls:
  needs: [interfaces]
  weight: 8
  rock: r.Spin += g.Rand.Float64()
wrapper-promotes:
  needs: [interfaces]
  weight: 8
  decls: type Elite struct{ *Mob }
  init: g.Mobs = append(g.Mobs, Elite{g.Pick(1)}, &Elite{g.Pick(2)})
wrapper-overrides:
  needs: [interfaces]
  weight: 8
  decls: "type Giant struct {\nMob\nSize float64\n}\n\nfunc (b *Giant) Update(g *Game, dt float64) {\nb.Size += b.$a / 9\nb.Mob.Update(g, dt*2)\n}"
  game: Giant *Giant
  init: "g.Giant = &Giant{Mob: *g.NewMob()}\ng.Mobs = append(g.Mobs, g.Giant, &g.Giant.Mob)"
  draw: s.Add(g.Giant.Size)
function-actor:
  needs: [interfaces]
  weight: 8
  decls: "type Script func(g *Game)\n\nfunc (s Script) Update(g *Game, _ float64) { s(g) }"
  init: "g.Mobs = slices.Insert(g.Mobs, 3, Actor(Script(func(g *Game) { g.Wind += 0.3 })))"
  body: m.$a += g.Wind
exits:
  needs: [order]
  weight: 2
  body: "$assign\nif $cond {\n$plainknot\ng.Heat += m.$a / 8\n$assign\n$skip\n}\n$assign\nif $cond {\ng.Score += m.Age\n$assign\n$skip\n}\n$plainknot\n$assign"
