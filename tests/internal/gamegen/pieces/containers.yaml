# Where the mobs are kept. "order": a loop visits them in a fixed order. "concrete": it sees a *Mob.
# "direct": direct-pick and direct-visit reach the mobs without a second slice of them.
pointers:
  weight: 12
  gives: [pointers, slice, identity, order, concrete, direct]
  direct-pick: "if len(g.Mobs) == 0 {\nreturn nil\n}\nreturn g.Mobs[n%len(g.Mobs)]"
  direct-visit: "for _, m := range g.Mobs {"
  game: Mobs []*Mob
  add: g.Mobs = append(g.Mobs, m)
  all: g.Mobs
named-slice:
  gives: [pointers, slice, identity, order, concrete]
  decls: type Mobs []*Mob
  game: Mobs Mobs
  add: g.Mobs = append(Mobs{m}, g.Mobs...)
  all: g.Mobs
values:
  weight: 4
  gives: [values, slice, order, concrete, direct]
  direct-pick: "if len(g.Mobs) == 0 {\nreturn nil\n}\nreturn &g.Mobs[n%len(g.Mobs)]"
  direct-visit: "for i := range g.Mobs {\nm := &g.Mobs[i]"
  game: Mobs []Mob
  add: g.Mobs = append(g.Mobs, *m)
  all: g.All()
  decls: |
    func (g *Game) All() (all []*Mob) {
      for i := range g.Mobs {
        all = append(all, &g.Mobs[i])
      }
      return all
    }
value-pool:
  gives: [valuepool, order, concrete, direct]
  direct-pick: "if g.Count == 0 {\nreturn nil\n}\nreturn &g.Mobs[n%g.Count]"
  direct-visit: "for i := range g.Count {\nm := &g.Mobs[i]"
  game: "Mobs [24]Mob\nCount int"
  add: "if g.Count < len(g.Mobs) {\ng.Mobs[g.Count] = *m\ng.Count++\n}"
  all: g.All()
  remove: &pool |
    for i := 0; i < g.Count; i++ {
      if g.Mobs[i].Gone(g.Tick) {
        g.Count--
        g.Mobs[i], g.Mobs[g.Count] = g.Mobs[g.Count], g.Mobs[i]
      }
    }
  decls: |
    func (g *Game) All() (all []*Mob) {
      for i := range g.Count {
        all = append(all, &g.Mobs[i])
      }
      return all
    }
pointer-pool:
  weight: 2
  gives: [pool, identity, order, concrete]
  game: "Mobs []*Mob\nCount int"
  add: |
    if g.Count == len(g.Mobs) {
      g.Mobs = append(g.Mobs, m)
    }
    g.Mobs[g.Count].Age, g.Mobs[g.Count].Dead = 0, false
    g.Count++
  all: g.Mobs[:g.Count]
  remove: *pool
slots:
  weight: 2
  gives: [slots, identity, order, concrete]
  game: Mobs [20]*Mob
  add: g.Mobs[g.Born*7%len(g.Mobs)] = m
  all: g.All()
  remove: "for i, m := range g.Mobs {\nif m != nil && m.Gone(g.Tick) {\ng.Mobs[i] = nil\n}\n}"
  decls: |
    func (g *Game) All() (all []*Mob) {
      for _, m := range g.Mobs {
        if m != nil {
          all = append(all, m)
        }
      }
      return all
    }
map:
  weight: 2
  gives: [map, identity, concrete]
  game: Mobs map[int]*Mob
  make: g.Mobs = map[int]*Mob{}
  add: g.Mobs[g.Born%17] = m
  all: g.All()
  remove: "for id, m := range g.Mobs {\nif m.Gone(g.Tick) {\ndelete(g.Mobs, id)\n}\n}"
  decls: |
    func (g *Game) All() (all []*Mob) {
      for _, id := range slices.Sorted(maps.Keys(g.Mobs)) {
        all = append(all, g.Mobs[id])
      }
      return all
    }
set:
  gives: [set, identity, concrete]
  game: Mobs map[*Mob]int
  make: g.Mobs = map[*Mob]int{}
  add: g.Mobs[m] = g.Born
  all: g.All()
  remove: "for m := range g.Mobs {\nif m.Gone(g.Tick) {\ndelete(g.Mobs, m)\n}\n}"
  decls: |
    func (g *Game) All() (all []*Mob) {
      for m := range g.Mobs {
        all = append(all, m)
      }
      sort.Slice(all, func(i, j int) bool { return g.Mobs[all[i]] < g.Mobs[all[j]] })
      return all
    }
