package analyze

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
)

const module = "example.com/game"

func at(line int) report.Position { return report.Position{File: "main.go", Line: line} }

// shooter has a loop over enemies on lines 10 to 20, with a loop over their bullets
// inside it. That loop also draws, which costs the same in an ECS.
func shooter() *Result {
	return &Result{Target: "my game", Types: []Type{
		{Type: report.Type{
			Name: "main.Enemy", Position: at(3), Outcome: report.Split,
			Passes:   []report.Pass{{Position: at(10), EndLine: 20, Function: "main.(*Game).Update", Container: "g.enemies"}},
			Blockers: []report.Blocker{{Position: at(12), Reason: "it reads <script>document.title='run'</script>", Remedy: "read a copy"}},
		}},
		{Type: report.Type{
			Name: "main.Bullet", Position: at(5), Outcome: report.Lifted, Stage: "hybrid",
			FullBlockers: []report.Blocker{{Position: at(7), Reason: "it is sorted", Edit: "-\tsort(bullets)\n"}},
			Fields:       []string{"x", "vx", "image", "owner"},
			Components:   []report.Component{{Name: "BulletMotion", Fields: []string{"x", "vx"}}},
			Systems: []report.System{{
				Name: "moveBullets", Reads: []string{"x", "vx"}, Writes: []string{"x"}, Inputs: []string{"g.wind"},
			}},
			Passes: []report.Pass{{
				Position: at(15), EndLine: 17, Function: "main.(*Game).Update", Container: "e.bullets",
				System: "moveBullets", Calls: []string{"main.(*Bullet).move"},
			}},
			Uses: []report.Use{
				{Function: "main.(*Bullet).move", Reads: []string{"x", "vx"}, Writes: []string{"x"}},
				{Function: "main.(*Enemy).fire", Writes: []string{"vx", "owner"}},
				{Function: "main.(*Bullet).draw", Reads: []string{"x", "image"}},
			},
		}},
	}}
}

// samples are the counts of a profile's samples in each part of the shooter.
type samples struct{ enemies, bullets, drawImage, text, engine int64 }

func measured(t *testing.T, frame time.Duration, counts samples) *Result {
	t.Helper()
	var p profiler
	p.add(counts.enemies, call{"math.Hypot", "math/hypot.go", 16}, own("(*Game).Update", 12))
	p.add(counts.bullets, own("(*Bullet).move", 40), own("(*Game).Update", 16))
	p.add(counts.drawImage, engineCall(".(*Image).DrawImage"), own("(*Game).Draw", 31))
	p.add(counts.text, call{module + "/hud.Draw", module + "/hud/main.go", 16}, own("(*Game).Draw", 35))
	p.add(counts.engine)

	r := shooter()
	updating := counts.enemies + counts.bullets
	update := frame * time.Duration(updating) / time.Duration(updating+counts.drawImage+counts.text)
	text := &source{drawLoops: []report.DrawLoop{{Position: at(30), EndLine: 32, Draws: []report.Position{at(31)}}}}
	require.NoError(t, r.attribute(Frame{Frames: 500, Update: update, Draw: frame - update}, p.encode(t), module, text))
	rank(r.Types)
	r.advise()
	return r
}

// A profiler makes up a CPU profile.
type profiler struct{ profile.Profile }

func own(function string, line int) call { return call{"main." + function, module + "/main.go", line} }

func engineCall(function string) call { return call{load.Ebitengine + function, "engine.go", 1} }

// add takes a stack with its innermost call first.
func (p *profiler) add(count int64, stack ...call) {
	sample := &profile.Sample{Value: []int64{count}}
	for _, c := range append(stack, engineCall(".RunGame"), own("main", 999)) {
		function := &profile.Function{ID: uint64(len(p.Function) + 1), Name: c.function, Filename: c.file}
		location := &profile.Location{ID: function.ID, Line: []profile.Line{{Function: function, Line: int64(c.line)}}}
		p.Function, p.Location, sample.Location = append(p.Function, function), append(p.Location, location), append(sample.Location, location)
	}
	p.Sample = append(p.Sample, sample)
}

func (p *profiler) encode(t *testing.T) []byte {
	p.SampleType = []*profile.ValueType{{Type: "samples", Unit: "count"}}
	var encoded bytes.Buffer
	require.NoError(t, p.Write(&encoded))
	return encoded.Bytes()
}

func TestTimeGoesToTheInnermostPass(t *testing.T) {
	r := measured(t, 10*time.Millisecond, samples{enemies: 40, bullets: 10, drawImage: 30, text: 20, engine: 77})
	bullet, enemy := r.Types[0], r.Types[1]
	assert.Equal(t, "main.Bullet", bullet.Name, "what can be lifted comes first")
	assert.Equal(t, time.Millisecond, bullet.Time)
	assert.Equal(t, time.Millisecond, bullet.Liftable)
	assert.Equal(t, 4*time.Millisecond, enemy.Time)
	assert.Zero(t, enemy.Liftable)
	assert.Equal(t, 3*time.Millisecond, r.Frame.DrawImage)
	assert.Equal(t, []Cost{
		{"main.(*Game).Update", 4 * time.Millisecond},
		{"main.(*Game).Draw", 3 * time.Millisecond},
		{"hud.Draw", 2 * time.Millisecond},
		{"main.(*Bullet).move", time.Millisecond},
	}, r.Frame.Functions)
}

