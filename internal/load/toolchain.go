package load

import (
	"context"
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"
)

// ExplainNewerGo returns err, which came from reading Go source, with its likely cause in front if the
// go command in dir is newer than the Go that built molt. Molt's parser and type checker are that Go's,
// and fail on newer syntax, even in the standard library.
func ExplainNewerGo(ctx context.Context, dir string, env []string, err error) error {
	if err == nil {
		return nil
	}
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	cmd.Dir, cmd.Env = dir, env
	out, _ := cmd.Output() // with no answer, err stands as it is
	return explainNewerGo(runtime.Version(), strings.TrimSpace(string(out)), err)
}

func explainNewerGo(builtBy, used string, err error) error {
	// A version may be followed by its experiments, and a development build has none to compare.
	builtBy, _, _ = strings.Cut(builtBy, " ")
	used, _, _ = strings.Cut(used, " ")
	if !version.IsValid(builtBy) || version.Compare(version.Lang(used), version.Lang(builtBy)) <= 0 {
		return err
	}
	return &newerGoError{builtBy, used, err}
}

type newerGoError struct {
	builtBy, used string
	cause         error
}

func (e *newerGoError) Error() string {
	first := e.cause.Error()
	if compile, ok := e.cause.(*CompileError); ok { //nolint:errorlint // only its own heading blames the game
		first = compile.Faults[0]
	}
	return fmt.Sprintf("this molt was built by %s and cannot read the newer Go of %s, which the game is built with. In molt's clone, run\n"+
		"\tGOTOOLCHAIN=%[2]s go install ./cmd/molt\nIt stopped at: %s", e.builtBy, e.used, first)
}

func (e *newerGoError) Unwrap() error { return e.cause }
