# The pass. $each is its body. "element" stands for m where the loop has no such variable.
range: {needs: [pointers], weight: 8, gives: [ranges], loop: "for _, m := range g.Mobs {\n$each\n}"}
range-with-index: {needs: [pointers], weight: 4, gives: [index, ranges], loop: "for i, m := range g.Mobs {\n$each\n}"}
range-index: {needs: [pointers], gives: [index], loop: "for i := range g.Mobs {\nm := g.Mobs[i]\n$each\n}"}
range-length: {needs: [pointers], gives: [index], loop: "for i := range len(g.Mobs) {\nm := g.Mobs[i]\n$each\n}"}
count: {needs: [pointers], weight: 2, gives: [index, counts], loop: "for i := 0; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\n$each\n}"}
count-down: {needs: [pointers], weight: 2, gives: [index, counts], loop: "for i := len(g.Mobs) - 1; i >= 0; i-- {\nm := g.Mobs[i]\n$each\n}"}
count-indexed:
  needs: [pointers]
  weight: 2
  gives: [index]
  element: g.Mobs[i]
  loop: "for i := 0; i < len(g.Mobs); i++ {\n$each\n}"
all-but-first: {needs: [pointers], gives: [index], loop: "for i := 1; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\n$each\n}"}
all-but-last: {needs: [pointers], gives: [index], loop: "for i := 0; i < len(g.Mobs)-1; i++ {\nm := g.Mobs[i]\n$each\n}"}
every-other: {needs: [pointers], gives: [index], loop: "for i := 0; i < len(g.Mobs); i += 2 {\nm := g.Mobs[i]\n$each\n}"}
second-half: {needs: [pointers], gives: [index], loop: "for i, m := range g.Mobs[len(g.Mobs)/2:] {\n$each\n}"}
local-copy: {needs: [pointers], loop: "mobs := slices.Clone(g.Mobs)\nfor _, m := range mobs {\n$each\n}"}
substeps: {needs: [pointers], loop: "for range 3 {\nfor _, m := range g.Mobs {\n$each\n}\n}"}
outer-variable:
  needs: [pointers]
  loop: "var m *Mob\nfor _, m = range g.Mobs {\n$each\n}\nif m != nil {\ng.Score += m.ID\n}"
outer-index:
  needs: [pointers]
  gives: [index]
  loop: "var i int\nfor i = 0; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\n$each\n}\ng.Score += i"
iterator: {needs: [pointers], gives: [index], loop: "for i, m := range slices.Backward(g.Mobs) {\n$each\n}"}
call-result:
  needs: [concrete]
  loop: "for _, m := range g.Awake() {\n$each\n}"
  decls: "func (g *Game) Awake() []*Mob {\ng.Score++\nreturn $all\n}"

values-address: {needs: [values], weight: 5, gives: [index], loop: "for i := range g.Mobs {\nm := &g.Mobs[i]\n$each\n}"}
values-count: {needs: [values], weight: 2, gives: [index, counts], loop: "for i := 0; i < len(g.Mobs); i++ {\nm := &g.Mobs[i]\n$each\n}"}
values-down: {needs: [values], gives: [index, counts], loop: "for i := len(g.Mobs) - 1; i >= 0; i-- {\nm := &g.Mobs[i]\n$each\n}"}
values-indexed:
  needs: [values]
  weight: 3
  gives: [index]
  element: g.Mobs[i]
  address: "&"
  loop: "for i := range g.Mobs {\n$each\n}"
values-copy-lost: {needs: [values], element: mob, address: "&", loop: "for _, mob := range g.Mobs {\n$each\n}"}
values-copy-stored: {needs: [values], element: mob, address: "&", loop: "for i, mob := range g.Mobs {\n$each\ng.Mobs[i] = mob\n}"}
value-pool: {needs: [valuepool], weight: 3, gives: [index], loop: "for i := 0; i < g.Count; i++ {\nm := &g.Mobs[i]\n$each\n}"}
value-array: {needs: [valuepool], weight: 3, gives: [index], loop: "for i := range g.Mobs {\nm := &g.Mobs[i]\n$each\n}"}
value-array-copy: {needs: [valuepool], element: mob, address: "&", loop: "for _, mob := range g.Mobs {\n$each\n}"}

