# Twists: the struct is copied, compared, zero-made or reflected on.
clone:
  needs: [pointers, "!bodypointer"]
  weight: 2
  after: "if m := g.Pick(g.Tick); m != nil && g.Tick%6 == 0 {\ntwin := *m\ntwin.$a++\ng.Mobs = append(g.Mobs, &twin)\n}"
snapshot:
  game: Saved Mob
  init: g.Saved = *g.Pick(0)
  before: "if m := g.Pick(2); m != nil && g.Tick%5 == 0 {\ng.Saved = *m\n}"
  draw: s.Mob(&g.Saved)
reset-whole:
  needs: ["!tree"]
  after: "if m := g.Pick(g.Tick); m != nil && g.Tick%4 == 0 {\n*m = *g.NewMob()\n}"
reset-in-pass:
  needs: [flat, "!tree"]
  body: "if m.Age > 9 {\n*m = Mob{ID: m.ID, $a: 2}\n}"
swap-whole:
  needs: ["!tree"]
  after: "if p, q := g.Pick(1), g.Pick(g.Tick); p != nil {\n*p, *q = *q, *p\n}"
value-receiver:
  decls: "func (m Mob) Ahead() float64 {\nm.$a += m.$b\nreturn m.$a\n}"
  show: s.Add(m.Ahead())
value-receiver-in-pass:
  decls: "func (m Mob) Guess() float64 {\nm.$a *= 2\nreturn m.$a / 7\n}"
  body: m.$b += m.Guess()
value-method-bound:
  decls: "func (m Mob) Height() float64 { return m.$a }"
  game: Height func() float64
  init: g.Height = g.Pick(0).Height
  draw: s.Add(g.Height())
copy-before-step:
  first: was := *m
  last: m.$a += (m.$b - was.$b) / 2
copy-into-interface:
  game: Boxed any
  init: g.Boxed = *g.Pick(0)
  draw: s.Add(g.Boxed.(Mob).$a)
copy-by-generic:
  decls: "func Twin[T any](p *T) *T {\nc := *p\nreturn &c\n}"
  game: Twin *Mob
  init: g.Twin = Twin(g.Pick(0))
  draw: s.Mob(g.Twin)
copy-by-channel:
  game: Mail chan Mob
  make: g.Mail = make(chan Mob, 1)
  before: "if m := g.Pick(0); m != nil {\ng.Mail <- *m\n}"
  draw: "if len(g.Mail) > 0 {\nsent := <-g.Mail\ns.Mob(&sent)\n}"
zero-by-generic:
  needs: [pointers, flat]
  decls: "func Blank[T any]() *T { return new(T) }"
  init: g.Mobs = append(g.Mobs, Blank[Mob]())
zero-in-slab:
  needs: [pointers, flat]
  init: "slab := make([]Mob, 3)\nfor i := range slab {\ng.Mobs = append(g.Mobs, &slab[i])\n}"
zero-in-field:
  needs: [pointers, flat]
  game: Hero Mob
  init: g.Mobs = append(g.Mobs, &g.Hero)
  body: m.$a += g.Hero.$f/8 + 1
zero-global:
  needs: [flat]
  decls: var Nobody Mob
  after: Nobody.$a++
  draw: s.Mob(&Nobody)
embedded-in-boss:
  needs: [pointers]
  weight: 2
  decls: "type Boss struct {\nMob\nRage float64\n}"
  game: Boss *Boss
  init: "g.Boss = &Boss{Mob: *g.NewMob()}\ng.Mobs = append(g.Mobs, &g.Boss.Mob)"
  after: g.Boss.$a += g.Boss.Rage + 1
pointer-embedded-in-rider:
  needs: [identity]
  decls: "type Mount struct{ $a float64 }\n\ntype Saddle struct{ Mount }\n\ntype Rider struct {\n*Mob\nSaddle\n}"
  game: Rider Rider
  init: "g.Rider = Rider{Mob: g.Pick(0)}"
  after: g.Rider.Age++
defined-type:
  decls: type Ghost Mob
  after: "if m := g.Pick(3); m != nil {\nghost := Ghost(*m)\nghost.$a += 4\ng.Heat += ghost.$a\n}"
alias-type:
  needs: [pointers, flat]
  decls: type Creep = Mob
  init: "g.Mobs = append(g.Mobs, &Creep{ID: 900, $a: 3})"
printed:
  needs: [flat, "!tree"]
  alone: true
  draw: "if m := g.Pick(1); m != nil {\nfmt.Printf(\"%+v\\n\", m)\n}"
printed-in-slice:
  needs: [values, flat]
  alone: true
  draw: fmt.Println(g.Mobs)
json:
  needs: [flat]
  alone: true
  draw: "text, _ := json.Marshal($all)\nfmt.Println(string(text))"
json-made:
  needs: [pointers, flat]
  alone: true
  init: "var loaded []*Mob\n_ = json.Unmarshal([]byte(`[{\"ID\":70,\"Age\":2},{}]`), &loaded)\ng.Mobs = append(g.Mobs, loaded...)"
compared:
  needs: [flat, "!tree"]
  alone: true
  game: Last Mob
  after: "if m := g.Pick(0); m != nil {\nif *m == g.Last {\ng.Score++\n}\ng.Last = *m\nif *m == g.Last {\ng.Score += 2\n}\n}"
deep-equal:
  needs: [flat, pointers]
  alone: true
  init: g.Mobs = append(g.Mobs, &Mob{}, &Mob{})
  draw: fmt.Println(reflect.DeepEqual(g.Pick(9), g.Pick(10)))
sized:
  draw: fmt.Println(unsafe.Sizeof(Mob{}))
counted-by-reflection:
  draw: fmt.Println(reflect.TypeFor[Mob]().NumField())
