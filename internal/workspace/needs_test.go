package workspace

import (
	"bytes"
	"fmt"
	"go/token"
	"maps"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

const importBoth = `package main; import ("slices"; "` + libraryModule + `/bridge"; "` + libraryModule + `/ecs"); `

func wholeLibrary(t *testing.T) snapshot {
	t.Helper()
	library, err := libraryFiles()
	require.NoError(t, err)
	return library
}

func TestAPortedGameGetsNeitherSavesNorGameObjects(t *testing.T) {
	library := wholeLibrary(t)
	game := snapshot{
		"main.go": []byte(importBoth + `var w bridge.World; var l bridge.List[T]; var m bridge.Map[int, T]; var _ bridge.Link
			var s = bridge.NewSystems[T](ecs.Columns1("", f)); var _ = slices.Clone(l.Views())`),
		"vendor/example.com/other/other.go": []byte(`package other; var _ = file.Save()`),
	}
	needed, lines := neededFiles(game, library), 0
	for _, src := range needed {
		lines += bytes.Count(src, []byte("\n"))
	}
	assert.Less(t, lines, 13_000)
	assert.Equal(t, []string{"bridge", "ecs", "ecs/internal/pool", "internal/deep", "internal/friend", "internal/layout"}, packagesIn(needed))
	for _, unused := range []string{"bridge/track.go", "bridge/saves.go", "internal/deep/encode.go"} {
		assert.NotContains(t, slices.Collect(maps.Keys(needed)), unused, "%s came: does a method or a field in the copy share a name with one of its own?", unused)
	}
	for name := range library {
		if path.Dir(name) == "ecs" {
			assert.Equal(t, familyOf(name).word != "snapshot", needed[name] != nil, name)
		}
	}
}

func TestWhatAGameNamesIsCopied(t *testing.T) {
	library := wholeLibrary(t)
	for code, want := range map[string]string{
		importBoth + `var _ bridge.Saves`:                                         "ecs/snapshot_load.go",
		importBoth + `func f() { ecs := g.world.ECS(); ecs.Hash() }`:              "ecs/snapshot_hash.go",
		importBoth + `var _ interface{ Save() ([]byte, error) } = ecs.NewWorld()`: "ecs/snapshot.go",
		importBoth + `func broken( { }; func f() { bridge.Track(set, &all) }`:     "bridge/track.go",
		`package main; import b "` + libraryModule + `/bridge"; var _ b.Bridge`:   "ecs/transform/integrate_amd64.s",
		`package main; import . "` + libraryModule + `/bridge"; var _ List[T]`:    "bridge/list_views.go",
		`package main; import _ "` + libraryModule + `/bridge"`:                   "bridge/doc.go",
	} {
		assert.Contains(t, slices.Collect(maps.Keys(neededFiles(snapshot{"game_js.go": []byte(code)}, library))), want, code)
	}
}

// Any two copies that build do so together, so it is enough to try each family alone.
func TestEachFamilyBuildsWithWhatItNeeds(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the library many times")
	}
	library, built := wholeLibrary(t), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(library)) {
		dir := path.Dir(name)
		if dir != "bridge" && name != "ecs/snapshot.go" && name != "ecs/entity.go" {
			continue
		}
		for declared := range symbolsOf(snapshot{name: library[name]}).declared {
			if !token.IsExported(declared.name) || declared.dir != dir {
				continue
			}
			code := fmt.Sprintf(`package main; import "%s/%s"; var _ = %[2]s.%s`, libraryModule, dir, declared.name)
			needed := neededFiles(snapshot{"main.go": []byte(code)}, library)
			require.Contains(t, slices.Collect(maps.Keys(needed)), name)
			if files := string(sumsOf(needed)); !built[files] {
				built[files] = true
				root := t.TempDir()
				require.NoError(t, writeFiles(root, needed))
				fixture.Run(t, root, "go", "build", "-trimpath", "-gcflags=-N -l -dwarf=false", "./...")
			}
			break
		}
	}
}

func TestAHybridGameGetsNoContainersOfEntities(t *testing.T) {
	game := snapshot{"main.go": []byte(importBoth + `var _ bridge.World; var _ = bridge.NewSystems[T]()`)}
	for name := range neededFiles(game, wholeLibrary(t)) {
		assert.NotContains(t, []family{{"bridge", "list"}, {"bridge", "map"}, {"bridge", "slots"}}, familyOf(name))
	}
}
