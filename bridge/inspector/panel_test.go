package inspector

import (
	"image"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
)

func TestHybridFieldsAreLiveAndShowTheirOwners(t *testing.T) {
	b, bat := hybridGame(t, 3)
	p := panelOf(b)
	assert.Contains(t, click(t, p, "Wave"), "Bat = 3v1")

	shown := click(t, p, "Bat = 3v1")
	assert.Regexp(t, `Distance +98 +ECS, from Distance.Value`, shown)
	assert.Regexp(t, `Haste +2 +object `, shown)
	assert.Regexp(t, `secret +"hungry"`, shown)
	assert.Regexp(t, `Value +98 +ECS: approach`, shown)
	assert.Regexp(t, `Value +2 +object, from Enemy.Haste`, shown)

	require.NoError(t, b.Step(1))
	assert.Regexp(t, `Distance +96 `, look(p, grid.Input{}))

	bat.Destroy()
	require.NoError(t, b.Step(1))
	assert.Contains(t, look(p, grid.Input{}), "Bat (destroyed)")
}

func TestAnEntityRevealsItsObject(t *testing.T) {
	b, _ := hybridGame(t, 3)
	p := panelOf(b)
	assert.Contains(t, look(p, grid.Input{}), "+ Wave")
	assert.Contains(t, click(t, p, "3v1 = Bat"), "- Wave")

	click(t, p, "1v1 Distance")
	b.World().Despawn(p.selected.entity)
	assert.Contains(t, look(p, grid.Input{}), "1v1 despawned")
}

func TestOtherPages(t *testing.T) {
	b, _ := hybridGame(t, 1500)
	p := panelOf(b)
	assert.Regexp(t, `(?s)Initialization +shoot .* ms .*events:Hit resource:Score.*Simulation +approach .* ms +Distance Speed`, click(t, p, "Systems"))

	shown := click(t, p, "Events")
	assert.Regexp(t, `Hit +1 shoot`, shown)
	assert.Regexp(t, `points +10`, shown)

	assert.Regexp(t, `(?s)1 +8 +1 +12% HasObject Distance Speed .*1500 +1500 +2 +100% Distance `, click(t, p, "Archetypes"))
	assert.Contains(t, click(t, p, "HasObject"), `"hungry"`)
}

func TestPortedGame(t *testing.T) {
	world, update := portedGame(5)
	update()
	p := panelOf(world)
	update()

	shown := click(t, p, "Spark = 2v1")
	assert.Regexp(t, ` x +3 +ECS, viewed`, shown)
	assert.Regexp(t, `left +9 +object, lent to ECS`, shown)
	assert.Regexp(t, `name +"ember" +object `, shown)
	assert.Regexp(t, ` x +3 +ECS: moveSparks`, shown)
	assert.NotContains(t, shown, "tracked")
	assert.Contains(t, look(p, grid.Input{Move: 1}), "Spark = 3v1  ")
	assert.Equal(t, 3, p.selected.entity.Index())
	assert.NotContains(t, click(t, p, "- Spark"), "Spark = ")

	assert.Regexp(t, `moveSparks .* ms +Motion on 5 rows`, click(t, p, "Systems"))
	p.close()
	p.passes.beginFrame()
	update()
	assert.Empty(t, p.passes.systems, "a closed inspector times nothing")
}

func TestScrollsThroughManyEntities(t *testing.T) {
	world, update := portedGame(100_000)
	update()
	p := panelOf(world)
	inList, scrollbar := image.Pt(60, 5), image.Pt(testSize.X/2-1, testSize.Y-1)

	shown := look(p, grid.Input{Cursor: inList, Scroll: 500})
	assert.Contains(t, shown, " 500v1 = Spark")
	assert.NotContains(t, shown, " 499v1 = Spark")

	look(p, grid.Input{Cursor: scrollbar, Clicked: true})
	assert.Contains(t, click(t, p, "99999v1 = Spark"), "Spark = 99998v1", "the objects follow")
}

func TestLookingChangesNothing(t *testing.T) {
	b, _ := hybridGame(t, 3)
	before := b.World().Hash()
	p := panelOf(b)
	click(t, p, "3v1 = Bat")
	for p.page = range pages {
		p.show(testSize)
	}
	p.close()
	assert.Equal(t, before, b.World().Hash())
}

func TestAnySizeOfWindow(t *testing.T) {
	b, _ := hybridGame(t, 3)
	p := panelOf(b)
	click(t, p, "3v1 = Bat")
	for p.page = range pages {
		for _, window := range []image.Point{{1, 1}, {20, 500}, {500, 20}, {84, 48}, {3840, 2160}} {
			assert.NotPanics(t, func() { p.show(place(window, 2).cells()) }, window)
		}
	}
}

type loud int

func (loud) String() string { panic("the inspector called a method of the game's") }

func TestFieldsOfAnyValue(t *testing.T) {
	type ring struct {
		*ring
		N int
	}
	loop := &ring{}
	loop.ring = loop
	nested := []any{nil}
	nested[0] = nested
	value := struct {
		noise  loud
		wait   time.Duration
		target ecs.Entity
		many   []int
		table  map[int]int
		nested []any
		next   *ring
		none   error
		inner  struct{ at [2]float32 }
		*Motion
	}{wait: time.Second, target: ecs.NewWorld().Spawn(), many: make([]int, 1e6), table: map[int]int{1: 1}, nested: nested, next: loop}

	got := map[string]string{}
	for _, f := range fieldsOf(reflect.ValueOf(value)) {
		got[f.path] = f.value
	}
	assert.Equal(t, map[string]string{
		"noise": "0", "wait": "1s", "target": "0v1", "many": "1000000: [0 0 0 0 ...]", "table": "map of 1",
		"nested": "1: [1: [1: [...]]]", "next": "*ring", "none": "nil", "inner.at": "2: [0 0]", "Motion": "nil",
	}, got)
	assert.Len(t, fieldsOf(reflect.ValueOf(loop)), maxDepth+1)
}

func BenchmarkOpenPanel(b *testing.B) {
	world, update := portedGame(100_000)
	update()
	p := panelOf(world)
	click(b, p, "Spark = 2v1")
	for b.Loop() {
		p.show(testSize)
	}
}
