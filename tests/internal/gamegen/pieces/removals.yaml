# How the dead leave a slice.
none: {}
filter-in-place:
  needs: [slice]
  weight: 3
  remove: "left := g.Mobs[:0]\nfor _, m := range g.Mobs {\nif !m.Gone(g.Tick) {\nleft = append(left, m)\n}\n}\ng.Mobs = left"
filter-to-new:
  needs: [slice]
  remove: "left := g.Mobs[:0:0]\nfor _, m := range g.Mobs {\nif !m.Gone(g.Tick) {\nleft = append(left, m)\n}\n}\ng.Mobs = left"
swap-remove:
  needs: [slice]
  weight: 2
  remove: "for i := 0; i < len(g.Mobs); i++ {\nif g.Mobs[i].Gone(g.Tick) {\ng.Mobs[i] = g.Mobs[len(g.Mobs)-1]\ng.Mobs = g.Mobs[:len(g.Mobs)-1]\n}\n}"
splice-backward:
  needs: [slice]
  remove: "for i := len(g.Mobs) - 1; i >= 0; i-- {\nif g.Mobs[i].Gone(g.Tick) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\n}\n}"
splice-in-range:
  needs: [slice]
  remove: "for i, m := range g.Mobs {\nif m.Gone(g.Tick) && i < len(g.Mobs) {\ng.Mobs = append(g.Mobs[:i], g.Mobs[i+1:]...)\n}\n}"
oldest-first:
  needs: [slice]
  remove: "if len(g.Mobs) > 12 {\ng.Mobs = g.Mobs[$n:]\n}"
delete-func:
  needs: [pointers]
  remove: g.Mobs = slices.DeleteFunc(g.Mobs, func(m *Mob) bool { return m.Gone(g.Tick) })
replace-in-place:
  needs: [pointers]
  remove: "for i, m := range g.Mobs {\nif m.Gone(g.Tick) {\ng.Mobs[i] = g.NewMob()\n}\n}"
clear:
  needs: [slice]
  remove: "if g.Tick%19 == 0 {\ng.Mobs = nil\n}"
