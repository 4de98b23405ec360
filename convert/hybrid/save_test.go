package hybrid_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/hybrid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

var (
	writeSample = flag.Bool("write-sample", false, "write the sample save for a new format version")
	resume      = flag.String("resume", "", "a save to go on from, in a process that has done nothing else")
)

func TestMain(m *testing.M) {
	if flag.Parse(); *resume == "" {
		os.Exit(m.Run())
	}
	g := newGame(options{})
	data, err := os.ReadFile(*resume)
	if err == nil {
		err = g.Restore(data)
	}
	for frame := 0; frame < 30 && err == nil; frame++ {
		err = g.Step(0.02)
	}
	fmt.Print(g.Hash(), err)
}

func TestAGameGoesOnFromASaveAsIfItHadNeverStopped(t *testing.T) {
	if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-rapid.") }) {
		require.NoError(t, flag.Set("rapid.seed", "1"))
		require.NoError(t, flag.Set("rapid.checks", "15"))
	}
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, func(t *rapid.T) {
		with := options{rapid.Uint64().Draw(t, "seed"), rapid.Bool().Draw(t, "delayed"), rapid.Bool().Draw(t, "expose")}
		stop := int(rapid.Uint64().Draw(t, "stop") % 70)
		end := stop + 25
		want := play(t, started(t, with), 0, end)[stop:]

		same := started(t, with)
		for frame := range stop { // with no hash, which would finish the frame early
			require.NoError(t, same.Step(float64(frame%4)/100))
		}
		data := save(t, same)
		require.Equal(t, want, play(t, same, stop, end), "saving changes nothing")

		for name, g := range map[string]*hybrid.Game{"the same": same, "a fresh": newGame(with), "a started": started(t, with)} {
			require.NoError(t, g.Restore(data))
			require.NoError(t, g.Restore(save(t, g)))
			require.Equal(t, want, play(t, g, stop, end), "in %s game", name)
		}
	})
}

func TestASaveLoadsInAnotherProcess(t *testing.T) {
	g := started(t, options{})
	play(t, g, 0, 80)
	path := t.TempDir() + "/save"
	require.NoError(t, os.WriteFile(path, save(t, g), 0o600))
	for range 30 {
		require.NoError(t, g.Step(0.02))
	}
	out, err := exec.Command(os.Args[0], "-resume", path).Output()
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprint(g.Hash(), nil), string(out))
}

func TestVersion1SampleStillOpens(t *testing.T) {
	const path = "testdata/version1.save"
	if *writeSample {
		g := started(t, options{})
		play(t, g, 0, 40)
		require.NoError(t, os.WriteFile(path, save(t, g), 0o600))
	}
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	g := newGame(options{})
	require.NoError(t, g.Restore(data))
	assert.Equal(t, []int{7, 13, 7, 1198}, []int{g.Tree().Len(), g.World().Len(), g.LinkCount(), score(g).Points})
	play(t, g, 40, 60)
}

func TestARestartLeavesNothingBehind(t *testing.T) {
	g := started(t, options{})
	start := g.Hash()
	want := play(t, g, 0, 60)
	for _, s := range guests(g) {
		s.Unload()
	}
	g.Paused = true
	require.NoError(t, g.Restart())
	assert.Equal(t, start, g.Hash())
	assert.Equal(t, want, play(t, g, 0, 60))

	score(g).Hard, ecs.Resource[Heard](g.World()).Volume, ecs.Resource[physics.Settings](g.World()).Gravity.Y = true, 7, 5
	require.NoError(t, g.Restart())
	assert.Equal(t, Score{Points: 3, Hard: true}, *score(g))
	assert.Equal(t, Heard{Volume: 7}, *ecs.Resource[Heard](g.World()))
	assert.Equal(t, 5.0, ecs.Resource[physics.Settings](g.World()).Gravity.Y)
}

func guests(g *hybrid.Game) (scenes []*gameobject.Scene) {
	for o := range g.Tree().Roots() {
		if o.Name == "guest" {
			scenes = append(scenes, o.Scene())
		}
	}
	return scenes
}

func TestReloadAndRestartWorkAfterALoad(t *testing.T) {
	first := newGame(options{})
	_, err := first.Load("two.yaml")
	require.NoError(t, err)
	start, entities := first.Hash(), first.World().Len()
	play(t, first, 0, 30)

	g := started(t, options{}) // in another level
	require.NoError(t, g.Restore(save(t, first)))
	require.Greater(t, g.World().Len(), entities)
	require.NoError(t, guests(g)[0].Reload())
	assert.Equal(t, entities, g.World().Len())
	require.NoError(t, g.Restart())
	assert.Equal(t, start, g.Hash())
}

func TestAPausedGameStandsStill(t *testing.T) {
	want, g := play(t, started(t, options{}), 0, 40), started(t, options{})
	play(t, g, 0, 20)
	g.Paused = true
	for range 300 {
		require.NoError(t, g.Step(1))
	}
	g.Paused = false
	assert.Equal(t, want[20:], play(t, g, 20, 40))
}

