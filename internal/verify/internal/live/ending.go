package live

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

// An Ending says how a game ended.
type Ending struct {
	Way     Way
	Status  int    // of an exit
	Message string // the game's last words, or how long it hung
	Place   string // the innermost line of the game's, if a stack was printed
}

// A Way is a way to end.
type Way int

// The ways. Only a game that exits still shows its last state.
const (
	Exits Way = iota
	Panics
	Hangs
)

// Clean reports whether the game ended as it meant to.
func (e *Ending) Clean() bool { return e.Way == Exits && e.Status == 0 }

// String describes the ending, or with a nil e that there is none.
func (e *Ending) String() string {
	var text string
	switch {
	case e == nil:
		return "goes on"
	case e.Clean():
		return "ends"
	case e.Way == Exits:
		text = fmt.Sprint("exits with status ", e.Status)
	case e.Way == Panics:
		text = "panics"
	default:
		text = "hangs"
	}
	if e.Place != "" {
		text += " at " + e.Place
	}
	if e.Message != "" {
		text += " (" + e.Message + ")"
	}
	return text
}

// logPrefix is the date that package log prints, which is the pinned clock's.
var logPrefix = regexp.MustCompile(`^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `)

func exit(status int, stderr string) *Ending {
	stderr = strings.TrimSpace(stderr)
	last := stderr[strings.LastIndex(stderr, "\n")+1:]
	return &Ending{Way: Exits, Status: status, Message: logPrefix.ReplaceAllString(last, "")}
}

var panicLine = regexp.MustCompile(`(?m)(?:panic|fatal error): (.*)$`)

func crash(state *os.ProcessState, stderr, module string) *Ending {
	ending := &Ending{Way: Panics, Message: state.String(), Place: innermost(stderr, module)}
	if match := panicLine.FindStringSubmatch(stderr); match != nil {
		ending.Message = strings.TrimSpace(match[1])
	}
	return ending
}

func hang(limit time.Duration, stderr, module string) *Ending {
	return &Ending{Way: Hangs, Message: fmt.Sprint("stopped after ", limit), Place: innermost(stderr, module)}
}

// innermost finds the first of the module's lines in a stack trace.
func innermost(trace, module string) string {
	match := regexp.MustCompile(`\n\t` + regexp.QuoteMeta(module) + `/(\S+\.go:\d+)`).FindStringSubmatch(trace)
	if match == nil {
		return ""
	}
	return match[1]
}
