package scene

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/molt/molt/internal/suggest"
)

// Error is a fault in a scene file.
type Error struct {
	File string
	// Line counts from 1. It is 0 for a fault of the file as a whole.
	Line int
	// Path leads to the value, as in "objects[2].components.Enemy.speed".
	Path string
	// Err is the cause.
	Err error
}

// Error returns "file:line: path: cause".
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	if e.Path != "" {
		place += ": " + e.Path
	}
	return place + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// unknown describes a name that is not among the known ones.
func unknown(noun, name string, known iter.Seq[string]) error {
	nearest, ok := suggest.Nearest(name, slices.Sorted(known))
	if !ok {
		return fmt.Errorf("unknown %s %s: there are none", noun, quote(name))
	}
	return fmt.Errorf("unknown %s %s: did you mean %s?", noun, quote(name), quote(nearest)) //nolint:staticcheck // it is a question
}

// quote shows a file's text in a message.
func quote(s string) string { return strconv.Quote(clip(s, 60)) }

func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "..."
}
