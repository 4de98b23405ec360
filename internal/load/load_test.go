package load

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

// The module's path is also the name of a file in it.
const rocks = "-- go.mod --\nmodule rocks.go\n\ngo 1.23\n-- rocks.go --\npackage main\n\nfunc main() {}\n\nfunc drift() {}\n"

func loadRocks(t *testing.T) *Program {
	prog, err := Game(t.Context(), Config{Dir: fixture.Folder(t, rocks), Package: "rocks.go"})
	require.NoError(t, err)
	return prog
}

func TestAModulePathThatEndsInGo(t *testing.T) {
	assert.Equal(t, "rocks.go", loadRocks(t).Target.PkgPath)
}

func TestACrashNamesTheInnermostLine(t *testing.T) {
	prog := loadRocks(t)
	scope := prog.Target.Types.Scope()
	defer func() {
		message := Crashed(recover()).Error()
		assert.Contains(t, message, "molt crashed while it worked on rocks.go:5: no such field\n")
		assert.Contains(t, message, "TestACrashNamesTheInnermostLine")
	}()
	defer prog.Blame(scope.Lookup("main").Pos())
	defer prog.Blame(scope.Lookup("drift").Pos())
	panic("no such field")
}

func TestOnlyANewerGoIsBlamed(t *testing.T) {
	cause := &CompileError{Faults: []string{"rand.go:9:1: method must have no type parameters"}}
	newer := explainNewerGo("go1.26.8 X:greenteagc", "go1.27.3", cause)
	require.ErrorContains(t, newer, "built by go1.26.8 and cannot read the newer Go of go1.27.3")
	require.ErrorContains(t, newer, "\tGOTOOLCHAIN=go1.27.3 go install ./cmd/molt\n")
	assert.NotContains(t, newer.Error(), "the game does not compile")
	require.ErrorIs(t, newer, cause)
	for _, used := range []string{"go1.26.9", "go1.25.0", ""} {
		assert.Same(t, cause, explainNewerGo("go1.26.8", used, cause))
	}
}
