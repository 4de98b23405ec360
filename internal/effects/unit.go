package effects

import (
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// A unit is a node of the call graph, with what it does itself: a function, a library call, what a domain of
// libraries has kept, or a file of another build.
type unit struct {
	fn *ssa.Function
	// rooted holds the accesses to what its parameters point to, which depend on the call.
	rooted   []rootedAccess
	accesses []Access
	known    map[rootedAccess]bool
	edges    []edge
	linked   map[edge]bool
	callers  []*unit

	ordered, exits, unknown, synchronises Cause
	mayPanic, recovers, visible, draws    bool
	// calledBlind is a line that lets a library or another build call it.
	calledBlind token.Pos

	// These are gather's.
	seen, seenBlind int
	isNumbered      bool
	numbered        []numbered // accesses, and then rooted
	posInGame       token.Pos
}

type rootedAccess struct {
	parameter int // or -1
	Access
}

type edge struct {
	to *unit
	// blind is set if nothing is known of the arguments.
	blind bool
	// started is the go statement, if the call is one.
	started token.Pos
}

func (u *unit) note(parameter int, a Access) {
	key := rootedAccess{parameter, a}
	if key.Pos = token.NoPos; u.known[key] {
		return
	}
	if u.known == nil {
		u.known = map[rootedAccess]bool{}
	}
	u.known[key] = true
	if parameter < 0 {
		u.accesses = append(u.accesses, a)
	} else {
		u.rooted = append(u.rooted, rootedAccess{parameter, a})
	}
}

func (u *unit) touch(memory []*Place, write bool, pos token.Pos) {
	for _, place := range memory {
		u.note(-1, Access{Place: place, Write: write, Pos: pos})
	}
}

func (u *unit) link(e edge) {
	if u.linked[e] {
		return
	}
	if u.linked == nil {
		u.linked = map[edge]bool{}
	}
	u.linked[e], u.edges = true, append(u.edges, e)
}

func (u *unit) callBlind(to *unit, pos token.Pos) {
	u.link(edge{to: to, blind: true})
	if !to.calledBlind.IsValid() {
		to.calledBlind = pos
	}
}

func (u *unit) callAll(p *Program, functions []*ssa.Function, pos token.Pos) {
	for _, fn := range functions {
		if to := p.units[fn]; to != nil {
			u.callBlind(to, firstValid(pos, fn.Pos()))
		} else if fn.Synthetic != "" && fn.Origin() == nil { // a wrapper that only a library uses
			for instr := range instructions(fn) {
				if site, ok := instr.(ssa.CallInstruction); ok && site.Common().StaticCallee() != nil && site.Common().StaticCallee() != fn {
					u.callAll(p, []*ssa.Function{site.Common().StaticCallee()}, pos)
				}
			}
		}
	}
}
