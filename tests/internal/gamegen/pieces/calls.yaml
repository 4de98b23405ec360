# How the loop reaches the statements in $step. $skip leaves them early.
inline:
  needs: [concrete, "!interfaces"]
  weight: 6
  gives: [inline]
  call: $step
  skip: continue
method:
  weight: 8
  gives: [method]
  call: m.Update(g, dt)
  skip: return
  decls: &method "// Update moves the mob on by one frame.\nfunc (m *Mob) Update(g *Game, dt float64) {\n$step\n}"
method-under-if:
  needs: [concrete]
  gives: [method]
  call: "if $cond {\nm.Update(g, dt)\n} else {\n$loopassign\n}"
  loopassign: m.$f += $k
  skip: return
  decls: *method
method-twice:
  gives: [method]
  call: "m.Update(g, dt)\nm.Update(g, dt/2)"
  skip: return
  decls: *method
argument-from-element:
  needs: [concrete]
  gives: [method]
  call: m.Update(g, m.$f/64)
  skip: return
  decls: *method
argument-with-effect:
  needs: [order]
  gives: [method]
  call: m.Update(g, g.Rand.Float64())
  skip: return
  decls: *method
argument-from-heat:
  needs: [order]
  gives: [method]
  call: m.Update(g, math.Mod(g.Heat+g.Wind, 1))
  skip: return
  decls: *method
argument-product:
  gives: [method]
  call: m.Update(g, g.Wind*g.Rules.Drag)
  skip: return
  decls: *method
method-value:
  gives: [method]
  call: "update := m.Update\nupdate(g, dt)"
  skip: return
  decls: *method
nested-methods:
  weight: 2
  gives: [method]
  call: m.Update(g, dt)
  skip: return
  decls: |
    func (m *Mob) Update(g *Game, dt float64) {
      $statement
      m.Think(g, dt*2)
      $statement
    }

    func (m *Mob) Think(g *Game, dt float64) {
    $step
    }
function:
  needs: ["!interfaces"]
  call: Advance(dt, m, g)
  skip: return
  decls: "func Advance(dt float64, m *Mob, g *Game) {\n$step\n}"
game-method:
  needs: ["!interfaces"]
  call: g.Advance(m, dt)
  skip: return
  decls: "func (g *Game) Advance(m *Mob, dt float64) {\n$step\n}"
nil-error:
  needs: ["!interfaces"]
  call: "if err := m.Update(g, dt); err != nil {\nreturn\n}"
  skip: return nil
  decls: "func (m *Mob) Update(g *Game, dt float64) error {\n$step\nreturn nil\n}"
real-error:
  needs: ["!interfaces", order]
  call: "if err := m.Update(g, dt); err != nil {\nreturn\n}"
  skip: return errors.New("tired")
  decls: "func (m *Mob) Update(g *Game, dt float64) error {\n$step\nreturn nil\n}"
alive-result:
  needs: ["!interfaces"]
  weight: 2
  call: "if !m.Update(g, dt) {\ng.Score++\n}"
  skip: return false
  decls: "func (m *Mob) Update(g *Game, dt float64) bool {\n$step\nreturn m.Age%2 == 0\n}"
named-result:
  needs: ["!interfaces"]
  call: g.Score += m.Update(g, dt)
  skip: return
  decls: "func (m *Mob) Update(g *Game, dt float64) (points int) {\npoints = m.Age\n$step\npoints++\nreturn\n}"
copy-and-store:
  needs: ["!interfaces"]
  call: "*m = Advanced(*m, g, dt)"
  skip: return old
  decls: "func Advanced(old Mob, g *Game, dt float64) Mob {\nm := &old\n$step\nreturn old\n}"
closure:
  needs: ["!interfaces"]
  call: "func() {\n$step\n}()"
  skip: return
