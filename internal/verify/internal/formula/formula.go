// Package formula reads what statements compute, in a form that survives a port, and tells a
// respelling from an edit. So b.x > 0 is like !(p[i].x <= 0), and one edit away from b.x > 1.
package formula

import (
	"go/constant"
	"go/token"
	"math/bits"
	"slices"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// A Kind is a kind of node.
type Kind int

// The kinds. Names are in lower case, without what they are selected from.
const (
	Operation  Kind = iota // an operator, a call, an assignment or the head of a statement
	Comparison             // of two operands
	Number                 // a constant
	Literal                // any other constant, or nil
	Imported               // a name from a library
	Field                  // or a package variable
	Local
	Function
)

// A Node is an expression, without parentheses, conversions and indirections.
// Negations lie beneath && and ||, and x += y is x = x + y.
type Node struct {
	Kind     Kind
	Label    string
	Operands []*Node
	Source   []byte
	Line     int
	// Site is the comparison that the node is, or else the nearest that it lies in.
	Site *Site

	hash    uint64         // the same for nodes that are spelt alike
	value   constant.Value // of a Number
	library string         // of an Imported name; empty for Go's own
	holds   Relation       // of a Comparison
}

// A Site is a comparison as it is written.
type Site struct {
	Start, OpPos, End token.Pos // a call has no OpPos
	Op                token.Token
	Constant          [2]bool // which operands are

	fractional bool // the operands are known not to be integers
	joined     bool // with another condition, by && or ||
	// final says that its outcome decides some assignments at once, with no other condition or call between.
	final bool
}

// A Relation is the set of the cases less, equal and greater in which a comparison holds.
type Relation uint8

const (
	less Relation = 1 << iota
	equal
	greater
	always = less | equal | greater
)

var operators = []token.Token{
	less: token.LSS, equal: token.EQL, greater: token.GTR,
	less | equal: token.LEQ, less | greater: token.NEQ, equal | greater: token.GEQ,
}

// relationOf returns 0 for an operator that is no comparison.
func relationOf(op token.Token) Relation { return Relation(max(slices.Index(operators, op), 0)) }

func (r Relation) mirrored() Relation { return r&equal | r&less<<2 | r&greater>>2 }

// near reports whether two relations disagree in one case at most, as < and <= do.
func (r Relation) near(other Relation) bool { return bits.OnesCount8(uint8(r^other)) <= 1 }

func node(kind Kind, label string, operands ...*Node) *Node {
	n := &Node{Kind: kind, Label: label, Operands: operands, hash: mix.String(label)}
	for _, operand := range operands {
		n.hash = mix.Pair(n.hash, operand.hash)
	}
	return n
}

func comparison(holds Relation, site *Site, operands ...*Node) *Node {
	n := node(Comparison, operators[holds].String(), operands...)
	n.holds, n.Site = holds, site
	return n
}

func (n *Node) is(labels ...string) bool {
	return n.Kind == Operation && slices.Contains(labels, n.Label)
}

func (n *Node) isLogical() bool { return n.is("&&", "||") }

func (n *Node) isArithmetic() bool {
	return n.is("+", "-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>")
}

// chains reports whether two nodes are both logical, or both arithmetic.
func chains(a, b *Node) bool {
	return a.isLogical() && b.isLogical() || a.isArithmetic() && b.isArithmetic()
}

// IsCondition reports whether the node is a comparison, or joins conditions.
func (n *Node) IsCondition() bool { return n.Kind == Comparison || n.isLogical() }

func (n *Node) isName() bool { return n.Kind >= Imported }

func (n *Node) isLength() bool { return n.is("call") && n.Operands[0].Label == "len" }

// negated returns the opposite condition.
func (n *Node) negated() (opposite *Node) {
	switch {
	case n.is("!"):
		return n.Operands[0]
	case n.Kind == Comparison:
		opposite = comparison(always&^n.holds, n.Site, n.Operands...)
	case n.is("&&"):
		opposite = node(Operation, "||", n.Operands[0].negated(), n.Operands[1].negated())
	case n.is("||"):
		opposite = node(Operation, "&&", n.Operands[0].negated(), n.Operands[1].negated())
	default:
		opposite = node(Operation, "!", n)
	}
	opposite.Source, opposite.Line = n.Source, n.Line
	return opposite
}

// Key is the same for terms that are spelt alike, and for a condition and its opposite.
func (n *Node) Key() uint64 {
	if n.IsCondition() {
		return min(n.hash, n.negated().hash)
	}
	return n.hash
}

// Any reports whether the node, or one beneath it, passes a test.
func (n *Node) Any(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Operands, func(operand *Node) bool { return operand.Any(test) })
}

// terms adds the parts of a tree that a port may move on their own, each after its own parts.
func (n *Node) terms(terms []*Node, parent *Node) []*Node {
	// The parts of a loop's head make up for each other, as in i := 1; i <= n.
	if !n.is("for") {
		for _, operand := range n.Operands {
			terms = operand.terms(terms, n)
		}
	}
	// A port regroups a struct's fields, which are terms of their own.
	if len(n.Operands) == 0 || n.is("!") || n.is("{}") && n.Operands[0].is(":") || parent != nil && chains(n, parent) {
		return terms
	}
	return append(terms, n)
}

// A Vocabulary holds the names that one version of a game uses.
type Vocabulary map[string]bool

// Names lists those in a term, each once.
func (n *Node) Names() (names []string) {
	n.Any(func(n *Node) bool {
		if n.isName() {
			names = append(names, n.Label)
		}
		return false
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// IsRule reports whether a term is a rule of the game rather than bookkeeping of its containers: it is
// a comparison, or steps or resets a field, and names nothing that the other version lacks.
func (n *Node) IsRule(other Vocabulary) bool {
	if n.Any(func(n *Node) bool { return n.isLength() || n.Label == "nil" || n.isName() && !other[n.Label] }) {
		return false
	}
	if n.is("=") {
		target, value := n.Operands[0], n.Operands[1]
		steps := value.isArithmetic() && value.Operands[0].hash == target.hash
		return target.Kind == Field && (steps || value.Kind == Number || value.Kind == Literal)
	}
	// A lone comparison of local integers is mostly one of indexes.
	return n.Kind == Comparison && (n.Site.fractional || n.Site.joined || n.Any(func(n *Node) bool { return n.Kind == Field }))
}
