package verify_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify"
)

func TestWhatAPlayerMeetsBesidesTheScreenIsCompared(t *testing.T) {
	t.Parallel()
	const update = `if g.frame == 3 { os.WriteFile("save", []byte("level 1"), 0o666); ebiten.SetWindowTitle("one"); ebiten.SetCursorShape(0); ebiten.SetTPS(60) }`
	faulty := strings.NewReplacer("level 1", "level 2", `"one"`, `"two"`, "ebiten.SetCursorShape(0);", "", "(60)", "(30)").Replace(update)
	report := run(t, verify.Different, verify.Options{Before: game(t, "arcade", "// update", update), After: game(t, "arcade", "// update", faulty)})
	assert.Contains(t, report.String(), `different: frame 3, the engine's TPS, 60 before and 30 after

Also in that frame
  the engine's WindowTitle, one before and two after
  the file save, "level 1" before and "level 2" after

`)
}

func TestASoundsVolumeIsCompared(t *testing.T) {
	t.Parallel()
	withVolume := func(volume string) string {
		dir := game(t, "arcade", `"os"`, `"os"; "github.com/hajimehoshi/ebiten/v2/audio"`, "// update",
			"if g.frame == 3 { p := audio.NewContext(44100).NewPlayerFromBytes(make([]byte, 40000)); p.SetVolume("+volume+"); p.Play() }")
		fixture.Run(t, dir, "go", "list", "-mod=mod", "-deps", ".")
		return dir
	}
	report := run(t, verify.Different, verify.Options{Before: withVolume("0.5"), After: withVolume("1")})
	assert.Regexp(t, `^the sound, #\w+ at volume 0.5 before and #\w+ at volume 1 after$`, report.Differences[0].String())
}

func TestFetchingAnImageIsRefusedAndNoted(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the game has reached the server") }))
	defer server.Close()
	fetches := game(t, "arcade", `"os"`, `"os"; "github.com/hajimehoshi/ebiten/v2/ebitenutil"`,
		"// update", `if _, err := ebitenutil.NewImageFromURL("`+server.URL+`"); err == nil { panic("it was fetched") }`)
	report := run(t, verify.Same, verify.Options{Before: fetches, After: fetches, Frames: 1})
	assert.Contains(t, report.String(), "The game was refused a network connection (main.go:")
}

func TestTouchesAGamepadAndTheFineCursorReachTheGame(t *testing.T) {
	t.Parallel()
	const update = `
		for _, id := range inpututil.AppendJustPressedTouchIDs(nil) { x, _ := ebiten.TouchPosition(id); g.health += x }
		if inpututil.IsStandardGamepadButtonJustPressed(0, ebiten.StandardGamepadButtonRightTop) { g.health += 100 }
		if x, _ := ebiten.CursorPositionF(); g.frame == 9 { g.health += int(x + 2000*ebiten.StandardGamepadAxisValue(0, ebiten.StandardGamepadAxisLeftStickVertical)) }`
	report := run(t, verify.Different, verify.Options{
		Before: game(t, "arcade", "// update", update), After: game(t, "arcade", "// update", update+"; if g.frame == 9 { g.health = 0 }"),
		Input: recording(t, "2 touch 1 3 4\n3 press PadRightTop\n4 axis LeftStickVertical 0.5\n5 cursor 20 0\n10 end"),
	})
	assert.Equal(t, "Game.health, 1123 before and 0 after", report.Differences[0].String())
}

func TestACommentARenamedTypeAndARoomyMapAreNoDifference(t *testing.T) {
	t.Parallel()
	const update = `seen := make(map[int]bool); for i := range 20 { seen[i] = true }; for i := range seen { print(i) }; g.note = Ghost{y: 1}`
	shared := []string{"// update", update, "sparks  ", "note any; sparks  "}
	after := game(t, "arcade", append(shared, "var Glow float", "var Glow float // how bright", "map[int]bool)", "map[int]bool, 5000)",
		"type Ghost struct", "type Spook struct", "[]*Ghost", "[]*Spook", "&Ghost{", "&Spook{", "= Ghost{", "= &Spook{")...)
	report := run(t, verify.Same, verify.Options{Before: game(t, "arcade", shared...), After: after, Frames: 10, Search: -1})
	assert.Contains(t, report.Notes, "The port's main.Spook was taken for the original's main.Ghost.")
}
