package verify_test

import (
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify"
)

func TestRandTheClockMapOrderAndSelectArePinned(t *testing.T) {
	t.Parallel()
	const imports = `"math/rand"; v2 "math/rand/v2"; "os"; "time"`
	const setUp = `
		ticks := 0
		go func() { for range time.Tick(25 * time.Millisecond) { ticks++ } }()
		defer func() { if ticks < 30 { panic("the ticker fell behind") } }()`
	const update = `
		m := map[int]string{}
		for i := range frame { m[i*7] = fmt.Sprint(i) }
		for k := range m { fmt.Print(k) }
		ready := make(chan int)
		close(ready)
		select { case <-ready: fmt.Print("one"); case <-ready: fmt.Print("other") }
		dir, _ := os.Getwd()
		g.note = []any{rand.Int(), v2.Int(), rand.New(rand.NewSource(time.Now().UnixNano())).Int(), time.Now(), dir}
		if frame == 3 { <-time.After(50 * time.Millisecond) }
		if frame == 4 { for start := time.Now(); time.Since(start) < time.Millisecond; {} }`
	// The port's own maps and selects must not change the order of the game's.
	extra := "for range map[int]int{1: 1, frame + 1: 2} { select { case <-make(chan int): case <-make(chan int): default: } }"
	report := run(t, verify.Same, verify.Options{Before: orbit(t, imports, setUp, update), After: orbit(t, imports, setUp, extra+update)})
	assert.Equal(t, 50, report.Frame)
}

func TestSleepTakesNoTime(t *testing.T) {
	t.Parallel()
	sleeper := orbit(t, `"time"`, "", `start := time.Now(); time.Sleep(time.Hour); if time.Since(start) != time.Hour { panic("woke early") }`)
	run(t, verify.Same, verify.Options{Before: sleeper, After: sleeper})
}

func TestCryptoRandIsNamedAndHidesNoFault(t *testing.T) {
	t.Parallel()
	const imports, setUp = `"crypto/rand"`, "g.note = rand.Text()"
	original := orbit(t, imports, setUp, "")
	report := run(t, verify.Same, verify.Options{Before: original, After: original})
	assert.Contains(t, report.Notes, "The game reads crypto/rand (main.go:28); both versions got the same bytes.")
	assert.Equal(t, 50, report.Frame)

	faulty := orbit(t, imports, setUp, "if frame == 9 { g.moons[0].angle++ }")
	assert.Equal(t, 9, run(t, verify.Different, verify.Options{Before: original, After: faulty}).Frame)
}

func TestWhatDoesNotRepeatIsNotBlamedOnThePort(t *testing.T) {
	t.Parallel()
	for cause, update := range map[string]string{
		// Two runs must not have the same addresses by luck.
		"not pinned, such as an address": `go func() {}(); fmt.Printf("%p", g)`,
		// The process id stands for a race that goes another way in each run.
		"starts goroutines (main.go:20)": `done := make(chan any); go func() { done <- os.Getpid() }(); g.note = <-done`,
	} {
		original := orbit(t, `"os"`, "_ = os.Args", update)
		assert.Contains(t, run(t, verify.Unknown, verify.Options{Before: original, After: original}).Cause, cause)
	}
}

func TestGoroutinesThatRaceTakeTurns(t *testing.T) {
	t.Parallel()
	const update = `
		var workers sync.WaitGroup
		for _, m := range g.moons {
			workers.Add(2)
			go func() { defer workers.Done(); go func() { defer workers.Done(); m.speed = rand.Float64() }(); os.Stat("."); m.angle = rand.Float64() }()
		}
		workers.Wait()`
	const imports = `"math/rand"; "os"; "sync"`
	original := orbit(t, imports, "", update)
	run(t, verify.Same, verify.Options{Before: original, After: original, Frames: 10})
	assert.Equal(t, 7, run(t, verify.Different, verify.Options{Before: original, After: orbit(t, imports, "", update+"; if frame == 7 { g.moons[0].angle++ }")}).Frame)
}

func TestAGoroutineThatNeverBlocksIsNamed(t *testing.T) {
	t.Parallel()
	after := orbit(t, "", "", "if frame == 3 { go func() { for {} }() }")
	report := run(t, verify.Unknown, verify.Options{Before: game(t, "orbit"), After: after, Timeout: 5 * time.Second})
	assert.Equal(t, "a goroutine never blocks, so the state cannot be read between frames (main.go:20)", report.Cause)
}

