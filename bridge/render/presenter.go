package render

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/internal/queue"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// A Presenter draws the entities that have a [Sprite] and a
// [transform.LocalToWorld]: by layer, then in spawn order, leaving out those
// that are off the screen. The pixels are those of one DrawImage for each.
//
// It runs a Presentation system of its own when it is asked to draw, so it
// sees the camera and the entities as the frame's update left them. If started
// systems are still writing either component, it waits for them.
type Presenter struct {
	// Camera may be changed at any time. Begin and Draw read it.
	Camera Camera

	world    *ecs.World
	schedule *ecs.Schedule
	stage    stage
	entries  entries
	blocks   []block
	next     int // the first block with something left to draw
	queue    queue.Queue
}

// NewPresenter returns a presenter for the sprites of world that meet the
// terms. Schedule [transform.Propagate] to keep their matrices up to date.
func NewPresenter(world *ecs.World, terms ...ecs.Term) *Presenter {
	p := &Presenter{world: world}
	terms = append(slices.Clip(terms), ecs.Reads[transform.LocalToWorld](), ecs.Reads[Sprite]())
	p.schedule = ecs.NewSchedule(ecs.NewSystem("render.Presenter", func(s *ecs.Setup) func() {
		sprites := ecs.NewQuery2[transform.LocalToWorld, Sprite](s, terms...)
		fill := func(start, end int) { p.blocks[start/blockSize].fill(&p.stage, p.entries.list[start:end]) }
		return func() {
			p.entries.collect(sprites)
			n := len(p.entries.list)
			p.blocks = withLen(p.blocks, (n+blockSize-1)/blockSize)
			s.World().Parallel(n, blockSize, fill)
		}
	}).In(ecs.Presentation))
	return p
}

// Draw draws the sprites, and among them the objects of a tree, which may be
// nil. Each layer has its sprites first and then its objects.
func (p *Presenter) Draw(screen *ebiten.Image, objects *gameobject.Tree) {
	p.Begin(screen)
	if objects != nil {
		for o, drawer := range gameobject.Drawers[*ebiten.Image](objects) {
			p.DrawThrough(o.Layer)
			drawer.Draw(o, screen)
		}
	}
	p.End()
}

// Begin works out a frame and draws nothing yet. With [Presenter.DrawThrough]
// and [Presenter.End], it lets a game put its own drawing between the layers.
// Changes to the world after Begin show in the next frame.
func (p *Presenter) Begin(screen *ebiten.Image) {
	if screen == nil {
		panic("render: a Presenter cannot draw on a nil image; pass the screen")
	}
	p.stage = stage{
		screen: screen, bounds: quad.RectOf(screen.Bounds()),
		view: p.Camera.view(), moved: p.Camera != Camera{},
	}
	p.next = 0
	p.schedule.RunGroup(p.world, ecs.Presentation)
}

// DrawThrough draws the sprites of this layer and the lower ones, unless they are drawn already.
func (p *Presenter) DrawThrough(layer int) {
	if p.stage.screen == nil {
		panic("render: Presenter.DrawThrough or End without a Presenter.Begin before it")
	}
	for p.next < len(p.blocks) && p.blocks[p.next].drawThrough(layer, &p.queue) {
		p.next++
	}
	p.queue.Flush()
}

// End draws the sprites that are left.
func (p *Presenter) End() {
	p.DrawThrough(math.MaxInt)
	p.stage.screen = nil
}

// withLen returns s with length n, and keeps what its spare capacity holds.
func withLen[T any](s []T, n int) []T {
	s = s[:cap(s)]
	return slices.Grow(s, max(n-len(s), 0))[:n]
}
