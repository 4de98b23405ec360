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