list:
  weight: 2
  gives: [list, identity, order, concrete, direct]
  direct-pick: "at := 0\nfor e := g.Mobs.Front(); e != nil; e = e.Next() {\nif at == n%g.Mobs.Len() {\nreturn e.Value.(*Mob)\n}\nat++\n}\nreturn nil"
  direct-visit: "for e := g.Mobs.Front(); e != nil; e = e.Next() {\nm := e.Value.(*Mob)"
  game: Mobs *list.List
  make: g.Mobs = list.New()
  add: g.Mobs.PushBack(m)
  all: g.All()
  remove: |
    for e := g.Mobs.Front(); e != nil; {
      next := e.Next()
      if e.Value.(*Mob).Gone(g.Tick) {
        g.Mobs.Remove(e)
      }
      e = next
    }
  decls: |
    func (g *Game) All() (all []*Mob) {
      for e := g.Mobs.Front(); e != nil; e = e.Next() {
        all = append(all, e.Value.(*Mob))
      }
      return all
    }
interfaces:
  weight: 4
  gives: [interfaces, identity, order]
  game: Mobs []Actor
  add: |
    g.Mobs = append(g.Mobs, m)
    if g.Born%3 == 0 {
      g.Mobs = append(g.Mobs, &Rock{Spin: float64(g.Born)})
    }
  all: g.All()
  remove: |
    g.Mobs = slices.DeleteFunc(g.Mobs, func(a Actor) bool {
      m, ok := a.(*Mob)
      return ok && m.Gone(g.Tick)
    })
  draw: "for _, a := range g.Mobs {\nif r, ok := a.(*Rock); ok {\ns.Add(r.Spin)\n}\n}"
  decls: |
    type Actor interface{ Update(g *Game, dt float64) }

    type Rock struct{ Spin float64 }

    func (r *Rock) Update(g *Game, dt float64) {
      r.Spin += dt * g.Wind
      $rock
    }

    func (g *Game) All() (all []*Mob) {
      for _, a := range g.Mobs {
        if m, ok := a.(*Mob); ok {
          all = append(all, m)
        }
      }
      return all
    }
nests:
  weight: 2
  gives: [nests, identity, order, concrete]
  game: Nests []*Nest
  add: |
    if g.Born%4 == 1 {
      g.Nests = append(g.Nests, &Nest{Pull: float64(g.Born) / 8})
    }
    nest := g.Nests[g.Born%len(g.Nests)]
    nest.Mobs = append(nest.Mobs, m)
  all: g.All()
  remove: |
    for i, nest := range g.Nests {
      if last := len(nest.Mobs) - 1; last >= 0 && nest.Mobs[last].Gone(g.Tick) {
        next := g.Nests[(i+1)%len(g.Nests)]
        moved := nest.Mobs[last]
        nest.Mobs = nest.Mobs[:last]
        next.Mobs = append(next.Mobs, moved)
      }
    }
    if g.Tick%17 == 0 && len(g.Nests) > 1 {
      g.Nests = g.Nests[1:]
    }
  decls: |
    type Nest struct {
      Mobs []*Mob
      Pull float64
    }

    func (g *Game) All() (all []*Mob) {
      for _, nest := range g.Nests {
        all = append(all, nest.Mobs...)
      }
      return all
    }
tree:
  weight: 2
  gives: [tree, identity, order, concrete]
  mob: Kids []*Mob
  game: Mobs []*Mob
  add: |
    if parent := g.Pick(g.Born * 5); parent != nil && g.Born%3 != 0 {
      parent.Kids = append(parent.Kids, m)
    } else {
      g.Mobs = append(g.Mobs, m)
    }
  all: Flatten(g.Mobs)
  remove: "if m := g.Pick(g.Tick); g.Tick%5 == 0 && len(m.Kids) > 0 {\nm.Kids = m.Kids[1:]\n}"
  decls: |
    func Flatten(mobs []*Mob) (all []*Mob) {
      for _, m := range mobs {
        all = append(append(all, m), Flatten(m.Kids)...)
      }
      return all
    }
