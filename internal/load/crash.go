package load

import (
	"fmt"
	"go/token"
	"runtime/debug"
)

// A Crash is a panic inside molt, as an error.
type Crash struct {
	Cause any
	// Line is the game's file and line that molt was working on, if that is known.
	Line  string
	Stack []byte
}

// Crashed returns the crash for what recover gave. Call it from the deferred function, while the stack
// still shows the panic.
func Crashed(recovered any) *Crash {
	if crash, ok := recovered.(*Crash); ok {
		return crash
	}
	return &Crash{Cause: recovered, Stack: debug.Stack()}
}

// Error puts the blame on molt, and ends with the stack for a bug report.
func (c *Crash) Error() string {
	where := ""
	if c.Line != "" {
		where = " while it worked on " + c.Line
	}
	return fmt.Sprintf("molt crashed%s: %v\nThe fault is molt's, not the game's. Please report it, with this stack:\n\n%s", where, c.Cause, c.Stack)
}

// Blame is for defer. It adds the game's line at pos to a panic that passes through, unless the panic has
// a line already.
func (p *Program) Blame(pos token.Pos) {
	recovered := recover()
	if recovered == nil {
		return
	}
	crash := Crashed(recovered)
	if crash.Line == "" && pos.IsValid() {
		crash.Line = p.Position(pos).String()
	}
	panic(crash)
}
