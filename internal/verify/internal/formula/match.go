package formula

import (
	"bytes"
	"cmp"
	"go/constant"
	"go/token"
	"slices"
)

// A Match says how a term of the port stands for one of the original: with at most one edit, and any renaming.
type Match struct {
	Edit    *Edit
	Renames int
	Shared  int // names that both have

	Guessed bool // a rename might be another thing altogether
}

// An Edit is the one node in which two terms differ.
type Edit struct {
	Old, New *Node
	// Numeric says that an operator or a number differs. Whether that matters depends on the values that it meets.
	Numeric bool
	// Overt says that a constant other than a number, a library's name or the sense of a branch
	// differs, outside any comparison. That shows when it runs.
	Overt bool
	// Twin is set if the edit is to a comparison itself.
	Twin *Twin
}

// A Twin is the original's comparison, over the operands of the port's.
type Twin struct {
	Op token.Token
	// Constants holds the text of an operand that is another number.
	Constants [2]string
	// Final says that nothing can hide the effect of a value for which the two differ.
	Final bool
}

// A Matcher matches terms. It holds the names of the original and of the port.
type Matcher struct{ Old, New Vocabulary }

// Match returns nil if two terms are not alike. A condition is like its opposite, since its branches may have changed places.
func (v Matcher) Match(old, now *Node) *Match {
	switch {
	case old.IsCondition() && now.IsCondition():
		return best(v.operations(old, now), v.operations(old.negated(), now))
	case old.isBranch() && old.Label == now.Label:
		if m := v.nodes(old.Operands[0], now.Operands[0]); m != nil && m.Edit == nil {
			return m
		}
		m := v.nodes(old.Operands[0].negated(), now.Operands[0])
		if m == nil || m.Edit != nil || m.Renames > 0 {
			return nil
		}
		return join(m, &Match{Edit: &Edit{Old: old, New: now, Overt: true}})
	}
	return v.operations(old, now)
}

// best prefers an edit to a renaming, by which a < b would pass for the opposite of a <= b.
func best(a, b *Match) *Match {
	if a == nil || b != nil && (b.Renames < a.Renames || b.Renames == a.Renames && a.Edit != nil && b.Edit == nil) {
		return b
	}
	return a
}

func join(a, b *Match) *Match {
	if a == nil || b == nil || a.Edit != nil && b.Edit != nil {
		return nil
	}
	return &Match{cmp.Or(a.Edit, b.Edit), a.Renames + b.Renames, a.Shared + b.Shared, a.Guessed || b.Guessed}
}

func (v Matcher) nodes(old, now *Node) *Match {
	if len(old.Operands)+len(now.Operands) == 0 {
		return v.leaves(old, now)
	}
	m := best(v.operations(old, now), v.extended(old, now))
	if m == nil && (old.Kind == Local || now.Kind == Local) {
		return &Match{Renames: 1, Guessed: true} // the local may hold the expression's value
	}
	return m
}

func (v Matcher) leaves(old, now *Node) *Match {
	alike, named := old.Kind == now.Kind, old.isName() && now.isName()
	switch {
	case old.Label == now.Label && named:
		return &Match{Shared: 1}
	case old.Label == now.Label:
		return &Match{}
	case alike && (old.Kind == Number || old.Kind == Literal || old.Kind == Imported && old.library == now.library):
		return &Match{Edit: &Edit{Old: old, New: now, Numeric: old.Kind == Number, Overt: old.Kind != Number && now.Site == nil}}
	case named && old.Kind == Field && !v.New[old.Label]:
		return &Match{Renames: 1}
	case old.Kind == Local || now.Kind == Local || old.isName() && !v.New[old.Label] || now.isName() && !v.Old[now.Label]:
		return &Match{Renames: 1, Guessed: true}
	case alike && old.Kind == Field:
		return &Match{Edit: &Edit{Old: old, New: now}}
	}
	return nil
}

// extended matches two nodes of which one is an operand of the other, as w is of w - 1, and alive of !alive.
func (v Matcher) extended(old, now *Node) *Match {
	for _, pair := range [][2]*Node{{old, now}, {now, old}} {
		outer, inner := pair[0], pair[1]
		if !outer.isArithmetic() && !outer.is("!") || inner.Kind == Number {
			continue
		}
		for i, operand := range outer.Operands {
			if operand.hash == inner.hash && operand.Kind == inner.Kind {
				numeric := len(outer.Operands) == 1 || outer.Operands[1-i].Kind == Number
				return &Match{Edit: &Edit{Old: old, New: now, Numeric: numeric}}
			}
		}
	}
	return nil
}

