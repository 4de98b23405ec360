package deep

import (
	"fmt"
	"hash/fnv"
	"io"
	"reflect"
	"slices"
)

// byName is guarded by planning.
var byName = map[string][]*Plan{}

// Name returns a name for t that is the same in every build.
func Name(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		return t.PkgPath() + "." + t.Name()
	case t.Kind() == reflect.Pointer:
		return "*" + Name(t.Elem())
	}
	return t.String()
}

// Signature returns a hash of the type's field names and kinds: what its encoding depends on.
func (p *Plan) Signature() uint64 {
	h := fnv.New64a()
	p.describe(h, map[*Plan]int{}, func(part *Plan) *Plan { return part })
	return h.Sum64()
}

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

// Resolve returns the plan of a type that this process has met. Types declared
// in functions can share a name: then it takes the one that is preferred.
func Resolve(name string, signature uint64, preferred func(reflect.Type) bool) (*Plan, error) {
	planning.Lock()
	found := slices.Clone(byName[name])
	if len(found) == 0 {
		found = slices.Clone(byName[currentName(name)])
	}
	planning.Unlock()
	if len(found) == 0 {
		return nil, fmt.Errorf("this program has not used type %q; pass a value of it to ecs.Register first", name)
	}
	found = slices.DeleteFunc(found, func(p *Plan) bool { return !p.hadSignature(signature) })
	if len(found) == 0 {
		return nil, fmt.Errorf("the fields of type %q have changed since it was saved", name)
	}
	if len(found) > 1 {
		if found = slices.DeleteFunc(found, func(p *Plan) bool { return !preferred(p.Type) }); len(found) != 1 {
			return nil, fmt.Errorf("several types are named %q; rename all but one", name)
		}
	}
	return found[0], nil
}

func init() {
	for _, basic := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), float64(0), []any(nil), map[string]any(nil),
	} {
		PlanOf(reflect.TypeOf(basic))
	}
}
