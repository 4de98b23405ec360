package scene_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

type (
	Vitals  struct{ HP int }
	Private struct{ Secret int }
	Wallet  struct{ Gold int }
)

type tagged struct {
	_       struct{} `was:"Mana"`
	Stats   Vitals   `scene:",squash"`
	Private `scene:"-"`
	Wallet  `scene:"wallet"`
	Pace    float64        `was:"Speed"`
	Rest    map[string]any `scene:",remain"`
}

func loadHero(r *scene.Registry, name, components string) (*gameobject.Object, error) {
	text := `{"version": 1, "objects": [{"components": ` + components + `}]}`
	roots, err := r.File(fstest.MapFS{name: {Data: []byte(text)}}, name)()
	if err != nil {
		return nil, err
	}
	return roots[0], nil
}

func TestTagOptionsAreObeyed(t *testing.T) {
	r := scene.NewRegistry()
	scene.Register[tagged](r, "Hero")
	want := &tagged{Stats: Vitals{3}, Wallet: Wallet{4}, Pace: 2, Rest: map[string]any{"secret": 1, "hat": map[string]any{"sizes": []any{1.5, "7", true, nil}}}}
	for name, format := range formats {
		o, err := loadHero(r, name, `{"Hero": {"hp": 3, "wallet": {"gold": 4}, "speed": 2, "mana": 9, "secret": 1, "hat": {"sizes": [1.5, "7", true, null]}}}`)
		require.NoError(t, err)
		assert.Equal(t, want, gameobject.Get[*tagged](o), name)

		data, err := r.Marshal(format, o.Subtree())
		require.NoError(t, err)
		again, err := r.File(fstest.MapFS{name: {Data: data}}, name)()
		require.NoError(t, err)
		assert.Equal(t, want, gameobject.Get[*tagged](again[0]), name)
	}
	_, err := loadHero(r, "a.yaml", `{"Hero": {"speed": 2, "pace": 3}}`)
	require.ErrorContains(t, err, "the key is given twice")
}

func TestTypesMayBeRenamedAndDropped(t *testing.T) {
	r := scene.NewRegistry()
	scene.Register[Vitals](r, "Vitals")
	r.Renamed("Life", "Vitals")
	r.Dropped("Curse")
	o, err := loadHero(r, "a.yaml", `{"life": {"hp": 3}, "Curse": {"turns": 2}}, "disabled": ["Curse"]`)
	require.NoError(t, err)
	assert.Equal(t, []any{&Vitals{3}}, slices.Collect(o.Components()))
}

func TestASyntaxErrorNamesItsOwnLine(t *testing.T) {
	const start, end = "version: 1\nobjects:\n  - name: A\n\n  - name: B\n    tag: x\n", "\n\n# a remark\n  - name: C\n  - name: D\n"
	for _, fault := range []string{
		"   layer: 2", "      layer: 2", "    layer 2", "    position: {x: 1", "    position: x: 1", "    id: *nowhere", "\tlayer: 2", "    id: [a]]", "    id: @a",
	} {
		for _, text := range []string{start + fault + end, start + fault, strings.ReplaceAll(start+fault+end, "\n", "\r\n")} {
			_, err := load("a.yaml", text)
			assert.ErrorContains(t, err, "a.yaml:7: not valid YAML", "%q", text)
		}
	}
}