func (v Matcher) operations(old, now *Node) *Match {
	switch {
	case old.Kind != now.Kind || len(old.Operands) != len(now.Operands):
		return nil
	case old.Kind == Comparison:
		return v.comparisons(old, now)
	case old.Label != now.Label && (!old.is("=", ":") || !now.is("=", ":")):
		return v.chains(old, now)
	}
	m := v.all(&Match{}, old.Operands, now.Operands)
	if old.is("+", "*", "&", "|", "&&", "||") && len(old.Operands) == 2 {
		m = best(m, v.all(&Match{}, swapped(old.Operands), now.Operands))
	}
	if m == nil || m.Renames > 0 {
		m = best(m, v.chains(old, now))
	}
	return m
}

// chains matches two runs of operators of which one differs. That may regroup them, as from a || b || c to a || b && c.
func (v Matcher) chains(old, now *Node) *Match {
	if !chains(old, now) || len(old.Operands) != 2 {
		return nil
	}
	oldOperands, oldOperators := flatten(old, old, nil, nil)
	operands, operators := flatten(now, now, nil, nil)
	if len(operands) != len(oldOperands) {
		return nil
	}
	m := &Match{}
	for i, operator := range operators {
		if operator.Label != oldOperators[i].Label {
			m = join(m, &Match{Edit: &Edit{Old: oldOperators[i], New: operator, Numeric: true}})
		}
	}
	if m == nil || m.Edit == nil {
		return nil
	}
	return v.all(m, oldOperands, operands)
}

func flatten(n, root *Node, operands, operators []*Node) (_, _ []*Node) {
	if !chains(n, root) || len(n.Operands) != 2 {
		return append(operands, n), operators
	}
	operands, operators = flatten(n.Operands[0], root, operands, operators)
	return flatten(n.Operands[1], root, operands, append(operators, n))
}

func swapped(pair []*Node) []*Node { return []*Node{pair[1], pair[0]} }

func (v Matcher) all(m *Match, old, now []*Node) *Match {
	for i := 0; i < len(old) && m != nil; i++ {
		m = join(m, v.nodes(old[i], now[i]))
	}
	return m
}

func (v Matcher) comparisons(old, now *Node) *Match {
	// Without their qualifiers, both operands of a.x < b.x are x. Only the text can show that they have changed places.
	if old.Operands[0].hash == old.Operands[1].hash {
		return v.aligned(old, now, bytes.Equal(old.Operands[0].Source, now.Operands[1].Source))
	}
	return best(v.aligned(old, now, false), v.aligned(old, now, true))
}

// aligned matches two comparisons, the original's as written or from right to left. The operator and a bound are one edit together.
func (v Matcher) aligned(old, now *Node, mirror bool) *Match {
	operands, holds, written := old.Operands, old.holds, relationOf(old.Site.Op)
	if mirror {
		operands, holds, written = swapped(operands), holds.mirrored(), written.mirrored()
	}
	m, twin, same := &Match{}, &Twin{}, holds == now.holds
	for i, operand := range operands {
		if operand.Kind != Number || now.Operands[i].Kind != Number {
			m = join(m, v.nodes(operand, now.Operands[i]))
			continue
		}
		if operand.Label != now.Operands[i].Label {
			twin.Constants[i], same = operand.Label, false
		}
		if !old.Site.fractional && !now.Site.fractional {
			bounds := [2]bound{{holds, operand.value}, {now.holds, now.Operands[i].value}}
			if i == 0 {
				bounds[0].holds, bounds[1].holds = holds.mirrored(), now.holds.mirrored()
			}
			same = same || admitSameIntegers(bounds, operands[1-i].isLength())
		}
	}
	if same {
		return m
	}
	if !now.Site.OpPos.IsValid() { // there is no operator to evaluate another beside
		return join(m, &Match{Edit: &Edit{Old: old, New: now, Numeric: true}})
	}
	if twin.Final = old.Site.final && now.Site.final; !written.near(relationOf(now.Site.Op)) {
		// One is more like the other's opposite.
		written, twin.Final = always&^written, false
	}
	twin.Op = operators[written]
	return join(m, &Match{Edit: &Edit{Old: old, New: now, Numeric: true, Twin: twin}})
}

// A bound is the right of a comparison, such as >= 1.
type bound struct {
	holds Relation
	value constant.Value
}

// admitSameIntegers reports whether two bounds agree on all integers, or on all lengths, as > 0 and >= 1 do.
func admitSameIntegers(bounds [2]bound, lengths bool) bool {
	return !slices.ContainsFunc(bounds[:], func(b bound) bool {
		return b.value.Kind() != constant.Int || slices.ContainsFunc([]int64{-1, 0, 1}, func(step int64) bool {
			x := constant.BinaryOp(b.value, token.ADD, constant.MakeInt64(step))
			admits := func(b bound) bool { return constant.Compare(x, operators[b.holds], b.value) }
			return admits(bounds[0]) != admits(bounds[1]) && (!lengths || constant.Sign(x) >= 0)
		})
	})
}
