# Twists: a pointer field that looks as if each mob had its own object, and a library that holds on to memory.
owned-but-watched:
  <<: &owned
    needs: [order, "!valuepool"]
    weight: 2
    alone: true
    mob: Aim *Vec
    spawn: "m.Aim = &Vec{X: 1}"
    first: "if m.Aim != nil {\nm.Aim.X += 0.5\nm.$x += m.Aim.X / 8\n}"
    show: "if m.Aim != nil {\ns.Add(m.Aim.X)\n}"
  game: Camera *Vec
  init: g.Camera = g.Pick(3).Aim
  last: g.Heat += g.Camera.X
owned-but-kept-by-constructor:
  <<: *owned
  game: Camera *Vec
  decls: "func (g *Game) NewAim() *Vec {\nv := &Vec{}\ng.Camera = v\nreturn v\n}"
  spawn: m.Aim = g.NewAim()
  last: m.$y += g.Camera.X / 8
owned-by-neighbour-through-parameter:
  <<: *owned
  decls: "func Tug(other *Mob) {\nif other != nil && other.Aim != nil {\nother.Aim.X /= 2\n}\n}"
  last: Tug(g.Pick(4))
owned-by-neighbour-through-method:
  <<: *owned
  decls: "func (m *Mob) Aiming() float64 {\nif m == nil || m.Aim == nil {\nreturn 0\n}\nreturn m.Aim.X\n}"
  last: m.$y += g.Pick(4).Aiming() / 8
owned-but-stored-twice-by-goto:
  <<: *owned
  init: "aim, k := &Vec{}, 0\nagain:\ng.Pick(k).Aim = aim\nif k++; k < 5 {\ngoto again\n}"
  last: "if m.Aim != nil {\ng.Heat += m.Aim.X\n}"
owned-but-set-by-range:
  <<: *owned
  init: "aims := []*Vec{{}}\nfor k := range 5 {\nfor _, g.Pick(k).Aim = range aims {\n}\n}"
  last: &sum "if m.Aim != nil {\ng.Heat += m.Aim.X\n}"
owned-but-set-by-reflection:
  <<: *owned
  init: "aim := reflect.ValueOf(&Vec{})\nfor k := range 5 {\nreflect.ValueOf(g.Pick(k)).Elem().FieldByName(\"Aim\").Set(aim)\n}"
  last: *sum
owned-but-copied-by-generic:
  <<: *owned
  decls: "func Overwrite[V any](to, from *V) { *to = *from }"
  init: Overwrite(g.Pick(8), g.Pick(7))
  needs: [order, identity, "!tree"]
  last: *sum
owned-but-copied-with-slice:
  <<: *owned
  needs: [values]
  init: g.Mobs = append(g.Mobs, g.Mobs[:3]...)
  last: *sum
owned-but-copied-by-library:
  <<: *owned
  needs: [values]
  init: g.Mobs = slices.Repeat(g.Mobs, 2)
  last: *sum
owned-but-made-once-by-closure:
  <<: *owned
  decls: "func Maker() func() *Vec {\nv := &Vec{}\nreturn func() *Vec { return v }\n}\n\nvar Make = Maker()"
  spawn: m.Aim = Make()
  last: *sum
owned-but-from-interface:
  <<: *owned
  decls: "type Source interface{ Next() *Vec }\n\ntype Well struct{ Vec }\n\nfunc (w *Well) Next() *Vec { return &w.Vec }\n\nvar Supply Source = &Well{}"
  spawn: m.Aim = Supply.Next()
  last: *sum
owned-outside-shared-inside:
  <<: *owned
  mob: "Aim *Vec\nGear *Gear"
  decls: "type Gear struct{ Hub *Vec }\n\nvar Axle = &Vec{}"
  spawn: "m.Gear = &Gear{Axle}"
  body: "if m.Gear != nil {\nm.Gear.Hub.X += 1\n}"
  last: "if m.Gear != nil {\ng.Heat += m.Gear.Hub.X\n}"
owned-and-replaced:
  <<: *owned
  body: "former := m.Aim\nm.Aim = &Vec{X: m.$x / 64}\ng.Heat += m.Aim.X\nm.Aim.X += 2\nif former != nil {\nm.$y += former.X / 8\n}"
owned-and-read-in-order:
  <<: *owned
  body: "if m.Aim != nil {\ng.Heat += m.Aim.X\nm.Aim.Scale(0.5)\n}"

library-chain-keeps-slice:
  <<: &bytes
    alone: true
    needs: [order]
    first: m.$x += float64(g.Bytes[0]) / 64
  game: "Bytes []byte\nPen *bytes.Buffer\nOut *bufio.Writer"
  init: "g.Bytes = make([]byte, 9999)\ng.Pen = bytes.NewBuffer(g.Bytes[:0])\ng.Out = bufio.NewWriter(g.Pen)"
  before: g.Pen.Reset()
  last: "g.Out.WriteByte(byte(m.ID + g.Tick))\ng.Out.Flush()"
library-prints-into-slice:
  <<: *bytes
  game: "Bytes []byte\nPen *bytes.Buffer"
  init: "g.Bytes = make([]byte, 9999)\ng.Pen = bytes.NewBuffer(g.Bytes[:0])"
  before: g.Pen.Reset()
  last: fmt.Fprint(g.Pen, m.ID+g.Tick)
library-lends-slice:
  <<: *bytes
  game: "Bytes []byte\nPen bytes.Buffer"
  init: "g.Pen.WriteByte(1)\ng.Bytes = g.Pen.Bytes()"
  last: "g.Pen.Reset()\ng.Pen.WriteByte(byte(m.ID))"
library-struct-holds-slice:
  <<: *bytes
  game: "Bytes []byte\nCanvas draw.Image"
  init: "g.Bytes = make([]byte, 1)\ng.Canvas = &image.Gray{Pix: g.Bytes, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}"
  last: g.Canvas.Set(0, 0, color.Gray{uint8(m.ID)})
library-lends-pointer:
  needs: [order]
  game: "Options *flag.FlagSet\nSpeed *float64"
  init: "g.Options = flag.NewFlagSet(\"\", 0)\ng.Speed = g.Options.Float64(\"speed\", 0, \"\")"
  first: m.$x += *g.Speed
  last: _ = g.Options.Set("speed", fmt.Sprint(m.ID%3))
library-calculates-from-pointer:
  needs: [order]
  game: "Field *image.Gray"
  init: "g.Field = image.NewGray(image.Rect(0, 0, 1, 1))"
  first: m.$x += float64(g.Field.Pix[0]) / 64
  last: "draw.Draw(g.Field, g.Field.Rect, image.NewUniform(color.Gray{uint8(m.ID)}), image.Point{}, draw.Src)"