pool-window: {needs: [pool], weight: 4, gives: [index], loop: "for i, m := range g.Mobs[:g.Count] {\n$each\n}"}
pool-count: {needs: [pool], weight: 4, gives: [index], loop: "for i := 0; i < g.Count; i++ {\nm := g.Mobs[i]\n$each\n}"}
slots-continue: {needs: [slots], weight: 4, gives: [index], loop: "for i, m := range g.Mobs {\nif m == nil {\ncontinue\n}\n$each\n}"}
slots-if: {needs: [slots], weight: 2, loop: "for _, m := range &g.Mobs {\nif m != nil {\n$each\n}\n}"}
slots-either: {needs: [slots], weight: 2, loop: "for _, m := range g.Mobs[:] {\nif m == nil || m.Hurt {\ncontinue\n}\n$each\n}"}
slots-counted: {needs: [slots], loop: "for _, m := range g.Mobs {\nif m == nil {\ng.Score++\ncontinue\n}\n$each\n}"}
slots-until-gap: {needs: [slots], loop: "for _, m := range g.Mobs[1:] {\nif m == nil {\nbreak\n}\n$each\n}"}

map-values: {needs: [map], weight: 4, loop: "for _, m := range g.Mobs {\n$each\n}"}
map-delete: {needs: [map], weight: 2, loop: "for id, m := range g.Mobs {\n$each\nif m.Dead {\ndelete(g.Mobs, id)\n}\n}"}
map-delete-first: {needs: [map], loop: "for id, m := range g.Mobs {\nif m.Hurt {\ndelete(g.Mobs, id)\n}\n$each\n}"}
map-lookup: {needs: [map], element: "g.Mobs[id]", loop: "for id := range g.Mobs {\n$each\n}"}
set-keys: {needs: [set], weight: 4, loop: "for m := range g.Mobs {\n$each\n}"}
set-pairs: {needs: [set], weight: 2, loop: "for m, born := range g.Mobs {\n$each\ng.Score += born\n}"}

list: {needs: [list], weight: 4, loop: "for e := g.Mobs.Front(); e != nil; e = e.Next() {\nm := e.Value.(*Mob)\n$each\n}"}
list-backward: {needs: [list], loop: "for e := g.Mobs.Back(); e != nil; e = e.Prev() {\nm := e.Value.(*Mob)\n$each\n}"}
list-remove-ends-loop:
  needs: [list]
  weight: 2
  loop: "for e := g.Mobs.Front(); e != nil; e = e.Next() {\nm := e.Value.(*Mob)\n$each\nif m.Gone(g.Tick + 1) {\ng.Mobs.Remove(e)\n}\n}"
list-remove-safely:
  needs: [list]
  weight: 2
  loop: "var next *list.Element\nfor e := g.Mobs.Front(); e != nil; e = next {\nnext = e.Next()\nm := e.Value.(*Mob)\n$each\nif m.Gone(g.Tick + 1) {\ng.Mobs.Remove(e)\n}\n}"

interfaces: {needs: [interfaces], weight: 4, loop: "for _, m := range g.Mobs {\n$each\n}"}
interfaces-count: {needs: [interfaces], gives: [index], element: "g.Mobs[i]", loop: "for i := 0; i < len(g.Mobs); i++ {\n$each\n}"}
interfaces-assert: {needs: [interfaces], gives: [concrete], loop: "for _, a := range g.Mobs {\nm, ok := a.(*Mob)\nif !ok {\ncontinue\n}\n$each\n}"}
interfaces-switch:
  needs: [interfaces]
  gives: [concrete]
  loop: "for _, a := range g.Mobs {\nswitch m := a.(type) {\ncase *Mob:\n$each\ndefault:\nm.Update(g, dt)\n}\n}"

nests: {needs: [nests], weight: 4, loop: "for _, nest := range g.Nests {\ndt := dt + nest.Pull\nnest.Pull = dt / 2\nfor _, m := range nest.Mobs {\n$each\n}\n}"}
nests-labelled:
  needs: [nests]
  loop: "nests:\nfor _, nest := range g.Nests {\nfor _, m := range nest.Mobs {\n$each\nif m.Hurt {\ncontinue nests\n}\n}\n}"
tree-children-last:
  needs: [tree]
  weight: 4
  loop: Walk(g, g.Mobs, dt)
  outer: "func Walk(g *Game, mobs []*Mob, dt float64) {\n$locals\nfor _, m := range mobs {\n$each\nWalk(g, m.Kids, dt)\n}\n$finish\n}"
tree-children-first:
  needs: [tree]
  weight: 2
  loop: Walk(g, g.Mobs, dt)
  outer: "func Walk(g *Game, mobs []*Mob, dt float64) {\n$locals\nfor _, m := range mobs {\nWalk(g, m.Kids, m.$f/50)\n$each\n}\n$finish\n}"

