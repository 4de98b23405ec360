package scene_test

import (
	"flag"
	"math"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

var formats = map[string]scene.Format{"a.yaml": scene.YAML, "a.json": scene.JSON}

// roundTrip saves roots and loads them again, and checks that a second save is the same.
func roundTrip(t require.TestingT, name string, roots ...*gameobject.Object) []*gameobject.Object {
	first, err := fullRegistry().Marshal(formats[name], slices.Values(roots))
	require.NoError(t, err)
	loaded, err := load(name, string(first))
	require.NoError(t, err, string(first))
	second, err := fullRegistry().Marshal(formats[name], slices.Values(loaded))
	require.NoError(t, err)
	require.Equal(t, string(first), string(second))
	return loaded
}

func TestSavingAndLoadingChangesNothing(t *testing.T) {
	roots, err := newRegistry().File(os.DirFS("testdata"), "v1.yaml")()
	require.NoError(t, err)
	gameobject.Add(roots[0], &Kinds{Any: gameobject.Get[*Health](roots[0]), Friends: []*gameobject.Object{roots[1], nil}})
	for name := range formats {
		assert.Equal(t, roots, roundTrip(t, name, roots...))
	}
}

func TestAnyValuesSurvive(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"null", "~", "<<", "yes", "1", "1e3", " a\n\n", "a: b", "\u0085"}))
	rapid.Check(t, func(t *rapid.T) {
		o := gameobject.New(text.Draw(t, "name"), &Kinds{
			motion:  motion{rapid.Float64().Draw(t, "speed")},
			Big:     rapid.Int64().Draw(t, "big"),
			Size:    rapid.Uint().Draw(t, "size"),
			Ratio:   rapid.Float32().Draw(t, "ratio"),
			Label:   text.Draw(t, "label"),
			Wait:    time.Duration(rapid.Int64().Draw(t, "wait")),
			Address: netip.AddrFrom4([4]byte{192, 0, 2, rapid.Byte().Draw(t, "host")}),
			Path:    rapid.SliceOf(rapid.Make[gameobject.Vec2]()).Draw(t, "path"),
			Loot:    rapid.MapOf(text, rapid.Int()).Draw(t, "loot"),
			Levels:  rapid.MapOf(rapid.Int(), text).Draw(t, "levels"),
		})
		o.Transform = rapid.Make[gameobject.Transform]().Draw(t, "transform")
		for name := range formats {
			require.Equal(t, o, roundTrip(t, name, o)[0])
		}
	})
}

func TestSpecialFloatsSurvive(t *testing.T) {
	o := gameobject.New("A")
	o.Transform = gameobject.Transform{Position: gameobject.Vec2{X: math.NaN(), Y: math.Inf(-1)}, Rotation: math.Copysign(0, -1)}
	for name := range formats {
		got := roundTrip(t, name, o)[0].Transform
		assert.True(t, math.IsNaN(got.Position.X) && math.IsInf(got.Position.Y, -1) && math.Signbit(got.Rotation))
	}
}

func TestWhatCannotBeSavedIsAnError(t *testing.T) {
	type stranger struct{}
	type callback struct{ OnHit func() }
	r := fullRegistry()
	scene.Register[callback](r, "Callback")
	for message, component := range map[string]any{
		`"A": its component *scene_test.stranger is not registered`:             &stranger{},
		`"A": Callback.onHit: a file cannot hold a func()`:                      &callback{},
		`"A": Chaser.target: it refers to "B", which is not among the saved`:    &Chaser{Target: gameobject.New("B")},
		`"A": Gun.owner: this *scene_test.Chaser is not a component of a saved`: &Gun{Owner: &Chaser{}},
		`"A": Kinds.any: an interface must hold a component or an asset`:        &Kinds{Any: 3},
		`"A": Kinds.title: the text "\xff" is not UTF-8`:                        &Kinds{Label: "\xff"},
	} {
		_, err := r.Marshal(scene.YAML, gameobject.New("A", component).Subtree())
		require.ErrorContains(t, err, message)
	}
}

// Whatever loads must save and load again; whatever does not must say where.
func FuzzLoad(f *testing.F) {
	roots, err := newRegistry().File(os.DirFS("testdata"), "v1.yaml")()
	require.NoError(f, err)
	for _, format := range formats {
		data, err := newRegistry().Marshal(format, slices.Values(roots))
		require.NoError(f, err)
		f.Add(string(data))
	}
	f.Add(withKinds("{<<: [&a {count: 1}, *a], pair: [1, 2], levels: {1: a}, friends: [~], wait: 1s}"))
	f.Add("version: 1\nprefabs: {p: {children: [{name: c, id: c}]}}\nobjects: [{prefab: p, id: i, overrides: {c: {components: {Chaser: {target: i/c}}}}}]")
	f.Fuzz(func(t *testing.T, text string) {
		for name := range formats {
			if roots, err := load(name, text); err != nil {
				require.ErrorAs(t, err, new(*scene.Error))
			} else {
				roundTrip(t, name, roots...)
			}
		}
	})
}
