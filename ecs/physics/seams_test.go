package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

// level is a world in pixels, with Y up.
func level(t testing.TB) rig {
	r := outerSpace(t)
	ecs.Resource[physics.Settings](r.World).Gravity.Y = -500
	return r
}

// ground is a row of slabs that stand side by side, measured in tiles.
type ground struct {
	tile, tilt, friction float64
	slabs                []slab
}

type slab struct{ width, height int }

func (g ground) turned(x, y float64) vec {
	sin, cos := math.Sincos(g.tilt)
	return vec{x*cos - y*sin, x*sin + y*cos}
}

func (g ground) block(r rig, x, y, width, height int) {
	at := g.turned((float64(x)+float64(width)/2)*g.tile, (float64(y)+float64(height)/2)*g.tile)
	shape := physics.Box(float64(width)*g.tile, float64(height)*g.tile)
	r.fixed(physics.Collider{Shape: shape, Friction: g.friction}, at.X, at.Y, transform.Rotation{Angle: g.tilt})
}

// build makes the slabs whole, or of tiles that are spawned in a random order.
func (g ground) build(r rig, shuffle *rand.Rand) {
	var tiles [][2]int
	x := 0
	for _, s := range g.slabs {
		for i := range s.width * s.height {
			tiles = append(tiles, [2]int{x + i%s.width, i / s.width})
		}
		if shuffle == nil {
			g.block(r, x, 0, s.width, s.height)
		}
		x += s.width
	}
	if shuffle != nil {
		for _, i := range shuffle.Perm(len(tiles)) {
			g.block(r, tiles[i][0], tiles[i][1], 1, 1)
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// race drops one body on random ground, tiled and whole, and returns how far apart its two runs get in two seconds.
func race(t testing.TB, seed uint64) (apart float64, tumbles bool) {
	random := rand.New(rand.NewPCG(seed, 0))
	g := ground{tile: pick(random, 8.0, 16, 32), tilt: pick(random, 0, 0, 0.3), friction: pick(random, 0, 0.6), slabs: []slab{{2, 20}}}
	width := 2
	for range 4 {
		g.slabs = append(g.slabs, slab{3 + random.IntN(6), 2 + random.IntN(4)})
		width += g.slabs[len(g.slabs)-1].width
	}
	g.slabs = append(g.slabs, slab{2, 20})

	collider := physics.Collider{
		Shape:    pick(random, physics.Circle(6), physics.Box(12, 24), physics.Box(14, 14), physics.Polygon(vec{-7, -5}, vec{8, -4}, vec{0, 9})),
		Friction: 0.6, Restitution: pick(random, 0, 0, 0.5, 1),
	}
	body := physics.Dynamic(collider.Shape, 1)
	body.Velocity = vec{300 * random.NormFloat64(), 200 * random.NormFloat64()}
	body.InverseInertia *= pick(random, 0.0, 1)
	start, run := g.turned(2*g.tile+16+random.Float64()*(float64(width-2)*g.tile-32), 5*g.tile+16), pick(random, 0.0, 0, 90, -90)

	whole, tiled := level(t), level(t)
	a, b := whole.fixed(collider, start.X, start.Y, body), tiled.fixed(collider, start.X, start.Y, body)
	g.build(whole, nil)
	g.build(tiled, random)
	for range 120 {
		if run != 0 { // as a player who holds a key
			whole.body(a).Velocity.X, tiled.body(b).Velocity.X = run, run
		}
		whole.step(1)
		tiled.step(1)
		apart = max(apart, math.Hypot(whole.at(a).X-tiled.at(b).X, whole.at(a).Y-tiled.at(b).Y))
	}
	return apart, body.InverseInertia > 0 && collider.Shape.Radius == 0
}

func TestBodiesMoveOverTilesAsOverSlabs(t *testing.T) {
	const races = 400
	parted := 0
	for seed := range uint64(races) {
		if apart, tumbles := race(t, seed); !tumbles {
			assert.Less(t, apart, 0.1, "seed %d", seed)
		} else if apart > 0.1 { // a tumble from corner to corner magnifies any rounding
			parted++
		}
	}
	assert.LessOrEqual(t, parted, races/100)
}

var tile = physics.Collider{Shape: physics.Box(16, 16)}

// pave lays a floor of tiles whose top is at y = 0.
func (r rig) pave(pitch float64, rows int, more ...any) {
	for i := range 80 * rows {
		r.fixed(tile, float64(i%80-40)*pitch, -8-16*float64(i/80), more...)
	}
}

func (r rig) upright(shape physics.Shape, x, y float64) ecs.Entity {
	e := r.loose(physics.Collider{Shape: shape}, x, y)
	r.body(e).InverseInertia = 0
	return e
}

var figures = []physics.Shape{physics.Box(12, 24), physics.Circle(12)}

func TestPlayerFallsAlongATiledWall(t *testing.T) {
	for _, shape := range figures {
		r := level(t)
		for i := range 60 {
			r.fixed(tile, 20, -16*float64(i))
		}
		player, free := r.upright(shape, 0, 0), r.upright(shape, -200, 0)
		for range 90 {
			r.body(player).Velocity.X = 300
			r.step(1)
		}
		assert.InDelta(t, r.at(free).Y, r.at(player).Y, 1e-3)
	}
}

func TestBallsBounceOffTilesAsOffAMirror(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		r := outerSpace(t)
		r.pave(16, 2)
		e := r.loose(physics.Collider{Shape: physics.Circle(pick(random, 2.0, 6, 30)), Restitution: 1}, 16*random.Float64(), 40)
		speed := pick(random, 100.0, 600, 5000)
		v := vec{speed * (4*random.Float64() - 2), -speed}
		r.body(e).Velocity = v
		r.step(30)
		near(t, vec{v.X, -v.Y}, r.body(e).Velocity, 1e-4*speed)
	}
}

func TestFloorsOfAnyMakeAreSmooth(t *testing.T) {
	for name, build := range map[string]func(rig){
		"overlapping": func(r rig) { r.pave(11, 1) },
		"cracked":     func(r rig) { r.pave(16.05, 1) },
		"kinematic":   func(r rig) { r.pave(16, 1, physics.Body{Velocity: vec{30, 0}}) },
		"one-way":     func(r rig) { r.pave(16, 1, upward) },
		"half one-way": func(r rig) {
			r.fixed(physics.Collider{Shape: physics.Box(400, 4)}, -200, -2, upward)
			r.fixed(physics.Collider{Shape: physics.Box(400, 16)}, 200, -8)
		},
		"triangles": func(r rig) {
			for i := range 60 {
				r.fixed(physics.Collider{Shape: physics.Polygon(vec{0, 0}, vec{16, 0}, vec{0, -16})}, float64(16*i-480), 0)
				r.fixed(physics.Collider{Shape: physics.Polygon(vec{16, -16}, vec{16, 0}, vec{0, -16})}, float64(16*i-480), 0)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, shape := range figures {
				r := level(t)
				build(r)
				e := r.upright(shape, -150, 20)
				for range 120 {
					r.body(e).Velocity = vec{150, r.body(e).Velocity.Y - 100} // pressed down hard
					r.step(1)
				}
				near(t, vec{150, 12}, r.at(e), 0.2)
			}
		})
	}
}

func TestRampOfTilesIsOneSlope(t *testing.T) {
	wedge := func(size float64) physics.Collider {
		return physics.Collider{Shape: physics.Polygon(vec{0, 0}, vec{size, 0}, vec{size, size})}
	}
	for _, shape := range figures {
		whole, tiled := level(t), level(t)
		whole.fixed(wedge(160), 0, 0)
		for i := range 10 {
			tiled.fixed(wedge(16), 16*float64(i), 16*float64(i))
			for j := range i {
				tiled.fixed(tile, 16*float64(i)+8, 16*float64(j)+8)
			}
		}
		var ends []vec
		for _, r := range []rig{whole, tiled} {
			r.pave(16, 1)
			e := r.upright(shape, -40, 12)
			r.body(e).Velocity.X = 450
			r.step(40)
			require.Greater(t, r.at(e).Y, 90.0)
			r.step(80)
			ends = append(ends, r.at(e))
		}
		near(t, ends[0], ends[1], 0.1)
	}
}

func TestPlayerFitsACorridorOfItsOwnHeight(t *testing.T) {
	for _, shape := range figures {
		r := level(t)
		r.pave(16, 1)
		for i := range 40 {
			r.fixed(tile, 16*float64(i%20), 32+16*float64(i/20))
		}
		e := r.upright(shape, -50, 12)
		r.body(e).Velocity.X = 150
		r.step(120)
		near(t, vec{250, 12}, r.at(e), 0.1)
	}
}

func TestBuriedBodyComesOutOfTilesByTheShortestWay(t *testing.T) {
	for _, shape := range figures {
		r := level(t)
		r.pave(16, 8)
		e := r.upright(shape, 7, -40)
		r.step(120)
		near(t, vec{7, 12}, r.at(e), 0.1)
	}
}

func TestIgnoredTileHidesNothing(t *testing.T) {
	r := outerSpace(t)
	r.fixed(physics.Collider{Shape: tile.Shape, Ignore: physics.DefaultLayer}, 0, 0)
	r.fixed(tile, 16, 0)
	e := r.upright(physics.Box(4, 4), -30, 0)
	r.body(e).Velocity.X = 100
	r.step(60)
	near(t, vec{6, 0}, r.at(e), 0.01)
}

func TestEachTileHasItsOwnEvents(t *testing.T) {
	r := level(t)
	contacts := ecs.ReaderOf[physics.Contact](r.World)
	box := r.upright(physics.Box(20, 20), 8, 50)
	var row []ecs.Entity
	for i := -1; i < 8; i++ {
		row = append(row, r.fixed(tile, 16*float64(i), -8))
	}
	r.step(60)
	landed := slices.Collect(contacts.Read())
	require.Len(t, landed, 2)
	for i, c := range landed {
		assert.Equal(t, []ecs.Entity{box, row[1+i]}, []ecs.Entity{c.A, c.B})
		near(t, vec{0, -1}, c.Normal, 1e-6)
		near(t, vec{3 + 10*float64(i), 0}, c.Point, 0.01)
		assert.InEpsilon(t, math.Sqrt(2*500*40)/2, c.Impulse, 0.05)
	}

	r.body(box).Velocity.X = 64
	r.step(60)
	var began, ended []ecs.Entity
	for c := range contacts.Read() {
		if c.Began {
			began = append(began, c.B)
		} else {
			ended = append(ended, c.B)
		}
	}
	assert.Equal(t, row[3:7], began)
	assert.Equal(t, row[1:5], ended)
}