# Loops that also maintain their container.
compact-by-index:
  needs: [pointers]
  weight: 2
  loop: "n := 0\nfor _, m := range g.Mobs {\n$each\nif !m.Gone(g.Tick + 2) {\ng.Mobs[n] = m\nn++\n}\n}\ng.Mobs = g.Mobs[:n]"
refill-from-old:
  needs: [pointers]
  weight: 2
  loop: "old := g.Mobs\ng.Mobs = g.Mobs[:0]\nfor _, m := range old {\n$each\ng.Mobs = append(g.Mobs, m)\n}"
remove-then-step:
  needs: [pointers]
  weight: 2
  loop: "for i := len(g.Mobs) - 1; i >= 0; i-- {\nm := g.Mobs[i]\nif m.Gone(g.Tick + 2) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\ncontinue\n}\n$each\n}"
step-then-swap-remove:
  needs: [pointers]
  weight: 2
  loop: "for i := len(g.Mobs) - 1; i >= 0; i-- {\nm := g.Mobs[i]\n$each\nif m.Gone(g.Tick + 2) {\ng.Mobs[i] = g.Mobs[len(g.Mobs)-1]\ng.Mobs = g.Mobs[:len(g.Mobs)-1]\n}\n}"
step-back:
  needs: [pointers]
  loop: "for i := 0; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\n$each\nif m.Gone(g.Tick + 2) {\ng.Mobs = slices.Delete(g.Mobs, i, i+1)\ni--\n}\n}"
generic-loop:
  needs: [pointers]
  loop: "Visit(g.Mobs, func(m *Mob) {\nfor range 1 {\n$each\n}\n})"
  decls: "func Visit[V any](all []V, do func(V)) {\nfor _, v := range all {\ndo(v)\n}\n}"
values-step-back:
  gives: [vacates]
  needs: [values]
  weight: 2
  loop: "for i := 0; i < len(g.Mobs); i++ {\nm := &g.Mobs[i]\n$each\nif m.Gone(g.Tick + 2) {\ng.Mobs[i] = g.Mobs[len(g.Mobs)-1]\ng.Mobs = g.Mobs[:len(g.Mobs)-1]\ni--\n}\n}"
values-remove-then-step:
  needs: [values]
  weight: 2
  loop: "for i := len(g.Mobs) - 1; i >= 0; i-- {\nm := &g.Mobs[i]\nif m.Gone(g.Tick + 2) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\ncontinue\n}\n$each\n}"
values-filter-copies:
  gives: [vacates]
  needs: [values]
  weight: 2
  element: mob
  address: "&"
  loop: "alive := g.Mobs[:0]\nfor _, mob := range g.Mobs {\n$each\nif !mob.Gone(g.Tick + 2) {\nalive = append(alive, mob)\n}\n}\ng.Mobs = alive"
values-copy-out-and-back:
  needs: [values]
  weight: 2
  element: mob
  address: "&"
  loop: "for i := range g.Mobs {\nmob := g.Mobs[i]\n$each\ng.Mobs[i] = mob\n}"
step-back-with-index:
  needs: [pointers]
  weight: 2
  gives: [index]
  loop: "for i := 0; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\n$each\ng.Score += i\nif m.Gone(g.Tick + 2) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\ni--\n}\n}"
remove-and-step-back-first:
  needs: [pointers]
  weight: 2
  loop: "for i := 0; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\nif m.Gone(g.Tick + 2) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\ni--\ncontinue\n}\n$each\n}"
swap-and-step-back:
  needs: [pointers]
  weight: 2
  loop: "for i := 0; i < len(g.Mobs); i++ {\nm := g.Mobs[i]\n$each\nif m.Gone(g.Tick + 2) {\ng.Score = g.Score*3%1000 + m.ID\ng.Mobs[i] = g.Mobs[len(g.Mobs)-1]\ng.Mobs = g.Mobs[:len(g.Mobs)-1]\ni--\n}\n}"
in-iterator:
  needs: [pointers]
  loop: "for id := range Turns(g, dt) {\nif m := g.Pick(id); m != nil {\nm.$f += 0.5\n}\n}"
  outer: "func Turns(g *Game, dt float64) func(func(int) bool) {\nreturn func(yield func(int) bool) {\n$locals\nfor _, m := range g.Mobs {\n$each\nyield(g.Tick)\n}\n$finish\n}\n}"
