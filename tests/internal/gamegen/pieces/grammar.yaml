# What a piece may mention as $name. Each use draws one alternative.
k: ["0.1", "0.3", "0.7", "0.95", "1.1", "0.013", "0.5"]
big: ["8", "20", "35.5", "60"]
n: ["2", "3", "4", "5", "7"]
own: [m.$f, m.$f, m.$f, m.$f, m.Pos.X, m.Vel.Y]
outside: [$k, $k, dt, dt, g.Wind, Gravity, g.Rules.Drag, g.Gust()]
term:
  - $own
  - $own * $outside
  - $own * $outside
  - $outside
  - $outside * $outside
  - math.Sin($own)
  - ($own - $own) * $k
  - float64(m.Age%$n) * $k
  - min($own, $big)
cond:
  - $own > $big
  - $own < $own
  - $own < -$big || $own > $big
  - m.Age%$n == 0
  - m.Hurt
  - "!m.Hurt && $own > $outside"
  - g.Tick%$n == 0
assign:
  - m.$f += $term
  - m.$f += m.$f * dt
  - m.$f -= $term
  - m.$f = $term + $term
  - m.$f *= $k
  - m.$a = -m.$a
  - m.$a, m.$b = m.$b, m.$a
  - m.Age++
  - m.Hurt = $cond
  - m.Pos.X += m.Vel.X * dt
  - m.Vel.Y += $outside
  - m.Pos = m.Pos.Plus(m.Vel)
  - m.Vel.Scale($k)
statement:
  - $assign
  - $assign
  - $assign
  - $assign
  - $assign // and a remark
  - "// A remark.\n$assign"
  - "if $cond {\n$assign\n}"
  - "if $cond {\n$assign\n$assign\n} else {\n$assign\n}"
  - "if $cond {\n$skip\n}"
  - "if $cond {\n$assign\n$skip\n}"
  - "if gap := $term; gap > $k {\nm.$f -= gap\n}"
  - "switch {\ncase $cond:\n$assign\ncase $cond:\n$assign\ndefault:\n$assign\n}"
  - "for range 2 {\n$assign\n}"
  - "part$id := $term\nm.$f += part$id"
  - "if m.Age > 6*$n {\nm.Dead = true\n}"

# Statements that tie own fields, the locals u and w, and ordered effects together.
knot:
  - $assign
  - $assign
  - $assign
  - m.$a += u
  - m.$b -= w * $k
  - m.$c = w + m.$c/2
  - w = m.$f
  - w += $term
  - m.$f += g.Rand.Float64()
  - m.Hurt = g.Rand.Intn(2) == 0
  - g.Heat += m.$f / 8
  - g.Heat = g.Heat/2 + u
  - g.Score++
  - g.Score += m.Age
  - "if $cond {\n$knot\n}"
  - "if $cond {\n$knot\n$knot\n} else {\n$knot\n}"
  - "if u > w {\n$knot\n}"
  - "if $cond {\n$knot\n$skip\n}"
  - "if $cond {\n$skip\n} else if $cond {\n$knot\n}"
  - "if u := m.$f; u > $k {\n$knot\n$knot\n}"
  - "switch {\ncase $cond:\n$knot\n$skip\ncase $cond:\nif m.Hurt {\nbreak\n}\n$knot\n}"
  - "{\nu := $term\n$knot\nm.$f += u\n}"
plainknot:
  - $assign
  - $assign
  - $assign
  - m.$f += g.Rand.Float64()
  - g.Heat += m.$f / 8
  - g.Score += m.Age
  - "if $cond {\n$plainknot\n$plainknot\n}"

# Ways to get the value of "from" into "to", which an analysis of aliases has to follow.
route:
  - to = from
  - to, _ = from, 0
  - to = Same(from)
  - _, to = Pair(from)
  - "at := &to\n*at = from"
  - "at := &from\nto = *at"
  - Store(&to, from)
  - to = First(from)
  - to = []$T{from}[0]
  - "to = map[int]$T{1: from}[1]"
  - "for _, v := range [...]$T{from} {\nto = v\n}"
  - to = any(from).($T)
  - "switch v := any(from).(type) {\ncase $T:\nto = v\n}"
  - "box := struct{ v $T }{from}\nother := box\nto = other.v"
  - "mail := make(chan $T, 1)\nmail <- from\nto = <-mail"
  - func(v $T) { to = v }(from)
  - to = func() (v $T) { v = from; return }()
  - "for v := range slices.Values([]$T{from}) {\nto = v\n}"
  - "boxes := make([]$T, 1)\ncopy(boxes, []$T{from})\nto = boxes[0]"
  - "kept := list.New()\nkept.PushBack(from)\nto = kept.Front().Value.($T)"
  - "var shelf sync.Map\nshelf.Store(1, from)\nv, _ := shelf.Load(1)\nto = v.($T)"
