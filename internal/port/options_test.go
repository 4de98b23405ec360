package port

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/port/report"
)

const twoTypes = `package main

type Ball struct{ x, vx float64 }

type Clock struct{ ticks, step int }

type Wall struct{ x float64 }

var (
	balls  []*Ball
	clocks []*Clock
)

func update() {
	for _, b := range balls {
		b.x += b.vx
	}
	for _, c := range clocks {
		c.ticks += c.step
	}
}

func main() {
	for {
		update()
	}
}
`

func TestASecondTypeJoinsTheFirstOnesWorld(t *testing.T) {
	for _, stage := range []Stage{Hybrid, Full} {
		first, r := game{"main.go": twoTypes}.port(t, Options{Stage: stage, Types: []string{"Ball"}, Names: map[string]string{"world": "arena"}})
		require.Len(t, r.Types, 1)

		const edit = "p.x += v.vx * 2 // the owner's change"
		first["systems.go"] = strings.Replace(first["systems.go"], "p.x += v.vx", edit, 1)
		second, r := first.port(t, Options{})
		assert.Contains(t, second["systems.go"], edit)
		assert.Contains(t, second["main.go"], "arena.Run(&clocks, clockSystems)")
		assert.Equal(t, []bool{true, false}, []bool{r.Types[0].Earlier, r.Types[1].Earlier})
	}
}

func TestTypesThatArePortedOnDifferentDaysShareComponentsAndSystems(t *testing.T) {
	alike := strings.NewReplacer("ticks, step int", "x, vx float64", "c.ticks += c.step", "c.x += c.vx").Replace(twoTypes)
	together, _ := game{"main.go": alike}.port(t, Options{})
	first, _ := game{"main.go": alike}.port(t, Options{Types: []string{"Ball"}})
	second, _ := first.port(t, Options{})
	assert.Equal(t, together["components.go"], second["components.go"])
	assert.Equal(t, 1, strings.Count(second["systems.go"], "p.x += v.vx"))
	assert.Contains(t, second["systems.go"], "bridge.NewSystems[Clock](moveSystem)")
}

func TestSplitThenHybridKeepsTheComponentsAndFunction(t *testing.T) {
	split, r := game{"main.go": twoTypes}.port(t, Options{Stage: Split, Types: []string{"Ball"}})
	assert.Equal(t, report.Split, r.Types[0].Outcome)
	assert.NotContains(t, fmt.Sprint(split), "molt")
	stepwise, r := split.port(t, Options{Types: []string{"Ball"}})
	assert.Equal(t, report.Views, r.Types[0].Layout)
	assert.Equal(t, []report.Component{{Name: "Position", Fields: []string{"x"}}, {Name: "Velocity", Fields: []string{"vx"}}}, r.Types[0].Components)
	assert.Contains(t, stepwise["systems.go"], "p[i] = move(p[i], v[i])")
	assert.Equal(t, 1, strings.Count(fmt.Sprint(stepwise), "p.x += v.vx"))
}

func TestALaterPortSeesWhatAnEarlierSystemWrites(t *testing.T) {
	nested := game{"main.go": `package main

type Spark struct{ x, vx float64 }

type Torch struct{ glow float64 }

var sparks, torches = []*Spark{{vx: 1}}, []*Torch{{}, {}}

func fly() {
	for _, s := range sparks {
		s.x += s.vx
	}
}

func main() {
	for {
		for _, t := range torches {
			t.glow += sparks[0].x
			fly()
		}
	}
}
`}
	first, r := nested.port(t, Options{Types: []string{"Spark"}})
	require.Equal(t, report.Lifted, r.Types[0].Outcome)
	_, r = first.port(t, Options{Types: []string{"Torch"}})
	assert.Equal(t, report.Tracked, r.Types[0].Outcome)
}

func TestAStepIsNamedAfterItsMethod(t *testing.T) {
	source := strings.Replace(twoTypes, "b.x += b.vx", "b.applyDrift()", 1) + "func (b *Ball) applyDrift() { b.x += b.vx }\n"
	_, r := game{"main.go": source}.port(t, Options{Types: []string{"Ball"}})
	system := r.Types[0].Systems[0]
	assert.Equal(t, []string{"applyDrift", "applyDriftSystem"}, []string{system.Function, system.Name})
}

