package scene_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/heaptest"
)

// tower returns levels lines, each of which uses the one before it width times.
func tower(levels, width int, line, use string) string {
	var b strings.Builder
	for i := 1; i <= levels; i++ {
		fmt.Fprintf(&b, line, i, strings.Repeat(fmt.Sprintf(use, i-1), width))
	}
	return b.String()
}

func TestSmallFilesThatExpandAreRefusedCheaply(t *testing.T) {
	const prefabs, prefabLine, prefabUse = "version: 1\nprefabs:\n  p0: {}\n", "  p%d: {children: [%s]}\n", "{prefab: p%d},"
	const aliases, aliasLine = "version: 1\nobjects:\n- &a0 {}\n", "- &a%d {children: [%s]}\n"
	longList := "version: 1\nprefabs:\n  p0: {components: {Kinds: {path: [" + strings.Repeat("{},", 1000) + "]}}}\n"
	for message, texts := range map[string][]string{
		"limit of 1000000 objects":      {prefabs + tower(40, 10, prefabLine, prefabUse), aliases + tower(6, 10, aliasLine, "*a%d,")},
		"limit of 20000000 values":      {aliases + tower(40, 10, aliasLine, "*a%d,"), longList + tower(5, 10, prefabLine, prefabUse)},
		"nest deeper than the limit of": {prefabs + tower(300, 1, prefabLine, prefabUse), aliases + tower(300, 1, aliasLine, "*a%d,"), strings.Repeat("[", 600) + strings.Repeat("]", 600)},
		`the alias "a" contains itself`: {"version: 1\nobjects: &a [{children: *a}]"},
		"contains itself: a > b > a":    {"version: 1\nprefabs: {a: {prefab: b}, b: {children: [{prefab: a}]}}"},
	} {
		for _, text := range texts {
			bytes := heaptest.Allocated(func() {
				_, err := load("a.yaml", text)
				require.ErrorContains(t, err, message)
			})
			assert.Less(t, bytes, uint64(8<<20), message)
		}
	}
}

func TestOversizedFilesAreRefused(t *testing.T) {
	_, err := newRegistry().File(fstest.MapFS{"a.yaml": {Data: make([]byte, 64<<20+1)}}, "a.yaml")()
	require.EqualError(t, err, "a.yaml: the scene is larger than the limit of 64 MiB")
	_, err = load("a.json", strings.Repeat("[", 100_000))
	require.ErrorContains(t, err, "exceeded max depth")
}

func crowd(n int) gameobject.Source {
	var b strings.Builder
	b.WriteString("version: 1\nobjects:\n")
	for i := range n {
		fmt.Fprintf(&b, "- {id: e%d, position: {x: %d, y: 1}, components: {Chaser: {target: e%d}, Health: {max: 3}}}\n", i, i, (i+1)%n)
	}
	return newRegistry().File(fstest.MapFS{"a.yaml": {Data: []byte(b.String())}}, "a.yaml")
}

func TestMemoryGrowsLinearly(t *testing.T) {
	cost := func(n int) float64 {
		source := crowd(n)
		return float64(heaptest.Allocated(func() {
			_, err := gameobject.NewTree().Load(source)
			require.NoError(t, err)
		})) / float64(n)
	}
	assert.Less(t, cost(5000), 1.3*cost(500))
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			source := crowd(n)
			b.ReportAllocs()
			for b.Loop() {
				_, err := gameobject.NewTree().Load(source)
				require.NoError(b, err)
			}
		})
	}
}

// BenchmarkLoadJSON makes a file's objects. The baseline only unmarshals it into structs.
func BenchmarkLoadJSON(b *testing.B) {
	type plainScene struct {
		Version int
		Objects []struct {
			ID         string
			Position   gameobject.Vec2
			Components struct {
				Chaser struct{ Target string }
				Health struct{ Max int }
			}
		}
	}
	for _, n := range []int{1000, 100_000} {
		objects := make([]string, n)
		for i := range objects {
			objects[i] = fmt.Sprintf(`{"id": "e%d", "position": {"x": %d, "y": 1}, "components": {"Chaser": {"target": "e%d"}, "Health": {"max": 3}}}`, i, i, (i+1)%n)
		}
		data := []byte(`{"version": 1, "objects": [` + strings.Join(objects, ",\n") + "]}")
		b.Run(fmt.Sprint(n, "/baseline"), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, json.Unmarshal(data, new(plainScene)))
			}
		})
		b.Run(fmt.Sprint(n, "/molt"), func(b *testing.B) {
			source := newRegistry().File(fstest.MapFS{"a.json": {Data: data}}, "a.json")
			for b.Loop() {
				_, err := source()
				require.NoError(b, err)
			}
		})
	}
}
