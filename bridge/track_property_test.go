package bridge_test

import (
	"container/list"
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

// twins plays one game twice: through sets, and by plain loops over motes that are never tracked.
type twins struct {
	worlds  [2]*ecs.World
	shelves []*shelf
	motes   []*mote // every one ever made
	plain   map[*mote]*mote
	// Each side numbers the turns of its loops' tails.
	turn, plainTurn int
}

// A shelf is a container. Its slice is the model, and a pass may first pour it into a map or a list.
type shelf struct {
	set     *bridge.Set
	motes   []*mote
	skipNil bool
	indexed map[int]*mote
	listed  list.List
	passing bool
}

func newTwins(binding bridge.Binding, worlds int) *twins {
	g := &twins{worlds: [2]*ecs.World{ecs.NewWorld(), ecs.NewWorld()}, plain: map[*mote]*mote{}}
	common := bridge.NewSet(g.worlds[0], binding)
	g.shelves = []*shelf{
		{set: common}, {set: common}, {set: common},
		{set: bridge.NewSet(g.worlds[0], binding).SkipNil(), skipNil: true},
		{set: bridge.NewSet(g.worlds[worlds-1], binding)},
	}
	return g
}

func (g *twins) make() *mote {
	m := newMote(len(g.motes) + 1)
	g.motes, g.plain[m] = append(g.motes, m), newMote(m.vx)
	return m
}

func (g *twins) edit(t *rapid.T) {
	s := rapid.SampledFrom(g.shelves).Draw(t, "shelf")
	at := rapid.IntRange(0, len(s.motes)).Draw(t, "at")
	end := min(len(s.motes), at+rapid.IntRange(1, 6).Draw(t, "length"))
	switch rapid.IntRange(0, 8).Draw(t, "edit") {
	case 0, 1, 2:
		for range rapid.SampledFrom([]int{1, 2, 5, 40}).Draw(t, "count") {
			s.motes = slices.Insert(s.motes, at, g.make())
		}
	case 3, 4:
		s.motes = slices.Delete(s.motes, at, end)
	case 5:
		slices.Reverse(s.motes[at:])
	case 6:
		other := rapid.SampledFrom(g.shelves).Draw(t, "to")
		moved := slices.DeleteFunc(slices.Clone(s.motes[at:end]), func(m *mote) bool { return m == nil })
		s.motes = slices.Delete(s.motes, at, end)
		other.motes = append(other.motes, moved...)
	case 7:
		if len(g.motes) > 0 {
			s.motes = slices.Insert(s.motes, at, rapid.SampledFrom(g.motes).Draw(t, "again"))
		}
	case 8:
		if s.skipNil {
			s.motes = slices.Insert(s.motes, at, nil)
		}
	}
}

// disturb moves rows about, as hand-written systems do.
func (g *twins) disturb(t *rapid.T) {
	if len(g.motes) == 0 {
		return
	}
	w, set := g.worlds[0], g.shelves[0].set
	e, linked := set.Entity(rapid.SampledFrom(g.motes).Draw(t, "mote"))
	switch choice := rapid.IntRange(0, 7).Draw(t, "disturbance"); {
	case choice == 0:
		w.Shrink()
	case choice == 1:
		ecs.StoreOf[burning](w).SetAll(ecs.NewQuery(w, ecs.With[drift]()), burning{})
	case choice == 2:
		ecs.StoreOf[burning](w).RemoveAll(ecs.NewQuery(w, ecs.With[drift]()))
	case choice == 3:
		set.Release()
	case !linked:
	case choice == 4:
		w.SetAny(e, burning{1})
	case choice == 5:
		w.SetAny(e, ecs.Disabled{})
	case slices.ContainsFunc(g.shelves, func(s *shelf) bool { return s.passing }):
	case choice == 6:
		ecs.StoreOf[drift](w).Remove(e)
		ecs.StoreOf[wear](w).Remove(e)
	case choice == 7:
		w.Instantiate(e)
	}
}

func (g *twins) pass(t *rapid.T) {
	s := rapid.SampledFrom(g.shelves).Draw(t, "shelf")
	order := slices.Clone(s.motes)
	was := s.passing
	s.passing = true
	defer func() { s.passing = was }()

	// Whatever happens between the tracking and the systems must not change which rows they see.
	meddled := false
	meddle := func() {
		if !meddled && rapid.IntRange(0, 3).Draw(t, "meddle") == 0 {
			rapid.SampledFrom([]func(*rapid.T){g.pass, g.edit, g.disturb}).Draw(t, "by")(t)
		}
		meddled = true
	}
	var visited []*mote
	switch rapid.IntRange(0, 5).Draw(t, "source") {
	case 0, 1:
		play(g, bridge.Track(s.set, &s.motes), meddle, &visited)
	case 2:
		slices.Reverse(order)
		play(g, bridge.TrackBackward(s.set, &s.motes), meddle, &visited)
	case 3:
		play(g, bridge.TrackWindow(s.set, slices.Clone(s.motes)), meddle, &visited)
	case 4:
		s.listed.Init()
		for _, m := range s.motes {
			s.listed.PushBack(m)
		}
		play(g, bridge.TrackList(s.set, &s.listed), meddle, &visited)
	case 5:
		s.indexed = map[int]*mote{}
		for i, m := range s.motes {
			s.indexed[i] = m
		}
		play(g, bridge.TrackMap(s.set, s.indexed), meddle, &visited)
		require.Len(t, visited, len(order))
		order = visited
	}
	require.True(t, slices.Equal(order, visited), "the objects came in another order")
	for _, m := range order {
		if m != nil {
			g.plain[m].step()
			g.plainTurn++
			g.plain[m].tail(g.plainTurn)
		}
	}
}

// tail does not commute with step, so it shows any change in their order.
func (m *mote) tail(turn int) { m.vx = (m.vx + m.x + m.age + m.light + turn) % 1009 }

func play[K, V any](g *twins, pass func(func(*bridge.Batch[K, V]) bool), meddle func(), visited *[]*mote) {
	for batch := range pass {
		meddle()
		stepMotes(batch)
		for _, element := range batch.Objects() {
			m := any(element).(*mote)
			if *visited = append(*visited, m); m != nil {
				g.turn++
				m.tail(g.turn)
			}
		}
	}
}

func (g *twins) check(t *rapid.T) {
	for i, m := range g.motes {
		if want := g.plain[m]; *want.drift != *m.drift || want.wear != m.wear || want.light != m.light {
			t.Fatalf("mote %d is %v %v %v, want %v %v %v", i, *m.drift, m.wear, m.light, *want.drift, want.wear, want.light)
		}
	}
}

func TestTrackingAgreesWithThePlainLoop(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	for name, newGame := range map[string]func() *twins{
		"linked":   func() *twins { return newTwins(moteBinding, 2) },
		"linkless": func() *twins { return newTwins(linklessBinding, 1) },
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			g := newGame()
			for range 4 {
				t.Repeat(map[string]func(*rapid.T){"edit": g.edit, "pass": g.pass, "again": g.pass, "disturb": g.disturb, "": g.check})
			}
			for _, s := range g.shelves {
				s.set.Release()
				require.Zero(t, s.set.Len())
			}
			g.check(t)
		}))
	}
}