func TestChosenNames(t *testing.T) {
	ported, r := game{"main.go": twoTypes}.port(t, Options{Names: map[string]string{"Position": "Place", "move": "fly"}})
	assert.Contains(t, ported["components.go"], "type Place struct")
	assert.Equal(t, report.System{Name: "flySystem", Function: "fly", Component: "Place", Reads: []string{"x", "vx"}, Writes: []string{"x"}}, r.Types[0].Systems[0])
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"no struct type Bal; did you mean Ball?":            {Types: []string{"Bal"}},
		"no struct type main.Clok; did you mean main.Clock": {Types: []string{"main.Clok"}},
		"no function updte; did you mean update?":           {Frame: "updte"},
		"Position=Wall: package main uses that name":        {Names: map[string]string{"Position": "Wall"}},
		"that is not a Go name":                             {Names: map[string]string{"Position": "a b"}},
		"nothing called Pasition; did you mean Position":    {Names: map[string]string{"Pasition": "Flight"}},
	} {
		_, err := port(t.Context(), game{"main.go": twoTypes}.load(t), opts)
		assert.ErrorContains(t, err, want)
	}
}

func TestTypeNamesMayBeSpelledSeveralWays(t *testing.T) {
	for _, name := range []string{"Ball", "ball", "*Ball", "main.Ball", "example.com/game.Ball"} {
		_, r := game{"main.go": twoTypes}.port(t, Options{Types: []string{name, "Ball"}})
		require.Len(t, r.Types, 1, name)
		assert.Equal(t, "main.Ball", r.Types[0].Name)
	}
}

func TestATypeThatNoLoopUpdatesIsRefused(t *testing.T) {
	ported, r := game{"main.go": twoTypes}.port(t, Options{Types: []string{"Wall"}})
	assert.Equal(t, twoTypes, ported["main.go"])
	assert.Equal(t, report.Refused, r.Types[0].Outcome)
	assert.Contains(t, r.Types[0].Blockers[0].Reason, "no loop of the frame")
}

func TestTheFrameCanBeNamed(t *testing.T) {
	noLoop := game{"main.go": strings.Replace(twoTypes, "for {\n\t\tupdate()\n\t}", "_ = update", 1)}
	_, err := port(t.Context(), noLoop.load(t), Options{})
	require.ErrorContains(t, err, "--frame")
	_, r := noLoop.port(t, Options{Frame: "main.update"})
	assert.Len(t, r.Types, 2)
}

func TestUses(t *testing.T) {
	p, err := port(t.Context(), game{"main.go": twoTypes}.load(t), Options{})
	require.NoError(t, err)
	p.first.addUses(p.report)
	assert.Equal(t, []string{"x", "vx"}, p.report.Types[0].Fields)
	assert.Equal(t, []report.Use{{Function: "main.update", Reads: []string{"x", "vx"}, Writes: []string{"x"}}}, p.report.Types[0].Uses)
}

func TestAMissingPackageIsReportedWithoutItsUses(t *testing.T) {
	base, err := baseProgram()
	require.NoError(t, err)
	const text = "package main\n\nimport \"example.com/engine/v2\"\n\nfunc main() { engine.Run() }\n"
	_, err = base.With(map[string][]byte{filepath.Join(base.Dir, "main.go"): []byte(text)})
	require.ErrorContains(t, err, "main.go:3:8: could not import example.com/engine/v2")
	assert.NotContains(t, err.Error(), "undefined")
}

func TestABlockCommentWithCRLFMovesWhole(t *testing.T) {
	const text = `package main

type Ball struct{ x, vx int }

/*
Update moves
the ball.
*/
func (b *Ball) Update() {
	b.x += b.vx
	println(b.x)
}

type Game struct{ balls []*Ball }

func (g *Game) Update() {
	for _, b := range g.balls {
		b.Update()
	}
}

func main() {
	for g := new(Game); ; {
		g.Update()
	}
}
`
	clean, _ := game{"main.go": text}.port(t, Options{})
	windows, _ := game{"main.go": strings.ReplaceAll(text, "\n", "\r\n")}.port(t, Options{})
	assert.Contains(t, clean["main.go"], "world.Run(")
	assert.Equal(t, clean["main.go"], strings.ReplaceAll(windows["main.go"], "\r\n", "\n"))
}

func TestPointsThatNoLoopChangesOrDrawsAreNoObjects(t *testing.T) {
	_, r := game{"main.go": `package main

type offset struct{ x, y int }

type Wall struct{ x, y, width int }

var (
	corners = []offset{{0, 0}, {1, 0}}
	walls   = []Wall{{width: 1}, {x: 2}}
	reach   int
)

func main() {
	for {
		for _, c := range corners {
			reach += c.x + c.y
		}
		for _, w := range walls {
			reach -= w.x + w.width
		}
	}
}
`}.port(t, Options{})
	require.Len(t, r.Types, 1)
	assert.Equal(t, "main.Wall", r.Types[0].Name)
}
