package bridge_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

type dial struct {
	needle gameobject.Vec2
	marks  [2]float64
	remote *float64
}

func TestPromise24SyncsThatFightAreRefused(t *testing.T) {
	b := bridge.New()
	bridge.ToObject(b, rangeValue, radarRange)
	assert.PanicsWithValue(t,
		"bridge: the syncs bridge_test.Range.Value -> bridge_test.Radar.Range and bridge_test.Radar.Range -> bridge_test.Range.Value copy bridge_test.Radar.Range both ways; a field has one owner",
		func() { bridge.ToEntity(b, radarRange, rangeValue) })

	bridge.ToObject(b, rangeValue, func(d *dial) *float64 { return &d.needle.Y })
	mark := bridge.ToObject(b, rangeValue, func(d *dial) *float64 { return &d.marks[1] })
	assert.PanicsWithValue(t,
		"bridge: the syncs bridge_test.Range.Value -> bridge_test.dial.needle.Y and transform.Position -> bridge_test.dial.needle both write bridge_test.dial.needle; a field has one owner",
		func() {
			bridge.ToObject(b, func(p *transform.Position) *transform.Position { return p },
				func(d *dial) *transform.Position { return (*transform.Position)(&d.needle) })
		})
	assert.Equal(t, "marks[1]", mark.Fields(bridge.ObjectSide)[0].Path)
	assert.Panics(t, func() { bridge.ToObject(b, rangeValue, func(d *dial) *float64 { return d.remote }) })

	bridge.TransformToObject[Radar](b, bridge.Position)
	bridge.TransformToEntity[Radar](b, bridge.Scale)
	assert.Panics(t, func() { bridge.TransformToEntity[Radar](b) })

	// Syncs of different components fight only on an object that has both.
	bridge.TransformToEntity[dial](b, bridge.Position)
	o, _ := addLinked(t, b, "o", &Radar{})
	stepFrames(t, b, 1)
	gameobject.Add(o, &dial{})
	require.ErrorContains(t, b.Step(tick), `on "o", which has both *bridge_test.Radar and *bridge_test.dial, the syncs`)
}

func TestPromise24AWriteOnTheWrongSideIsReported(t *testing.T) {
	positions := func(b *bridge.Bridge) ecs.Store[transform.Position] {
		return ecs.StoreOf[transform.Position](b.World())
	}
	for field, c := range map[string]struct {
		declare func(*bridge.Bridge)
		write   func(*bridge.Bridge, *gameobject.Object, ecs.Entity) *float64
	}{
		"bridge_test.Radar.Range was written on the object side": {
			func(b *bridge.Bridge) { bridge.ToObject(b, rangeValue, radarRange) },
			func(_ *bridge.Bridge, o *gameobject.Object, _ ecs.Entity) *float64 {
				return &gameobject.Get[*Radar](o).Range
			},
		},
		"bridge_test.Range.Value was written on the entity side": {
			func(b *bridge.Bridge) { bridge.ToEntity(b, radarRange, rangeValue) },
			func(b *bridge.Bridge, _ *gameobject.Object, e ecs.Entity) *float64 {
				return &ecs.StoreOf[Range](b.World()).Edit(e).Value
			},
		},
		"gameobject.Transform.Rotation was written on the object side": {
			func(b *bridge.Bridge) { bridge.TransformToObject[Radar](b) },
			func(_ *bridge.Bridge, o *gameobject.Object, _ ecs.Entity) *float64 { return &o.Transform.Rotation },
		},
		"transform.Position was written on the entity side": {
			func(b *bridge.Bridge) { bridge.TransformToEntity[Radar](b) },
			func(b *bridge.Bridge, _ *gameobject.Object, e ecs.Entity) *float64 { return &positions(b).Edit(e).Y },
		},
	} {
		b := bridge.New()
		c.declare(b)
		o, e := addLinked(t, b, "o", &Radar{}, Range{})
		stepFrames(t, b, 2)
		*c.write(b, o, e) = 7
		require.ErrorContains(t, b.Step(tick), field+` of "o"`)
		assert.Zero(t, *c.write(b, o, e), "the owner wins")
		stepFrames(t, b, 2)
	}
}

func TestUnchangedChunksAreSkippedButStillAudited(t *testing.T) {
	b := bridge.New()
	bridge.ToObject(b, rangeValue, radarRange)
	radars, entities := make([]Radar, 2048), make([]ecs.Entity, 2048)
	for i := range radars {
		_, entities[i] = addLinked(t, b, "o", &radars[i], Range{1})
	}
	stepFrames(t, b, 1)

	radars[2047].Range = 9
	ecs.StoreOf[Range](b.World()).Set(entities[0], Range{2})
	stepFrames(t, b, 1) // audits the first chunk
	assert.Equal(t, []float64{2, 9}, []float64{radars[0].Range, radars[2047].Range})

	require.ErrorContains(t, b.Step(tick), "Radar.Range was written")
	assert.Equal(t, 1.0, radars[2047].Range)
}

func TestASyncToEntitiesMarksOnlyRealChanges(t *testing.T) {
	b, radar := bridge.New(), &Radar{Range: 1}
	bridge.ToEntity(b, radarRange, rangeValue)
	bridge.TransformToEntity[Radar](b)
	o, _ := addLinked(t, b, "o", radar, Range{})
	query := ecs.NewQuery(b.World(), ecs.Changed[Range](), ecs.Changed[transform.Position]())
	changed := func() (n int) {
		stepFrames(t, b, 1)
		for range query.Chunks() {
			n++
		}
		return n
	}
	assert.Equal(t, []int{1, 0}, []int{changed(), changed()})
	radar.Range++
	assert.Equal(t, []int{1, 0}, []int{changed(), changed()})
	o.Transform.Position.X++
	assert.Equal(t, []int{1, 0}, []int{changed(), changed()})
}

