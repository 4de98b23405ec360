// Package report holds what the port found and did, in the shape that --json prints.
package report

import "fmt"

// Outcome says how far a type got.
type Outcome string

// The outcomes, from best to worst.
const (
	Lifted  Outcome = "lifted"  // its main step runs as systems over columns
	Partial Outcome = "partial" // only something lesser does, such as a counter
	Tracked Outcome = "tracked" // its objects have entities, and no step is a system
	Split   Outcome = "split"   // it stops at components and pure functions
	Refused Outcome = "refused" // untouched
)

// InECS reports whether the type's objects have entities.
func (o Outcome) InECS() bool { return o == Lifted || o == Partial || o == Tracked }

// Layout says how values cross between an object and its components.
type Layout string

// The layouts, from fastest to least intrusive.
const (
	Views  Layout = "views"  // the object embeds pointers into the ECS's columns
	Copy   Layout = "copy"   // the object embeds its components, which a pass copies in and out
	Mirror Layout = "mirror" // the struct stays as it is, and its components stand beside it
)

// Report is the result of a port or an analysis.
type Report struct {
	Types     []Type     `json:"types"`
	DrawLoops []DrawLoop `json:"drawLoops,omitempty"`
}

// Type is the result for one of the game's struct types.
type Type struct {
	Name     string   `json:"name"` // package name and type name: main.Sprite
	Package  string   `json:"package"`
	Position Position `json:"position"`
	Outcome  Outcome  `json:"outcome"`
	// Stage is the stage that the type has reached: split, hybrid or full. It is empty for a refused one.
	Stage string `json:"stage,omitempty"`
	// FullBlockers are why a type that was to go to the full stage stays at hybrid, and NoFull is the first.
	FullBlockers []Blocker `json:"fullBlockers,omitempty"`
	NoFull       *Blocker  `json:"noFull,omitempty"`
	// Queries are its containers at the full stage.
	Queries []string `json:"queries,omitempty"`
	// Earlier is set when an earlier port got the type this far, and this one left it alone.
	Earlier bool   `json:"earlier,omitempty"`
	Layout  Layout `json:"layout,omitempty"`
	// NoViews is why the layout is not Views.
	NoViews    *Blocker    `json:"noViews,omitempty"`
	Components []Component `json:"components,omitempty"`
	Functions  []string    `json:"functions,omitempty"`
	Systems    []System    `json:"systems,omitempty"`
	Passes     []Pass      `json:"passes,omitempty"`
	// Blockers explain an outcome short of Lifted.
	Blockers []Blocker `json:"blockers,omitempty"`
	// Fields and Uses are the field-by-function matrix. Only an analysis fills them.
	Fields []string `json:"fields,omitempty"`
	Uses   []Use    `json:"uses,omitempty"`
}

// Component is a group of fields that are used together.
type Component struct {
	Name   string   `json:"name"`
	Fields []string `json:"fields"`
}

// System runs a pure function over a component's columns.
type System struct {
	Name      string   `json:"name"`
	Function  string   `json:"function"`
	Component string   `json:"component"`
	Reads     []string `json:"reads,omitempty"`
	Writes    []string `json:"writes,omitempty"`
	Inputs    []string `json:"inputs,omitempty"` // the outside values that it takes
}

// Pass is a per-frame loop that updates objects of the type.
type Pass struct {
	Position  Position `json:"position"`
	Function  string   `json:"function"` // as a CPU profile names it: main.(*Game).Update
	Container string   `json:"container"`
	// Calls lists the type's methods that the loop calls, named like Function.
	Calls   []string `json:"calls,omitempty"`
	EndLine int      `json:"endLine"`
	System  string   `json:"system,omitempty"` // empty if nothing of the pass was lifted
	// Kept explains each statement that writes the object's fields and stays in container order.
	Kept []Blocker `json:"kept,omitempty"`
}

// Use lists the type's fields that one function reads and writes in its own body.
type Use struct {
	Function string   `json:"function"`
	Reads    []string `json:"reads,omitempty"`
	Writes   []string `json:"writes,omitempty"`
}

// Blocker is a line that holds a port back.
type Blocker struct {
	Position Position `json:"position"`
	Reason   string   `json:"reason"`
	Remedy   string   `json:"remedy"`
	// Edit is the remedy as a diff, where it is mechanical. It is never applied unasked.
	Edit string `json:"edit,omitempty"`
}

// Position is a line of the game as it was before the port.
type Position struct {
	File string `json:"file"` // relative to the module's root, with forward slashes
	Line int    `json:"line"`
}

// String gives the position as file:line.
func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }
