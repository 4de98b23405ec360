package inspector

import (
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/frametest"
)

func TestMain(m *testing.M) { frametest.Main(m) }

type (
	Distance struct{ Value float64 }
	Speed    struct{ Value float64 }
	Hit      struct{}
	Score    struct{ points int }

	Enemy struct {
		Distance, Haste float64
		secret          string
	}
)

func approach(d Distance, s Speed) Distance { return Distance{d.Value - s.Value} }

// hybridGame has one linked object, Wave/Bat, and some entities without objects.
func hybridGame(t require.TestingT, others int) (*bridge.Bridge, *gameobject.Object) {
	b := bridge.New(
		ecs.Update2(approach),
		ecs.NewSystem("shoot", func(s *ecs.Setup) func() {
			hits, score := ecs.EventsOf[Hit](s), ecs.Resource[Score](s)
			return func() { hits.Send(Hit{}); score.points += 10 }
		}).In(ecs.Initialization),
	)
	bridge.ToObject(b, func(d *Distance) *float64 { return &d.Value }, func(e *Enemy) *float64 { return &e.Distance })
	bridge.ToEntity(b, func(e *Enemy) *float64 { return &e.Haste }, func(s *Speed) *float64 { return &s.Value })
	ecs.NewSpawner(b.World(), Distance{}).SpawnBatch(others, nil)
	wave, bat := b.Tree().Add(gameobject.New("Wave")), b.Tree().Add(gameobject.New("Bat", &Enemy{Haste: 2, secret: "hungry"}))
	require.NoError(t, bat.SetParent(wave))
	require.NoError(t, b.Link(bat, b.World().Spawn(Distance{100}, Speed{})))
	require.NoError(t, b.Step(1))
	return b, bat
}

type (
	Motion struct{ x, vx float64 }
	Fuse   struct{ left int }
	Spark  struct {
		*Motion
		Fuse
		name string
		link bridge.Link
	}
)

func moveSparks(rows bridge.Rows) {
	for column := range bridge.Column[Motion](rows) {
		for i := range column {
			column[i].x += column[i].vx
		}
	}
}

// portedGame is what molt port writes.
func portedGame(n int) (world *ecs.World, update func()) {
	world = ecs.NewWorld()
	set := bridge.NewSet(world, bridge.Bind(
		bridge.Linked(func(s *Spark) *bridge.Link { return &s.link }),
		bridge.View(func(s *Spark) **Motion { return &s.Motion }),
		bridge.Copy(func(s *Spark) *Fuse { return &s.Fuse }),
	))
	sparks := make([]*Spark, n)
	for i := range sparks {
		sparks[i] = &Spark{Motion: &Motion{x: float64(i), vx: 0.5}, Fuse: Fuse{9}, name: "ember"}
	}
	return world, func() {
		for batch := range bridge.Track(set, &sparks) {
			moveSparks(batch)
		}
	}
}

func panelOf[S Subject](subject S) *panel { return newPanel(follow(subject)()) }

var testSize = image.Pt(200, 30)

// look shows the panel with some input, then again without, and returns what it says.
func look(p *panel, in grid.Input) string {
	p.grid.Input = in
	p.show(testSize)
	p.grid.Input = grid.Input{}
	p.show(testSize)
	return p.grid.String()
}

// click clicks on the first place where the panel shows the text.
func click(t require.TestingT, p *panel, text string) string {
	shown := look(p, grid.Input{})
	for y, line := range strings.Split(shown, "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return look(p, grid.Input{Cursor: image.Pt(len([]rune(before)), y), Clicked: true})
		}
	}
	require.Failf(t, "not shown", "%q is not in\n%s", text, shown)
	return ""
}