type keys struct{ press func() }

func (k *keys) Update(*gameobject.Object, float64) { k.press() }

func TestAComponentMaySaveAndLoad(t *testing.T) {
	g := started(t, options{})
	var data []byte
	var want uint64
	presses := []func(){
		func() {
			_, err := g.Save()
			require.ErrorContains(t, err, "Bridge.Between")
			g.Between(func() { data, want = save(t, g), g.Hash() })
		},
		func() { require.NoError(t, g.Restore([]byte("rubbish"))) },
		func() { require.NoError(t, g.Restore(data)); g.Paused = true },
	}
	press := func() { presses[0](); presses = presses[1:] }
	g.Provide("press", press)
	g.Tree().Add(gameobject.New("keys", &keys{press}))
	require.NoError(t, g.Step(0.01))
	require.NoError(t, g.Step(0.01))
	require.ErrorContains(t, g.Step(0.01), "does not begin as a saved game does")
	require.NoError(t, g.Step(0.01))
	assert.Equal(t, want, g.Hash())
}

func TestWhatCannotBeSavedIsNamed(t *testing.T) {
	type holder struct{ file *os.File }
	for want, spoil := range map[string]func(*hybrid.Game){
		`object "keys": component hybrid_test.keys.press: it is a func; provide it`: func(g *hybrid.Game) { g.Tree().Add(gameobject.New("keys", &keys{func() {}})) },
		`service hybrid_test.holder.file: it refers to something outside`:           func(g *hybrid.Game) { g.Tree().Provide(&holder{os.Stdin}) },
		`component hybrid_test.Look.Picture: it refers to something outside`:        func(g *hybrid.Game) { g.World().Spawn(Look{Picture: &picture{}}) },
		`a scene: its Source has no name`:                                           func(g *hybrid.Game) { _, _ = g.Tree().Load(g.Types.File(files, "two.yaml")) },
	} {
		g := started(t, options{})
		spoil(g)
		_, err := g.Save()
		require.ErrorContains(t, err, want)
	}
}

func TestAMissingPictureLeavesTheGameAsItWas(t *testing.T) {
	first, g := started(t, options{}), started(t, options{})
	hat := &picture{}
	first.Provide("hat", hat)
	first.World().Spawn(Look{Picture: hat})
	before, player := g.Hash(), g.Tree().Find("player")
	require.ErrorContains(t, g.Restore(save(t, first)), `hybrid_test.Look.Picture: it refers to the provided value "hat", which this game does not have`)
	assert.Equal(t, before, g.Hash())
	assert.False(t, player.Destroyed())
}

func seedSave(t testing.TB) []byte {
	g := started(t, options{expose: true})
	play(t, g, 0, 12)
	data := save(t, g)
	return data[:len(data)-4]
}

// checkRestore requires that data, with a good checksum, is either refused or gives a game that can be saved and ended.
// It is not played, since the game's own code trusts its state.
func checkRestore(t *testing.T, g *hybrid.Game, data []byte) {
	before := g.Hash()
	if g.Restore(binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))) != nil {
		require.Equal(t, before, g.Hash())
		return
	}
	_, _ = g.Save()
	_ = g.Restart() // it may name a file that there is not
	_ = g.Close()
	require.Zero(t, g.Tree().Len())
}

func FuzzRestore(f *testing.F) {
	f.Add(seedSave(f))
	f.Fuzz(func(t *testing.T, data []byte) { checkRestore(t, newGame(options{expose: true}), data) })
}

func TestChangedBytesBehindAGoodChecksum(t *testing.T) {
	seed := seedSave(t)
	for i := 0; i < len(seed); i += *every {
		data := slices.Clone(seed)
		data[i] += byte(1 - 2*(i/7%2))
		checkRestore(t, newGame(options{expose: true}), data)
	}
}

var every = flag.Int("every", 101, "change one byte of a save in so many")

func TestAGameMadeInCodeRestartsToo(t *testing.T) {
	g, presses := newGame(options{}), 0
	g.Tree().Add(gameobject.New("menu", &Fuse{Left: 1}, &convert.Marker{}, &keys{func() { presses++ }}))
	start := g.Hash()
	play(t, g, 0, 5)
	require.Zero(t, g.Tree().Len())
	require.NoError(t, g.Restart())
	assert.Equal(t, start, g.Hash())
	play(t, g, 0, 5)
	assert.Equal(t, 4, presses, "a function that has no name is kept as it is")
}

func TestOnlyARollbackHandsOutTheSameHandles(t *testing.T) {
	g := started(t, options{})
	data := save(t, g)
	arrow := g.World().Spawn()
	require.NoError(t, g.Restore(data))
	assert.NotEqual(t, arrow, g.World().Spawn())
	require.NoError(t, g.Rollback(data))
	assert.Equal(t, arrow, g.World().Spawn())
}
