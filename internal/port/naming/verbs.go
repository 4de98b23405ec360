package naming

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/syntax"
)

// IsVague reports whether a function's name says no more than that it runs each frame.
func IsVague(name string) bool {
	return slices.Contains([]string{"update", "tick", "step", "run", "process", "advance", "do", "draw", "main"}, strings.ToLower(name))
}

// SetsUp reports whether a function loads or makes something. A frame calls it only now and then, so its loops are no updates.
func SetsUp(fn *types.Func) bool {
	first, results := words(Title(fn.Name()))[0], fn.Signature().Results()
	isConstructor := first == "new" && fn.Signature().Recv() == nil && results.Len() > 0 && syntax.Struct(results.At(0).Type()) != nil
	return isConstructor || slices.Contains([]string{"load", "parse", "save", "init", "initialize", "initialise", "setup"}, first)
}

// IsPhrase reports whether a function's name says what it does to what, as WrapPosition does and Add does not.
func IsPhrase(name string) bool {
	arithmetic := []string{"add", "added", "sub", "subtract", "mul", "multiply", "scale", "scaled", "plus", "sum", "new", "get", "set"}
	return len(words(name)) > 1 && !slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(arithmetic, word) })
}

// A Deed is what a step does, as far as its name depends on that.
type Deed struct {
	// Field is the one that it is about.
	Field *types.Var
	// Reads holds the families of the fields that it only reads.
	Reads                                              []string
	Conditional, Negates, Scales, Falls, Rises, Resets bool
}

// Verb returns a name for a step.
func Verb(d Deed) string {
	family, topic, field := Family(d.Field), Topic(d.Field), Title(d.Field.Name())
	shifts := d.Rises || d.Falls
	switch {
	case d.Resets:
		return "reset" + cmp.Or(family, field)
	case d.Negates && d.Conditional:
		return "bounce"
	case family == Position && d.Conditional && !shifts && !slices.Contains(d.Reads, Velocity):
		return "confine"
	case Places(d.Field):
		return "move"
	case family == Velocity && d.Conditional:
		return "steer"
	case family == Velocity && d.Scales:
		return "damp"
	case family == Velocity:
		return "accelerate"
	case topic == "Spin" && !d.Conditional:
		return "turn"
	case topic == "Life" && (shifts || !d.Conditional):
		return "age"
	case topic == "Timer" && (shifts || !d.Conditional), topic == "Cooldown" && d.Falls:
		return "tick"
	case topic == "Animation" && !d.Falls:
		return "animate"
	case topic == "Status":
		return "expire"
	case d.Conditional && d.Rises == d.Falls:
		return "check" + field
	case d.Falls:
		return "reduce" + field
	case d.Rises:
		return "advance" + field
	case d.Scales:
		return "scale" + field
	}
	return "update" + field
}
