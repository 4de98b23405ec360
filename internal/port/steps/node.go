package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// A Frame is the loop's body, or that of a function which is given the element.
type Frame struct {
	Loop *loops.Loop
	// Type is the element's, or nil where it may have several.
	Type *types.Named
	// Decl, Call and Element are nil for the loop's own body.
	Decl    *ast.FuncDecl
	Call    *Node
	Element *types.Var
	Nodes   []*Node

	scope effects.Scope
}

// IsElement reports whether e is the element, or points to it.
func (f *Frame) IsElement(e ast.Node) bool {
	if f.Element != nil {
		return f.Loop.Names(e, f.Element)
	}
	return f.Decl == nil && f.Loop.IsElement(e)
}

// Body returns the block that holds the frame's statements.
func (f *Frame) Body() *ast.BlockStmt {
	if f.Decl != nil {
		return f.Decl.Body
	}
	return syntax.LoopBody(f.Loop.Stmt)
}

// A Kind is what a Node is.
type Kind int

// The kinds.
const (
	Leaf       Kind = iota // statements that stay or move together
	Definition             // it declares variables that can be worked out again
	Guard                  // if Cond { continue }, or a return
	Branch                 // if Cond { Children }
	Call                   // a statement whose call has been opened into Frames
)

// A Node is part of a frame.
type Node struct {
	Kind  Kind
	Stmts []ast.Stmt
	Frame *Frame
	Cond  ast.Expr
	// Children are a Branch's, and Frames one for each function that a Call may run.
	Children []*Node
	Frames   []*Frame
	CallExpr *ast.CallExpr
	// Lifted is set on a Leaf that runs as a system.
	Lifted bool
	// Late is set if that runs after the loop, and not before it.
	Late bool
	// Why explains a Leaf that writes its element and is not lifted.
	Why *report.Blocker

	parent *Node
	// effects leaves out those of Children and Frames. A Call has those of its arguments in it, and the rest in after.
	effects, after *effects.Effects
	// Under holds the guards and branches that it depends on, outermost first.
	Under []*Node
	Needs
	// otherwise is the else of a Branch, which always stays.
	otherwise *Node
	isElse    bool
	// endsTurn marks a Branch whose body ends with a continue or a return. It guards what follows it too.
	endsTurn bool
	// bare marks a Call whose statement does nothing but the call.
	bare bool
}

func (f *Frame) depth() int {
	if f.Call == nil {
		return 0
	}
	return 1 + f.Call.Frame.depth()
}

// Encloses reports whether another node is in this one, at any depth of branches and calls.
func (n *Node) Encloses(other *Node) bool {
	return other.parent != nil && (other.parent == n || n.Encloses(other.parent))
}

// excludes reports whether a node runs only in turns that end before they reach a later one.
func (n *Node) excludes(later *Node) bool {
	return slices.ContainsFunc(later.Under, func(exit *Node) bool { return exit.endsTurn && exit.Encloses(n) && !exit.Encloses(later) })
}

// Pos returns the start of the node's first statement.
func (n *Node) Pos() token.Pos { return n.Stmts[0].Pos() }

// End returns the end of its last.
func (n *Node) End() token.Pos { return n.Stmts[len(n.Stmts)-1].End() }
