package deep

import (
	"fmt"
	"image/color"
	"io"
	oldrand "math/rand"
	"math/rand/v2"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// describe writes what version 1 knows a type by: the names and kinds of its fields.
func (p *Plan) describe(w io.Writer, seen map[*Plan]int, substitute func(*Plan) *Plan) {
	p = substitute(p)
	if n, ok := seen[p]; ok {
		_, _ = fmt.Fprintf(w, "^%d", n)
		return
	}
	seen[p] = len(seen)
	_, _ = fmt.Fprintf(w, "%d:%d(", p.kind, p.length)
	for _, f := range p.fields {
		if f.mode == owned {
			_, _ = fmt.Fprintf(w, "%s ", f.name)
			f.plan.describe(w, seen, substitute)
		}
	}
	for _, part := range [...]*Plan{p.key, p.elem} {
		if part != nil {
			part.describe(w, seen, substitute)
		}
	}
	_, _ = fmt.Fprint(w, ")")
}

// successors holds, by a type's former name, its present one, or "" if it is gone.
var successors sync.Map

// Rename says that saves may know t by a former name, with or without its package.
// A nil t says that the type is gone.
func Rename(former string, t reflect.Type) {
	present := ""
	if t != nil {
		present = Name(PlanOf(t).Type)
	}
	successors.Store(former, present)
}

var qualifiedName = regexp.MustCompile(`[\pL\d_./~%-]+\.[\pL\d_]+`)

// presentName follows the declared renames in a name such as "*a/b.Ref[c.Old]".
func presentName(name string) (present string, dropped bool) {
	present = qualifiedName.ReplaceAllStringFunc(name, func(old string) string {
		if len(named(old)) > 0 {
			return old
		}
		for _, spelling := range [...]string{old, path.Base(old), path.Ext(old)[1:]} {
			if successor, ok := successors.Load(spelling); ok {
				dropped = dropped || successor == ""
				return successor.(string)
			}
		}
		return old
	})
	return present, dropped
}

func named(name string) []*Plan {
	planning.Lock()
	defer planning.Unlock()
	return slices.Clone(byName[name])
}

// Resolve returns the plan of a type that this process has met, or nil if the
// type is declared gone. Types declared in functions can share a name: then
// the tests narrow the choice, in order.
func Resolve(name string, tests ...func(*Plan) bool) (*Plan, error) {
	found := named(name)
	if len(found) == 0 {
		present, dropped := presentName(currentName(name))
		if dropped {
			return nil, nil
		}
		found = named(present)
		if elem, isPointer := strings.CutPrefix(present, "*"); isPointer && len(found) == 0 {
			for _, p := range named(elem) {
				found = append(found, PlanOf(reflect.PointerTo(p.Type)))
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("this program has not used type %.200q; pass a value of it to ecs.Register first, or declare it with ecs.Renamed or ecs.Dropped", name)
	}
	for _, test := range tests {
		if len(found) > 1 && slices.ContainsFunc(found, test) {
			found = slices.DeleteFunc(found, func(p *Plan) bool { return !test(p) })
		}
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("several types are named %q; rename all but one", name)
	}
	return found[0], nil
}

func init() {
	for _, basic := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), float64(0), []any(nil), map[string]any(nil),
		// A random generator holds one of these in an interface.
		(*rand.PCG)(nil), (*rand.ChaCha8)(nil), oldrand.NewSource(0),
		color.RGBA{}, color.NRGBA{}, color.Gray16{}, color.Alpha16{},
	} {
		PlanOf(reflect.TypeOf(basic))
	}
}
