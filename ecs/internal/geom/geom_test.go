package geom

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func polygon(t *testing.T, origin Vec, angle float64, points ...Vec) Hull {
	t.Helper()
	hull, err := Polygon(origin, Axis(angle), slices.Clone(points), new([]Edge))
	require.NoError(t, err)
	return hull
}

func rectangle(half Vec) []Vec { return []Vec{half, {-half.X, half.Y}, half.Neg(), {half.X, -half.Y}} }

func randomVec(r *rand.Rand, low, high float64) Vec {
	return Vec{low + r.Float64()*(high-low), low + r.Float64()*(high-low)}
}

func randomHull(t *testing.T, r *rand.Rand) Hull {
	t.Helper()
	center, angle := randomVec(r, -2, 2), r.Float64()*7
	switch r.IntN(3) {
	case 0:
		return Circle(center, 0.3+r.Float64())
	case 1:
		return Box(center, Axis(angle), randomVec(r, 0.2, 1.5))
	}
	points, stretch := make([]Vec, 3+r.IntN(5)), randomVec(r, 0.5, 1.5)
	for i := range points {
		points[i] = Axis((float64(i) + r.Float64()/3) * 2 * math.Pi / float64(len(points))).Mul(stretch)
	}
	return polygon(t, center, angle, points...)
}

func TestPolygonMeasures(t *testing.T) {
	triangle := polygon(t, Vec{10, 0}, 0, Vec{0, 0}, Vec{0, 3}, Vec{3, 0})
	assert.Equal(t, Vec{11, 1}, triangle.Center)
	assert.InDelta(t, (9+9+18)/36.0, triangle.Gyration(), 1e-12)

	untidy := polygon(t, Vec{}, 0, Vec{0, -1}, Vec{2, -1}, Vec{2, -1}, Vec{2, 1}, Vec{-2, 1}, Vec{-2, -1}, Vec{0, -1})
	box := Box(Vec{}, Axis(0), Vec{2, 1})
	assert.Len(t, untidy.Edges, 4)
	assert.InDelta(t, box.Gyration(), untidy.Gyration(), 1e-12)
	assert.InDelta(t, box.Inner, untidy.Inner, 1e-12)
}

func TestPolygonRefusals(t *testing.T) {
	var star []Vec
	for i := range 5 {
		star = append(star, Axis(float64(i)*4*math.Pi/5))
	}
	for name, points := range map[string][]Vec{
		"star":    star,
		"dented":  {{0, 0}, {4, 0}, {4, 4}, {2, 1}, {0, 4}},
		"bow tie": {{0, 0}, {1, 1}, {1, 0}, {0, 1}},
		"line":    {{0, 0}, {1, 1}, {2, 2}},
		"point":   {{1, 1}, {1, 1}, {1, 1}},
	} {
		_, err := Polygon(Vec{}, Axis(0), points, new([]Edge))
		assert.Error(t, err, name)
	}
}

func TestBoxesCollideAsTheirPolygonsDo(t *testing.T) {
	r, hits := rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		var boxes, polygons [2]Hull
		for i := range 2 {
			center, angle, half := randomVec(r, -2, 2), r.Float64()*7, randomVec(r, 0.2, 1.5)
			boxes[i], polygons[i] = Box(center, Axis(angle), half), polygon(t, center, angle, rectangle(half)...)
		}
		var fast, general Manifold
		sweep := Sweep{Reach: 0.1, Tolerance: 0.01}
		hit := Collide(&fast, &boxes[0], &boxes[1], sweep)
		require.Equal(t, Collide(&general, &polygons[0], &polygons[1], sweep), hit)
		if hit {
			hits++
			require.InDelta(t, 1, fast.Normal.Dot(general.Normal), 1e-9)
			for i, p := range fast.Points {
				require.InDelta(t, general.Points[i].Gap, p.Gap, 1e-9)
				require.InDelta(t, general.Points[i].AlongB, p.AlongB, 1e-9)
			}
		}
	}
	assert.Greater(t, hits, 500)
}

func TestSweepFindsTheFirstTouch(t *testing.T) {
	r, hits := rand.New(rand.NewPCG(2, 2)), 0
	for range 1500 {
		a, b, motion := randomHull(t, r), randomHull(t, r), randomVec(r, -8, 8)
		b.Center = b.Center.Sub(motion.Scale(0.5))
		closest, moved := math.Inf(1), b
		for share := 0.0; share <= 1; share += 1.0 / 256 {
			moved.Center = b.Center.Add(motion.Scale(share))
			closest = min(closest, Gap(&a, &moved))
		}
		var m Manifold
		hit := Collide(&m, &a, &b, Sweep{Motion: motion, Tolerance: 0.001})
		if Gap(&a, &b) < 0.01 || math.Abs(closest) < 0.05 {
			continue
		}
		require.Equal(t, closest < 0, hit)
		if hit {
			hits++
			moved.Center = b.Center.Add(motion.Scale((m.Gap() + m.Lead) / -m.Normal.Dot(motion)))
			require.InDelta(t, 0, Gap(&a, &moved), 0.01)
		}
	}
	assert.Greater(t, hits, 200)
}

func TestManifoldLiesOnBothOutlines(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		a, b := randomHull(t, r), randomHull(t, r)
		var m Manifold
		if !Collide(&m, &a, &b, Sweep{Reach: 0.1, Tolerance: 0.001}) {
			require.Greater(t, Gap(&a, &b), -0.001)
			continue
		}
		p := m.Points[0]
		if m.Gap() < p.Gap {
			p = m.Points[1]
		}
		fromA, _ := a.nearest(Vec{m.DepthA, p.AlongA}.Turn(m.Normal))
		fromB, _ := b.nearest(Vec{m.DepthB, p.AlongB}.Turn(m.Normal))
		require.InDelta(t, 0, fromA.gap, 1e-9)
		require.InDelta(t, 0, fromB.gap, 1e-9)
	}
}

func TestRayStopsAtTheOutline(t *testing.T) {
	r, hits := rand.New(rand.NewPCG(4, 4)), 0
	for range 2000 {
		hull, origin, travel := randomHull(t, r), randomVec(r, -4, 4), randomVec(r, -8, 8)
		distance := func(share float64) float64 {
			outline, _ := hull.nearest(origin.Add(travel.Scale(share)).Sub(hull.Center))
			return outline.gap
		}
		share, normal, hit := hull.Ray(origin, travel)
		switch {
		case distance(0) < 0:
			require.False(t, hit)
		case hit:
			hits++
			require.InDelta(t, 0, distance(share), 1e-9)
			require.Negative(t, normal.Dot(travel))
		default:
			for share := 0.0; share <= 1; share += 1.0 / 64 {
				require.Positive(t, distance(share))
			}
		}
	}
	assert.Greater(t, hits, 100)
}
