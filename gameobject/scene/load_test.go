package scene_test

import (
	"io/fs"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

type motion struct{ Speed float64 }

// Kinds has a field of every kind that a file can hold.
type Kinds struct {
	motion
	Small   uint8
	Count   int
	Size    uint
	Big     int64
	Ratio   float32
	On      bool
	Label   string `scene:"title"`
	Wait    time.Duration
	Address netip.Addr
	Pair    [2]int
	Path    []gameobject.Vec2
	Loot    map[string]int
	Levels  map[int]string
	Friends []*gameobject.Object
	Any     any
	Skipped func() `scene:"-"`
}

func fullRegistry() *scene.Registry {
	r := newRegistry()
	scene.Register[Kinds](r, "Kinds")
	return r
}

func load(name, text string) ([]*gameobject.Object, error) {
	return fullRegistry().File(fstest.MapFS{name: {Data: []byte(text)}}, name)()
}

func withKinds(fields string) string {
	return "version: 1\nobjects:\n  - name: A\n    components:\n      Kinds:\n        " + fields + "\n"
}

func loadKinds(t *testing.T, fields string) *Kinds {
	t.Helper()
	roots, err := load("a.yaml", withKinds(fields))
	require.NoError(t, err)
	return gameobject.Get[*Kinds](roots[0])
}

func assertRefused(t *testing.T, fields, message string) {
	t.Helper()
	_, err := load("a.yaml", withKinds(fields))
	require.EqualError(t, err, "a.yaml:6: objects[0].components.Kinds."+message)
}

func TestVersion1Opens(t *testing.T) {
	tree := gameobject.NewTree()
	_, err := tree.Load(newRegistry().File(os.DirFS("testdata"), "v1.yaml"))
	require.NoError(t, err)

	player, boss, second := tree.Find("Player"), tree.Find("Wave/Boss"), tree.Find("Wave/enemy")
	assert.Equal(t, []any{"hero", 2, gameobject.Vec2{X: 320, Y: 240}}, []any{player.Tag, player.Layer, player.Transform.Position})
	assert.Equal(t, &Health{Max: 250, Regenerate: 3 * time.Second}, gameobject.Get[*Health](boss), "an override keeps other fields")
	assert.InDelta(t, 1.57, boss.Find("Gun").Transform.Rotation, 0)
	assert.Same(t, gameobject.Get[*Chaser](boss).Stats, gameobject.Get[*Chaser](second).Stats)
	assert.False(t, second.Find("Gun").Active())
	assert.Nil(t, gameobject.Get[*Health](second))
	assert.False(t, second.Enabled(gameobject.Get[*Chaser](second)))

	spawned := tree.Instantiate(gameobject.Get[*Spawner](tree.Find("Wave")).Enemy.Root)
	for _, enemy := range []*gameobject.Object{boss, second, spawned} {
		assert.Same(t, player, gameobject.Get[*Chaser](enemy).Target)
		assert.Same(t, gameobject.Get[*Chaser](enemy), gameobject.Get[*Gun](enemy.Find("Gun")).Owner)
	}
}

func TestPromise27NumbersFitOrFail(t *testing.T) {
	assertRefused(t, "small: 300", `small: "300" does not fit in uint8, which holds 0 to 255`)
	assertRefused(t, "count: 1.5", `count: expected a whole number, found "1.5"`)
	assertRefused(t, "size: -1", `size: "-1" does not fit in uint, which holds 0 to 18446744073709551615`)
	assertRefused(t, "ratio: 1e39", `ratio: "1e39" does not fit in float32`)
	assertRefused(t, `path: [{x: 1}, {y: "2"}]`, `path[1].y: expected a number, found the text "2"`)
	assertRefused(t, "pair: [1]", `pair: expected a list of 2, found 1`)
	assertRefused(t, "count:", `count: expected a whole number, found nothing`)
	assertRefused(t, "levels: {1: a, 01: b}", `levels.01: the key is given twice: line 6 has "1"`)

	assert.Equal(t, int64(1<<53+1), loadKinds(t, "big: 9007199254740993").Big)
	roots, err := load("a.json", `{"version":1,"objects":[{"components":{"Kinds":{"big":9007199254740993}}}]}`)
	require.NoError(t, err)
	assert.Equal(t, int64(1<<53+1), gameobject.Get[*Kinds](roots[0]).Big)
	assert.Equal(t, &Kinds{Count: 10, Small: 255, Big: 2, Size: 1000}, loadKinds(t, "{count: 010, small: 0xff, big: 2.0, size: 1_000}"))
}

func TestPromise28KeysAreChecked(t *testing.T) {
	assertRefused(t, "sped: 1", `sped: unknown key "sped": did you mean "speed"?`)
	assertRefused(t, "{speed: 1, SPEED: 2}", `SPEED: the key is given twice: line 6 has "speed"`)
	assert.InDelta(t, 3, loadKinds(t, "SPEED: 3").Speed, 0)

	_, err := load("a.yaml", "version: 1\nobjects:\n- components: {Helth: }")
	require.EqualError(t, err, `a.yaml:3: objects[0].components.Helth: unknown component "Helth": did you mean "Health"?`)
	roots, err := load("a.yaml", "VERSION: 1\nObjects:\n- Components: {health: }")
	require.NoError(t, err)
	assert.Equal(t, &Health{Max: 1}, gameobject.Get[*Health](roots[0]))
}

func TestPromise29EmbeddingAndDurations(t *testing.T) {
	got := loadKinds(t, `{speed: 2, wait: "1.5s"}`)
	assert.Equal(t, &Kinds{motion: motion{Speed: 2}, Wait: 1500 * time.Millisecond}, got)
	for _, bare := range []string{"15", "0"} {
		assertRefused(t, "wait: "+bare, `wait: expected a duration with its unit, such as "1.5s" or "200ms", found "`+bare+`"`)
	}

	type colliding struct {
		motion
		SPEED int
	}
	type outer struct{ Inner []colliding }
	assert.PanicsWithValue(t,
		"scene: scene_test.colliding.motion.Speed and scene_test.colliding.SPEED would share the key \"speed\": rename one with a `scene:\"name\"` tag",
		func() { scene.Register[outer](scene.NewRegistry(), "Outer") })
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, message := range map[string]string{
		"":                            `a.yaml: the file is empty`,
		"objects: []":                 `a.yaml:1: the format version is missing`,
		"future: 1\nversion: 2":       `a.yaml:2: version: the file is in format version 2, and this program reads version 1`,
		"version: 1\n---\nversion: 1": `a.yaml:2: a second YAML document`,
		"version: 1\n\tobjects: []":   `(line 2 has a tab or no-break space where YAML needs plain spaces)`,
		"version: 1\n# caf\xe9":       `a.yaml:2: the text is not UTF-8`,

		"version: 1\nimports: [../b.yaml]":                                      `a.yaml:2: imports[0]: "../b.yaml" is outside the folder`,
		"version: 1\nimports: [b.yaml]":                                         `a.yaml:2: imports[0]: open b.yaml: file does not exist`,
		"version: 1\nobjects: {name: A}":                                        `a.yaml:2: objects: expected a list, found a mapping`,
		"version: 1\nobjects:\n- id: a\n- id: a":                                `a.yaml:4: objects[1].id: "a" is declared twice: see a.yaml:3`,
		"version: 1\nobjects:\n- remove: [Gun]":                                 `a.yaml:3: objects[0].remove[0]: the object has no Gun to remove`,
		"version: 1\nobjects:\n- overrides: {A: }":                              `a.yaml:3: objects[0].overrides.A: overrides change the children of a prefab`,
		"version: 1\nprefabs: {bat: }\nobjects:\n- prefab: bta":                 `a.yaml:4: objects[0].prefab: unknown prefab "bta": did you mean "bat"?`,
		"version: 1\nobjects:\n- {id: me, components: {Gun: {owner: mee}}}":     `objects[0].components.Gun.owner: unknown id or asset "mee": did you mean "me"?`,
		"version: 1\nobjects:\n- {id: me, components: {Gun: {owner: me}}}":      `"me" is not a *scene_test.Chaser, nor an object that has one`,
		"version: 1\nobjects:\n- {id: a, components: {Gun: , Kinds: {any: a}}}": `"a" could be a *scene_test.Gun or a *scene_test.Kinds`,
		"version: 1\nobjects:\n- components: {Chaser: {stats: {speed: 1}}}":     `since *scene_test.Stats is a reference, found a mapping`,
	} {
		_, err := load("a.yaml", text)
		require.ErrorContains(t, err, message, text)
		require.ErrorAs(t, err, new(*scene.Error), text)
	}
	_, err := load("a.json", "{\n\"version\": 1,\n}")
	require.ErrorContains(t, err, "a.json:3: not valid JSON")
	_, err = newRegistry().File(fstest.MapFS{}, "none.yaml")()
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func TestOverridesReplaceListsAndReferences(t *testing.T) {
	roots, err := load("a.yaml", `
version: 1
assets: {slow: {Stats: {speed: 1}}, fast: {Stats: {speed: 9}}}
prefabs:
  base:
    components: {Chaser: {stats: slow}, Kinds: &kinds {count: 1, path: [{x: 1}, {x: 2}], loot: {gold: 1}}}
    children: [{name: Arm, children: [{name: Hand, id: hand}]}]
  variant: {prefab: base, overrides: {Arm/Hand: {tag: claw}}}
objects:
  - {prefab: variant, id: one, components: {Chaser: {stats: fast}, Kinds: {path: [{y: 3}], loot: {gem: 2}}}}
  - {prefab: base, components: {Chaser: {target: one/hand}, Kinds: {<<: *kinds, COUNT: 5}}}
`)
	require.NoError(t, err)
	assert.Equal(t, &Kinds{Count: 1, Path: []gameobject.Vec2{{Y: 3}}, Loot: map[string]int{"gem": 2}}, gameobject.Get[*Kinds](roots[0]))
	assert.InDelta(t, 9, gameobject.Get[*Chaser](roots[0]).Stats.Speed, 0)
	assert.InDelta(t, 1, gameobject.Get[*Chaser](roots[1]).Stats.Speed, 0)
	assert.Equal(t, "claw", gameobject.Get[*Chaser](roots[1]).Target.Tag)
	assert.Equal(t, 5, gameobject.Get[*Kinds](roots[1]).Count)
}

func TestPrefabAndProvidedValues(t *testing.T) {
	r, stats := newRegistry(), &Stats{Speed: 7}
	r.Provide("stats/quick.dat", stats)
	files := fstest.MapFS{"p.yaml": {Data: []byte("version: 1\nprefabs:\n  rock: {components: {Spawner: {enemy: rock}, Chaser: {stats: stats/quick.dat}}}")}}
	rock, err := r.Prefab(files, "p.yaml", "rock")
	require.NoError(t, err)
	clone := rock.Clone()
	assert.Same(t, rock, gameobject.Get[*Spawner](clone).Enemy.Root)
	assert.Same(t, stats, gameobject.Get[*Chaser](clone).Stats)

	_, err = r.Prefab(files, "p.yaml", "rok")
	require.EqualError(t, err, `p.yaml: unknown prefab "rok": did you mean "rock"?`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, clean := range map[string]string{
		"a.yaml": "version: 1\nobjects:\n  - name: \"Zoë 🚀\"\n",
		"a.JSON": "{\n\t\"version\": 1,\n\t\"objects\": [{\"name\": \"Zo\\u00eb \\ud83d\\ude80\"}]\n}",
	} {
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(clean)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		for _, text := range []string{clean, "\ufeff" + clean, string(wide), strings.ReplaceAll(clean, "\n", "\r\n\r\n")} {
			roots, err := load(name, text)
			require.NoError(t, err)
			assert.Equal(t, "Zoë 🚀", roots[0].Name)
		}
	}
}

func TestFailedReloadLeavesTheSceneRunning(t *testing.T) {
	files := fstest.MapFS{"a.yaml": {Data: []byte(withKinds("count: 1"))}}
	tree := gameobject.NewTree()
	level, err := tree.Load(fullRegistry().File(files, "a.yaml"))
	require.NoError(t, err)
	before := slices.Collect(tree.Objects())

	files["a.yaml"].Data = []byte(withKinds("count: many"))
	require.Error(t, level.Reload())
	require.Equal(t, 1, tree.Len())
	assert.Same(t, before[0], tree.Find("A"))

	files["a.yaml"].Data = []byte(withKinds("count: 2"))
	require.NoError(t, level.Reload())
	assert.Equal(t, 2, gameobject.Get[*Kinds](tree.Find("A")).Count)
}
