package effects

import (
	goconstant "go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// An Inspection is a call that sees which fields a struct has, as fmt, encoders and templates do.
type Inspection struct {
	Pos    token.Pos
	Callee string
	// ExportedOnly is set if it skips unexported fields.
	ExportedOnly bool
}

// otherVerb finds a verb that is not %T.
var otherVerb = regexp.MustCompile(`%[^T]`)

// printsOnlyTypes reports whether a call is such as fmt.Sprintf("%T", x), which does not look at the value.
func printsOnlyTypes(call *ssa.CallCommon, fn *types.Func) bool {
	if !listed(formatters, qualifiedName(fn)) || !strings.HasSuffix(fn.Name(), "f") || len(call.Args) < 2 {
		return false
	}
	format, ok := call.Args[len(call.Args)-2].(*ssa.Const)
	if !ok || format.Value == nil || format.Value.Kind() != goconstant.String {
		return false
	}
	text := goconstant.StringVal(format.Value)
	arguments := variadicArguments(call.Args[len(call.Args)-1])
	return arguments != nil && !otherVerb.MatchString(text) && strings.Count(text, "%T") == len(arguments)
}

func (p *Program) inspect(r *reach, found Inspection) {
	if r.inspected[found.ExportedOnly] {
		return
	}
	if r.inspected == nil {
		r.inspected = map[bool]bool{}
	}
	r.inspected[found.ExportedOnly] = true
	for _, t := range r.types {
		if earlier, ok := p.inspected.At(t).(Inspection); !ok || earlier.ExportedOnly && !found.ExportedOnly {
			p.inspected.Set(t, found)
		}
	}
}

// Inspected returns a call that sees the fields of a struct: if there is one, one that sees them all.
func (p *Program) Inspected(t types.Type) (Inspection, bool) {
	found, ok := p.inspected.At(t).(Inspection)
	return found, ok
}
