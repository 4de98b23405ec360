package bridge_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type (
	flier interface{ flown() int }
	// A glider's view differs from a kite's only in its type.
	gliderView kiteView
	// A balloon is no entity, and a viewedKite is an object that the world tracks.
	balloon struct{ far int }
)

func (k *kiteView) flown() int   { return k.far }
func (g *gliderView) flown() int { return -g.far }
func (k *viewedKite) flown() int { return k.far + 100 }
func (b balloon) flown() int     { return b.far }

var gliderSystems = bridge.NewSystems[gliderView](kiteFlight, ecs.Columns1("slow", func(p []pace) {
	for i := range p {
		p[i].by /= 2
	}
}))

var flierSystems = bridge.Roster{viewSystems, viewedSystems, gliderSystems}

type airfield struct {
	world  bridge.World
	fliers bridge.Slots[flier]
}

// drawFliers returns two that are alike.
func drawFliers(t *rapid.T) (a, b flier) {
	by, kind := rapid.IntRange(1, 9).Draw(t, "by"), rapid.IntRange(0, 4).Draw(t, "kind")
	one := func() flier {
		return []flier{nil, balloon{by}, &kiteView{&reach{}, &pace{by}}, &gliderView{&reach{}, &pace{by}}, newViewedKite(by)}[kind]
	}
	return one(), one()
}

func TestSlotsEqualASliceOfInterfaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var field airfield
		var want []flier
		var saves bridge.Saves
		isOdd := func(f flier) bool { return f == nil || f.flown()%2 != 0 }
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				a, b := drawFliers(t)
				field.fliers.Add(a)
				want = append(want, b)
			},
			"set": func(t *rapid.T) {
				if len(want) > 0 {
					i := rapid.IntRange(0, len(want)-1).Draw(t, "i")
					a, b := drawFliers(t)
					field.fliers.Set(i, a)
					want[i] = b
				}
			},
			"despawn": func(t *rapid.T) {
				i := rapid.IntRange(0, len(want)).Draw(t, "i")
				j := min(i+1, len(want))
				field.fliers.Despawn(i, j)
				want = slices.Delete(want, i, j)
			},
			"filter": func(*rapid.T) {
				field.fliers.DespawnIf(isOdd)
				want = slices.DeleteFunc(want, isOdd)
			},
			"retain": func(t *rapid.T) {
				a, b := drawFliers(t)
				field.fliers.Retain(append(slices.DeleteFunc(slices.Clone(field.fliers.Views()), isOdd), a)...)
				want = append(slices.DeleteFunc(want, isOdd), b)
			},
			"reset": func(t *rapid.T) {
				a, b := drawFliers(t)
				field.fliers.Reset(a)
				want = []flier{b}
			},
			"despawn by a system": func(*rapid.T) {
				field.world.Run(&field.fliers, flierSystems.With(gust{})...)
				want = slices.DeleteFunc(fly(want), func(f flier) bool { return isEntity(f) && max(f.flown(), -f.flown())%100 > 9 })
				field.world.RunAll(ecs.NewSchedule(ecs.DespawnIf(func(r reach) bool { return r.far > 9 })))
			},
			"save and restore": func(t *rapid.T) {
				data, err := saves.Save(&field)
				require.NoError(t, err)
				require.NoError(t, saves.Restore(&field, data))
			},
			"run": func(t *rapid.T) {
				field.world.Run(&field.fliers, flierSystems...)
				entities := slices.DeleteFunc(slices.Clone(fly(want)), func(f flier) bool { return !isEntity(f) })
				require.Equal(t, len(entities), ecs.NewQuery(field.world.ECS(), ecs.With[reach]()).Count())
			},
			"": func(t *rapid.T) {
				require.Equal(t, describeFliers(want), describeFliers(field.fliers.Views()))
			},
		})
	})
}

func describeFliers(fliers []flier) (described []string) {
	for _, f := range fliers {
		if described = append(described, fmt.Sprintf("%T", f)); f != nil {
			described = append(described, fmt.Sprint(f.flown()))
		}
	}
	return described
}

func isEntity(f flier) bool {
	_, isBalloon := f.(balloon)
	return f != nil && !isBalloon
}

func fly(fliers []flier) []flier {
	for _, f := range fliers {
		switch f := f.(type) {
		case *kiteView:
			f.far += f.by
		case *viewedKite:
			f.far += f.by
		case *gliderView:
			f.far, f.by = f.far+f.by, f.by/2
		}
	}
	return fliers
}
