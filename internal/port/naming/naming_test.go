package naming_test

import (
	"go/ast"
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

func fields(t *testing.T, declarations string) []*types.Var {
	t.Helper()
	return syntax.Fields(sourcetest.Type(t, sourcetest.Load(t, "type Vec struct{ x, y int }\ntype Ball struct{"+declarations+"}"), "Ball"))
}

func TestFamily(t *testing.T) {
	for declarations, want := range map[string]string{
		"x, Y, posX, pos_y, xPos, posx int; pos Vec; location [2]int; p complex128": naming.Position,
		"vx, dy, VX, speedY, x_vel float64; vel *Vec":                               naming.Velocity,
		"ax, accelY float64": naming.Acceleration,
		"fromx, fromY int":   "From",
		"Vec":                "Vec",
		"max, index, energy, width, XP int; x string; size Vec; pos []int": "",
	} {
		for _, field := range fields(t, declarations) {
			assert.Equal(t, want, naming.Family(field), field.Name())
		}
	}
}

func TestAWrapperLeavesTheNameToItsPart(t *testing.T) {
	for declarations, want := range map[string]bool{
		"Vec; x int": true, "hitBox Vec; x int": true, "look Vec; pos Vec": true, "vel Vec; x int": false, "target Vec; x int": false,
	} {
		pair := fields(t, declarations)
		assert.Equal(t, want, naming.IsWrapper(pair[0], pair[1]), declarations)
	}
}

func TestTopicGoesByWholeWords(t *testing.T) {
	for name, want := range map[string]string{"maxHP": "Health", "spawn_time": "Timer", "rotSpeed": "Spin", "damage": "", "carrot": ""} {
		assert.Equal(t, want, naming.Topic(fields(t, name+" int")[0]), name)
	}
}

func TestTitle(t *testing.T) {
	for name, want := range map[string]string{"spawn_time": "SpawnTime", "owner_id": "OwnerID", "_": "Value"} {
		assert.Equal(t, want, naming.Title(name))
	}
}

func TestTheBestNameForAComponent(t *testing.T) {
	for declarations, want := range map[string]string{
		"vx, vy int": "Velocity", "hp int": "Health", "angle, spin int": "Spin", "angle int": "Angle", "id int": "BallID",
	} {
		all := fields(t, declarations)
		assert.Equal(t, want, naming.Component("Ball", all[0], all)[0], declarations)
	}
}

func TestVerb(t *testing.T) {
	for _, c := range []struct {
		field string
		deed  naming.Deed
		want  string
	}{
		{"x", naming.Deed{Reads: []string{naming.Velocity}}, "move"},
		{"x", naming.Deed{Conditional: true}, "confine"},
		{"vx", naming.Deed{Conditional: true, Negates: true}, "bounce"},
		{"vx", naming.Deed{Scales: true}, "damp"},
		{"vy", naming.Deed{Rises: true}, "accelerate"},
		{"ttl", naming.Deed{Falls: true}, "age"},
		{"fuel", naming.Deed{Falls: true}, "reduceFuel"},
		{"fuel", naming.Deed{}, "updateFuel"},
		{"vx", naming.Deed{Resets: true}, "resetVelocity"},
		{"y", naming.Deed{Conditional: true, Rises: true}, "move"},
	} {
		c.deed.Field = fields(t, c.field+" int")[0]
		assert.Equal(t, c.want, naming.Verb(c.deed))
	}
}

const crowded = `import ("math"; . "example.com/game/sky")
var Position, _ = math.Pi, Star
func main() { speed := 1; print(speed) }
-- sky/sky.go --
package sky
var Star int
`

func TestDeclareTakesTheFirstFreeName(t *testing.T) {
	ix := syntax.New(sourcetest.Load(t, crowded))
	main, r := ix.Target.Types, naming.NewRegistry(ix, nil)
	assert.Equal(t, "Location", r.Declare(main, []string{"Position", "math", "Star", "gamepad", "len", "go", "bridge", "Location"}, nil))
	assert.Equal(t, "Location2", r.Declare(main, []string{"Position", "Location"}, nil))
	assert.Equal(t, "b", r.Declare(main, []string{"a", "b"}, func(name string) bool { return name != "a" }))
	assert.Equal(t, "Place", r.Declare(main.Imports()[1], []string{"Position", "Place"}, nil), "main imports it with a dot")
}

func TestDeclareTakesTheNameThatItIsTold(t *testing.T) {
	ix := syntax.New(sourcetest.Load(t, crowded))
	for told, fault := range map[string]string{
		"Flight":   "",
		"2fast":    "--name Motion=2fast: that is not a Go name",
		"Position": "--name Motion=Position: package main uses that name already",
	} {
		r := naming.NewRegistry(ix, map[string]string{"Motion": told})
		assert.Equal(t, told, r.Declare(ix.Target.Types, []string{"Motion"}, nil))
		assert.Equal(t, []string{"Motion"}, r.Proposed)
		if fault == "" {
			assert.NoError(t, r.Err)
		} else {
			assert.EqualError(t, r.Err, fault)
		}
	}
}

func TestLocalNames(t *testing.T) {
	ix := syntax.New(sourcetest.Load(t, crowded))
	call, given := sourcetest.Find[*ast.CallExpr](t, ix.Program, "print"), map[string]bool{}
	assert.True(t, naming.Shadowed(ix, call.Pos(), "speed"))
	assert.False(t, naming.Shadowed(ix, call.Pos(), "Position"))
	for _, want := range []string{"pace", "pace2"} {
		assert.Equal(t, want, naming.Local(ix.FuncAround(call), given, "speed", "pace"))
	}
}
