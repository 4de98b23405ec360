package effects

import (
	"go/token"
	"slices"

	"github.com/molt/molt/internal/load"
)

// A large game's call graph is walked for each statement of its loops. Numbers and stamps take the place of sets,
// which would be most of a port's time.
type gathering struct {
	// round counts the walks. A unit or an access has been seen in this one if it has that stamp.
	round   int
	numbers map[Access]int // of the accesses, less their positions
	stamps  []int          // by those numbers
}

// A numbered access has no position if its own lies outside the game.
type numbered struct {
	Access
	number int
}

// newEffects begins a walk. The last one's must be complete.
func (p *Program) newEffects() *Effects {
	p.round++
	return &Effects{}
}

func (p *Program) hasSeen(u *unit) bool { return u.seen == p.round || u.seenBlind == p.round }

// gather adds what a unit and its callees do. What lies outside the game is put down to the line at via.
func (p *Program) gather(all *Effects, first edge, via token.Pos, onGoroutine bool) {
	type visit struct {
		edge
		via token.Pos
	}
	work := []visit{{first, via}}
	follow := func(e edge, via token.Pos) {
		stamp := &e.to.seen
		if e.blind {
			stamp = &e.to.seenBlind
		}
		if *stamp != p.round {
			*stamp, work = p.round, append(work, visit{e, via})
		}
	}
	for i := 0; i < len(work); i++ {
		u, via := work[i].to, work[i].via
		p.number(u)
		accesses := u.numbered
		if !work[i].blind {
			accesses = accesses[:len(u.accesses)]
		}
		for _, a := range accesses {
			if p.stamps[a.number] != p.round {
				a.Pos = firstValid(a.Pos, via)
				p.stamps[a.number], all.Accesses = p.round, append(all.Accesses, a.Access)
			}
		}
		p.addCauses(all, u, via, onGoroutine)
		via = firstValid(u.posInGame, via)
		for _, e := range u.edges {
			follow(e, via)
		}
		if u.synchronises.Found() { // other goroutines may then take their turns
			follow(edge{to: p.goroutines}, via)
		}
	}
}

func (p *Program) addCauses(all *Effects, u *unit, via token.Pos, onGoroutine bool) {
	add := func(to *Cause, c Cause) {
		if !to.Found() && c.Found() {
			*to = Cause{firstValid(p.inGame(c.Pos), via), c.What}
		}
	}
	add(&all.Ordered, u.ordered)
	add(&all.Unknown, u.unknown)
	add(&all.Exits, u.exits)
	if onGoroutine {
		add(&all.Unknown, u.synchronises)
	}
	all.MayPanic, all.Visible, all.Draws = all.MayPanic || u.mayPanic, all.Visible || u.visible, all.Draws || u.draws
}

// number prepares a unit for walks, at the first.
func (p *Program) number(u *unit) {
	if u.isNumbered {
		return
	}
	if u.isNumbered = true; u.fn != nil {
		u.posInGame = p.inGame(u.fn.Pos())
	}
	add := func(a Access) {
		key := a
		key.Pos, a.Pos = token.NoPos, p.inGame(a.Pos)
		if _, known := p.numbers[key]; !known {
			p.numbers[key], p.stamps = len(p.stamps), append(p.stamps, 0)
		}
		u.numbered = append(u.numbered, numbered{a, p.numbers[key]})
	}
	for _, a := range u.accesses {
		add(a)
	}
	for _, a := range u.rooted {
		add(a.Access)
	}
}

// inGame returns a position if it is in some build of the game, and otherwise none.
func (p *Program) inGame(pos token.Pos) token.Pos {
	if p.PackageAt(pos) != nil || slices.ContainsFunc(p.Unseen, func(u load.Unseen) bool { return u.Syntax.FileStart <= pos && pos <= u.Syntax.FileEnd }) {
		return pos
	}
	return token.NoPos
}