func TestALoopThatDrawsIsNotTimeForAnECSToSave(t *testing.T) {
	var p profiler
	p.add(10, own("(*Bullet).move", 40), own("(*Game).Update", 16))
	p.add(90, own("place", 50), own("(*Game).Draw", 31))
	r := shooter()
	for i := range r.Types {
		r.Types[i].Passes = append(r.Types[i].Passes, report.Pass{Position: at(30), EndLine: 32})
	}
	require.NoError(t, r.attribute(Frame{Update: time.Millisecond, Draw: 9 * time.Millisecond}, p.encode(t), module, &source{}))
	r.advise()
	assert.Contains(t, strings.Join(r.Advice, " "), "will not make this game faster: the loops that it could take over are 10% of the frame")
}

func TestAdvice(t *testing.T) {
	const portBullet = "molt port --diff --type main.Bullet 'my game'"
	for name, c := range map[string]struct {
		frame      time.Duration
		counts     samples
		says, next string
	}{
		"an idle game":         {100 * time.Microsecond, samples{bullets: 100}, "No player would notice", portBullet},
		"a busy update":        {10 * time.Millisecond, samples{bullets: 80, text: 20}, "are 80% of the frame", portBullet},
		"a blocked type":       {10 * time.Millisecond, samples{enemies: 100}, "main.go:12 holds it at split", portBullet},
		"busy elsewhere":       {10 * time.Millisecond, samples{bullets: 5, text: 95}, "Look at hud.Draw first: it takes 95%", portBullet},
		"too few samples":      {10 * time.Millisecond, samples{bullets: 3}, "too short", portBullet},
		"a short run, drawing": {10 * time.Millisecond, samples{bullets: 1, text: 9}, "for its structure", portBullet},
		"busy drawing": {
			10 * time.Millisecond, samples{bullets: 2, drawImage: 98},
			"Drawing sprites takes 98% of the frame, most of all at main.go:31. The batch draws the same pixels in less time: expect a frame about 4.6 times as fast.",
			"molt port --diff --batch-only 'my game'",
		},
		"busy with both": {
			10 * time.Millisecond, samples{bullets: 50, drawImage: 50}, "Port main.Bullet first", "molt port --diff --batch --type main.Bullet 'my game'",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := measured(t, c.frame, c.counts)
			assert.Contains(t, strings.Join(r.Advice, " "), c.says)
			assert.Equal(t, c.next, r.Next)
		})
	}
}

func TestText(t *testing.T) {
	var text strings.Builder
	require.NoError(t, measured(t, 10*time.Millisecond, samples{enemies: 40, bullets: 10, drawImage: 50}).WriteText(&text))
	for _, line := range []string{
		"  Update  5.0 ms  50%\n",
		"main.Bullet: would be lifted, and can reach the hybrid stage; its loops take 1.0 ms a frame (10%)\n",
		"  not full   main.go:7: it is sorted\n               -    sort(bullets)\n",
		"  fields     main.(*Bullet).move writes x; reads x, vx\n",
		"  system     moveBullets writes x; takes g.wind\n",
		"To change that: read a copy\n",
	} {
		assert.Contains(t, text.String(), line)
	}
}

func TestFlowBoxesDoNotOverlap(t *testing.T) {
	f := newFlow(shooter().Types[1].Type)
	var names []string
	for i, a := range f.Boxes {
		names = append(names, a.text[0])
		assert.LessOrEqual(t, a.X+a.Width, f.Width)
		assert.LessOrEqual(t, a.Y+a.Height, f.Height)
		for _, b := range f.Boxes[:i] {
			apart := a.X >= b.X+b.Width || b.X >= a.X+a.Width || a.Y >= b.Y+b.Height || b.Y >= a.Y+a.Height
			assert.True(t, apart, "%s and %s", a.text[0], b.text[0])
		}
	}
	assert.ElementsMatch(t, []string{"g.wind", "moveBullets", "main.(*Enemy).fire", "BulletMotion", "stays in the object", "main.(*Bullet).draw"}, names)
	assert.Len(t, f.Arrows, 6)
}

func TestThePageInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	var page strings.Builder
	require.NoError(t, measured(t, 10*time.Millisecond, samples{enemies: 40, bullets: 60}).WriteHTML(&page))
	dir := t.TempDir()
	fixture.Write(t, filepath.Join(dir, "report.html"), page.String())

	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom", "report.html",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with it
	}
	dom := fixture.Run(t, dir, chromium, args...)
	assert.Contains(t, dom, "<title>molt: my game</title>")
	assert.Contains(t, dom, `<td class="cell RW">RW</td><td class="cell R">R</td><td class="cell "></td>`)
	assert.Contains(t, dom, ">moveBullets</text>")
	assert.Contains(t, dom, `style="width: 60.0%"`)
	assert.Contains(t, dom, "it reads &lt;script&gt;", "the game's text stays text")
	assert.NotRegexp(t, `<script|src=|href="[^#]|@import|ZgotmplZ`, page.String(), "the page stands alone")
}
