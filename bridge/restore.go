package bridge

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// stagedGame is a save that has been read and checked, and has changed nothing yet.
type stagedGame struct {
	savedBridge
	tree            friend.StagedTree
	world           friend.StagedWorld
	commitConverter func()
}

func (b *Bridge) restore(save []byte, how friend.Restoring, find deep.FindFunc) error {
	staged, err := b.stage(save, find)
	if err != nil {
		return fmt.Errorf("bridge: cannot restore the game: %w", err)
	}
	// The last hooks run first, so that nothing they do reaches the restored game.
	for first := true; first || b.tree.Len() > 0; first = false {
		b.tree.Clear()
		if how == friend.Restart {
			b.schedule.Stop(b.world)
		}
		b.comeToRest()
	}
	b.restoring = true
	staged.world.Commit(how)
	b.restoring = false
	staged.tree.Commit(how)
	b.TimeScale = staged.TimeScale
	for _, l := range staged.Links {
		p := &pair{object: l.Object, entity: l.Entity, lifetime: l.Lifetime, paused: l.Paused}
		b.links.add(p)
		b.links.mark(p, staleSyncs)
	}
	b.follow()
	b.unmarkOrphans()
	staged.commitConverter()
	staged.tree.Announce()
	return nil
}

func (b *Bridge) stage(save []byte, find deep.FindFunc) (*stagedGame, error) {
	body, _, err := saveFormat.Open(save)
	if err != nil {
		return nil, err
	}
	d := &deep.Decoder{Bytes: body, Finders: []deep.FindFunc{b.provided.find}}
	if find != nil {
		d.Finders = append(d.Finders, find)
	}
	s := &stagedGame{world: friend.SnapshotsOf(b.world).Stage(d), tree: friend.TreeOf(b.tree).Stage(d), commitConverter: func() {}}
	s.tree.ReadTree()
	d.Column(d.TypeOf(savedBridgePlan), unsafe.Pointer(&s.savedBridge), 1)
	switch {
	case d.Err != nil:
	case s.Converter && b.converter == nil:
		d.Fail(errors.New("it was saved with a Converter, and this game has none; call convert.New first"))
	case s.Converter:
		s.commitConverter = b.converter.Read(d)
	}
	world := s.world.Read()
	if s.tree.ReadStrays(); d.Require(len(d.Bytes) == 0, "it goes on after its end") {
		d.Require(s.linksAreSound(world.(*ecs.World)), "objects and entities do not agree")
		d.Require(isTimeScale(s.TimeScale), "its time scale is out of range")
	}
	return s, d.Err
}

func isTimeScale(scale float64) bool { return scale >= 0 && !math.IsInf(scale, 0) }

func (s *stagedGame) linksAreSound(w *ecs.World) bool {
	marks, objects, last := ecs.LookupOf[HasObject](w), map[*gameobject.Object]bool{}, -1
	for _, l := range s.Links {
		if !s.tree.Holds(l.Object) || objects[l.Object] || !w.Alive(l.Entity) || !marks.Has(l.Entity) || l.Entity.Index() <= last {
			return false
		}
		for _, c := range l.Paused {
			if _, ok := deep.ReferenceTo(c); !ok && c != nil {
				return false
			}
		}
		objects[l.Object], last = true, l.Entity.Index()
	}
	return true
}