func TestAPointerKeyedMapHasTheSameOrderInBothVersions(t *testing.T) {
	t.Parallel()
	// The map grows past one table, loses keys while it is ranged over, and is cloned and cleared.
	const update = `
		if frame == 1 { g.note = map[*Moon]bool{} }
		set, seen := g.note.(map[*Moon]bool), map[any]int{}
		if frame == 40 { clear(set) }
		for i := range 100 { set[&Moon{angle: float64(frame), speed: float64(i)}] = true }
		clone := maps.Clone(set)
		clone[&Moon{}] = true
		for m := range clone { seen[m]++ }
		for m := range set { if seen[m]++; int(m.speed)%7 == frame%7 { delete(set, m) } }
		for m := range seen { if m.(*Moon).angle > 0 && seen[m] != 2 { panic("a key was missed or repeated") } }
		if len(seen) != len(clone) { panic("the clone lost a key") }`
	const inOrder = `
		for m := range set { fmt.Print(m.angle, m.speed) }`
	const movesTheHeap = "g.moons = append([]*Moon(nil), g.moons...)"
	report := run(t, verify.Same, verify.Options{Before: orbit(t, `"maps"`, "", update+inOrder), After: orbit(t, `"maps"`, "", movesTheHeap+update+inOrder)})
	assert.Contains(t, report.String(), "both versions got the same order")
}

func TestAMapDoesNotPassForASlice(t *testing.T) {
	t.Parallel()
	const fill = "set := map[*Moon]bool{}; for _, m := range g.moons[:3] { set[m] = true }; "
	slice, table := orbit(t, "", "", fill+"for _, m := range g.moons[:3] { print(m.speed) }"), orbit(t, "", "", fill+"for m := range set { print(m.speed) }")
	run(t, verify.Different, verify.Options{Before: slice, After: table})
}

func TestDrawsInMapOrderAreComparedAsASet(t *testing.T) {
	t.Parallel()
	inMapOrder := []string{
		"func (g *Game) Draw(screen *ebiten.Image) {\n\tfor _, b := range g.bullets {",
		"func (g *Game) Draw(screen *ebiten.Image) {\n\tset := map[*Bullet]bool{}\n\tfor i := range 30 { set[&Bullet{x: float64(i)}] = true }\n\tfor b := range set {",
	}
	options := verify.Options{Before: game(t, "shooter", inMapOrder...), Input: recording(t, "40 end")}
	options.After = game(t, "shooter", append(inMapOrder, "float64(i)", "float64(29 - i)")...)
	report := run(t, verify.Unknown, options)
	assert.Contains(t, report.String(), "the port draws in another order, and the original's own is left to chance, since it ranges over a pointer-keyed map")
	assert.Contains(t, report.String(), "Nothing else differs in 40 frames.")

	options.After = game(t, "shooter", append(inMapOrder, "range 30", "range 30 + g.tick/20")...)
	assert.Equal(t, 20, run(t, verify.Different, options).Frame)
}

func TestAGameCanHarmNothing(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	outside, scratch := fixture.Folder(t, "-- save --\nlevel 9\n"), t.TempDir()
	original := orbit(t, `"net"; "os"; "os/exec"`, fmt.Sprintf(`
		home, _ := os.UserHomeDir()
		for _, name := range []string{"main.go", "save", home + "/save"} {
			if old, _ := os.ReadFile(name); string(old) == "mine" { panic("the folder is not fresh") }
			if err := os.WriteFile(name, []byte("mine"), 0o666); err != nil { panic(err) }
		}
		_, dialed := net.Dial("tcp", %q)
		for _, err := range []error{dialed, exec.Command("go", "version").Run(), os.WriteFile(%[2]q, nil, 0), os.Remove(%[2]q), os.Rename(%[2]q, "x")} {
			if err == nil { panic("it was allowed") }
		}`, listener.Addr(), filepath.Join(outside, "save")), "")
	source := fixture.Files(t, original)
	t.Setenv("TMPDIR", scratch)

	// With builds of its own, which it has to remove.
	report, err := verify.Run(t.Context(), verify.Options{Before: original, After: original})
	require.NoError(t, err)
	assert.Regexp(t, "(?s)^same.*refused a network connection.*start a program.*change a file outside", report.String())
	assert.Equal(t, source, fixture.Files(t, original))
	assert.Equal(t, map[string]string{"save": "level 9\n"}, fixture.Files(t, outside))
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
	require.NoError(t, listener.(*net.TCPListener).SetDeadline(time.Now().Add(10*time.Millisecond)))
	_, err = listener.Accept()
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestAssetsAreSharedAndStayAsTheyAre(t *testing.T) {
	t.Parallel()
	// The three runs share each file. One that changed it in place would be seen by the others.
	original := orbit(t, `"os"`, `
		root, _ := os.OpenRoot(".")
		for name, change := range map[string]func(string) error{
			"a": func(name string) error { return os.WriteFile(name, nil, 0) },
			"b": func(name string) error { return os.Truncate(name, 1) },
			"c": func(name string) error { return root.WriteFile(name, nil, 0) },
			"d": func(name string) error { os.Rename(name, "moved"); return os.Truncate("moved", 1) },
		} {
			if info, _ := os.Stat(name); info.Size() != 1<<20 { panic("another run has changed " + name) }
			if err := change(name); err != nil { panic(err) }
		}`, "")
	for _, name := range []string{"a", "b", "c", "d"} {
		fixture.Write(t, filepath.Join(original, name), strings.Repeat(name, 1<<20))
	}
	files := fixture.Files(t, original)
	run(t, verify.Same, verify.Options{Before: original, After: original})
	assert.True(t, maps.Equal(files, fixture.Files(t, original)))
}
