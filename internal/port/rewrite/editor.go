package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/plan"
)

// Editor lets another kind of port share a rewriter's edits, names and world.
type Editor struct {
	*edit.Buffer
	w *writer
}

// Edit calls write to make one type's edits. As with [Rewriter.Apply], they are all made or none.
func (r *Rewriter) Edit(named *types.Named, write func(Editor)) error {
	_, err := r.attempt(&plan.Plan{Type: named}, func(w *writer) { write(Editor{w.buf, w}) })
	return err
}

// Name returns a package-level name, beside the type, that nothing uses yet.
func (e Editor) Name(name string, exported bool) string {
	return e.w.global(e.w.home(), name, exported, false)
}

// Plural returns the plural of the type's name.
func (e Editor) Plural() string { return plural(edit.Exported(e.w.typeName())) }

// World returns how code at pos refers to the game's one world.
func (e Editor) World(pos token.Pos) string { return e.w.worldAt(pos) }

// Replace replaces code that no other type may be moving.
func (e Editor) Replace(start, end token.Pos, text string) { e.w.replace(start, end, text) }

// Declare adds declarations after the top-level one that holds node.
func (e Editor) Declare(node ast.Node, text string) { e.w.declare(node, text) }
