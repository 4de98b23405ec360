package vet

// The schedule orders systems by the access that they declare, and a variable declares none:
//
//	func count(Enemy) { enemies++ } // before: workers race, and a snapshot misses it
//
// Keep the value in a resource, and take that from the system's Setup.

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

var global = check("global", "report shared variables in systems that may run in parallel", func(pass *analysis.Pass, s *source) {
	const remedy = "keep it in a resource, taken as an ecs.Res or from the Setup, or use ecs.Exclusive"
	reported := map[token.Pos]bool{} // a write is also a mention, and a NewSystem may hold a Parallel loop
	report := func(at analysis.Range, system, verb, what string) {
		if !reported[at.Pos()] {
			reported[at.Pos()] = true
			pass.ReportRangef(at, "%s may run in parallel, and %s %s: %s", system, verb, what, remedy)
		}
	}
	for _, sys := range s.systems() {
		written := map[string]bool{}
		for _, use := range sys.globals {
			if use.Write {
				written[use.Name] = true
				report(use.at, sys.name, "writes a global,", use.Name)
			}
		}
		for _, use := range sys.globals {
			if !written[use.Name] {
				report(use.at, sys.name, "reads a global that changes,", use.Name)
			}
		}
		for _, w := range sys.writes {
			// Workers may well fill a slice together, each its own elements.
			if sys.split && !w.indexed && sys.sharesAcrossWorkers(w.place) {
				report(w.at, sys.name, "all its workers write", w.variable.Name())
			}
		}
	}
})

func (sys system) sharesAcrossWorkers(p place) bool {
	switch v := p.variable; {
	case v == nil || v.Kind() == types.PackageVar:
		return false
	case sys.literal != nil:
		return v.Pos() < sys.literal.Pos() || v.Pos() >= sys.literal.End()
	default:
		return v == sys.receiver && p.depth > 0
	}
}