func TestASyncAppliesOnlyWhileBothEndsExist(t *testing.T) {
	b, radar := bridge.New(), &Radar{}
	sync := bridge.ToObject(b, rangeValue, radarRange)
	o, e := addLinked(t, b, "o", &dial{}, Range{math.NaN()})
	stepFrames(t, b, 2)
	gameobject.Add(o, radar)
	stepFrames(t, b, 3)
	assert.True(t, math.IsNaN(radar.Range))
	assert.Equal(t, []*bridge.Sync{sync}, b.SyncsOf(o))

	ranges := ecs.StoreOf[Range](b.World())
	ranges.Remove(e)
	radar.Range = 3
	stepFrames(t, b, 2)
	assert.Equal(t, 3.0, radar.Range)
	ranges.Set(e, Range{4})
	stepFrames(t, b, 1)
	assert.Equal(t, 4.0, radar.Range)
}

// Rows move between chunks and archetypes; each must keep its own object, and what was last written to it.
func TestSyncsFollowRowsThatMove(t *testing.T) {
	type marked struct{}
	random := rand.New(rand.NewPCG(1, 2))
	b := bridge.New(ecs.Update1(countUp).Where(ecs.Without[marked]()))
	bridge.ToObject(b, rangeValue, radarRange)
	bridge.ToEntity(b, func(d *dial) *float64 { return &d.marks[0] }, func(v *transform.Velocity) *float64 { return &v.X })
	w := b.World()
	spawn := func() *gameobject.Object {
		o, _ := addLinked(t, b, "o", &Radar{}, Range{random.Float64()}, transform.Velocity{})
		if random.IntN(4) > 0 {
			gameobject.Add(o, &dial{marks: [2]float64{random.Float64()}})
		}
		return o
	}
	objects := make([]*gameobject.Object, 2200)
	for i := range objects {
		objects[i] = spawn()
	}
	ranges, velocities, marks := ecs.LookupOf[Range](w), ecs.LookupOf[transform.Velocity](w), ecs.StoreOf[marked](w)
	for frame := range 40 {
		for range random.IntN(1 + frame%4*200) {
			i := random.IntN(len(objects))
			switch o := objects[i]; random.IntN(4) {
			case 0:
				o.Destroy()
				objects[i] = spawn()
			case 1:
				o.SetActive(!o.ActiveSelf())
			case 2:
				marks.Set(b.Entity(o), marked{})
			default:
				marks.Remove(b.Entity(o))
			}
		}
		stepFrames(t, b, 1)
		for o, e := range b.Links() {
			d := gameobject.Get[*dial](o)
			if ranges.Get(e).Value != gameobject.Get[*Radar](o).Range || d != nil && d.marks[0] != velocities.Get(e).X {
				require.Failf(t, "out of step", "entity %v in frame %d", e, frame)
			}
			if d != nil {
				d.marks[0]++
			}
		}
	}
}

func TestTransformsAgreeInTheWorldUnderAnyParent(t *testing.T) {
	for _, declare := range []func(*bridge.Bridge, ...bridge.TransformPart) *bridge.Sync{bridge.TransformToObject[Radar], bridge.TransformToEntity[Radar]} {
		b := bridge.New(transform.Propagate())
		owner := declare(b).Owner()
		o, e := addLinked(t, b, "o", &Radar{}, transform.LocalToWorld{})
		plain := b.Tree().Add(gameobject.New("plain"))
		linked := b.Tree().Add(gameobject.New("linked", &Radar{}))
		linked.Transform = gameobject.Transform{Position: gameobject.Vec2{Y: 5}, Rotation: 2, Scale: gameobject.Vec2{X: 3, Y: 3}}
		require.NoError(t, b.Link(linked, b.World().Spawn(transform.LocalToWorld{})))
		agree := func() {
			t.Helper()
			stepFrames(t, b, 1)
			m, n := o.World(), ecs.LookupOf[transform.LocalToWorld](b.World()).Get(e)
			assert.InDeltaSlice(t, []float64{m.A, m.C, m.X, m.Y}, []float64{n.A, n.C, n.TX, n.TY}, 1e-9)
		}
		for _, parent := range []*gameobject.Object{plain, linked, nil} {
			before := o.WorldPosition()
			require.NoError(t, o.SetParentInPlace(parent))
			agree()
			assert.InDelta(t, before.X, o.WorldPosition().X, 1e-9)
			if owner == bridge.ObjectSide {
				o.Transform.Position.X += 2
			} else {
				ecs.StoreOf[transform.Position](b.World()).Edit(e).X += 2
			}
			agree()
			plain.Transform.Rotation++
			agree()
		}
	}
}

func TestASteadyHybridFrameAllocatesNothing(t *testing.T) {
	for _, delayed := range []bool{false, true} {
		b := bridge.New(ecs.Update1(countUp), transform.Integrate())
		syncs := []*bridge.Sync{bridge.ToObject(b, rangeValue, radarRange), bridge.TransformToObject[Radar](b)}
		bridge.ToEntity(b, func(d *dial) *float64 { return &d.marks[0] }, func(v *transform.Velocity) *float64 { return &v.X })
		for _, s := range syncs {
			if delayed {
				s.Delayed()
			}
		}
		for range 100 {
			o, _ := addLinked(t, b, "o", &Radar{}, Range{}, transform.Velocity{})
			gameobject.Add(o, &dial{marks: [2]float64{1}})
			gameobject.Add(o, &script{})
		}
		stepFrames(t, b, 3)
		assert.Zero(t, testing.AllocsPerRun(50, func() { _ = b.Step(tick) }))
		stepFrames(t, b, 1)
	}
}
