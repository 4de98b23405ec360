package effects_test

import (
	"go/ast"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

const libraryWithCgo = `package gfx

// #include <stdlib.h>
import "C"

import (
	"math"
	"math/rand"
)

type Vec struct{ X, Y float64 }

var wind float64

func Add(a, b Vec) Vec         { return Vec{X: a.X + b.X, Y: a.Y + b.Y} }
func Reach(a, b Vec) float64   { return math.Hypot(Add(a, b).X, max(a.Y, b.Y)) }
func Blown(a Vec) Vec          { return Add(a, Vec{X: wind}) }
func Shaken(a Vec) Vec         { return Add(a, Vec{X: rand.Float64()}) }
func Native(a Vec) Vec         { return Add(a, Vec{X: float64(C.rand())}) }
func Twice(a Vec) Vec          { return Native(Native(a)) }
func Logged(a Vec) Vec         { println(a.X); return a }
`

func TestThePlainMathsOfALibraryWithCgoIsPure(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":     "module example.com/game\n\ngo 1.24\n\nrequire example.com/gfx v0.0.0\n\nreplace example.com/gfx => ./gfx\n",
		"gfx/go.mod": "module example.com/gfx\n\ngo 1.24\n",
		"gfx/gfx.go": libraryWithCgo,
		"main.go": `package main
import "example.com/gfx"
func main() {
	var v gfx.Vec
	gfx.Add(v, v); gfx.Reach(v, v); gfx.Blown(v); gfx.Shaken(v); gfx.Native(v); gfx.Twice(v); gfx.Logged(v)
}`,
	} {
		fixture.Write(t, filepath.Join(dir, name), text)
	}
	prog, err := load.Game(t.Context(), load.Config{Dir: dir, Package: "example.com/game", Env: append(os.Environ(), "GOWORK=off")})
	require.NoError(t, err)
	p := effects.New(syntax.New(prog))
	for name, isPure := range map[string]bool{"Add": true, "Reach": true, "Blown": false, "Shaken": false, "Native": false, "Twice": false, "Logged": false} {
		assert.Equal(t, isPure, p.Of(effects.Scope{}, sourcetest.Find[*ast.CallExpr](t, prog, "gfx."+name)).Pure(), name)
	}
}
