package input_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
)

var (
	keys   = []string{"A", "ArrowUp", "", "Space"}
	cursor = image.Pt(100, 200)
	sample = []wire.Input{
		{},
		{Held: []string{"ArrowUp", "MouseLeft"}, Cursor: cursor},
		{Held: []string{"ArrowUp"}, Cursor: cursor, WheelY: -1.5, Text: `é "x"`},
		{Held: []string{"ArrowUp"}, Cursor: cursor},
		{Held: []string{}, Cursor: cursor},
		{Held: []string{}, Cursor: cursor},
	}
)

func read(text string) (*input.Recording, error) {
	return input.Read("play.txt", strings.NewReader(text), keys)
}

func write(t *testing.T, r *input.Recording) string {
	var text strings.Builder
	require.NoError(t, r.Write(&text))
	return text.String()
}

func framesOf(tape input.Tape) (inputs []wire.Input) {
	for frame := range tape.Frames {
		inputs = append(inputs, tape.At(frame+1))
	}
	return inputs
}

func TestVersion2IsWhatIsWrittenAndRead(t *testing.T) {
	one, two := wire.Touch{ID: 1, At: cursor}, wire.Touch{ID: 2, At: image.Pt(5, 6)}
	devices := []wire.Input{
		{Touches: []wire.Touch{one}},
		{Touches: []wire.Touch{one, two}, Plugged: true},
		{Touches: []wire.Touch{two}, Plugged: true, Held: []string{"PadRightBottom"}, Axes: [4]float64{1: -0.5}},
		{Touches: []wire.Touch{two}},
	}
	recording := &input.Recording{Seed: 7, Plays: make([]input.Tape, 2)}
	for play, inputs := range [][]wire.Input{sample, devices} {
		for _, in := range inputs {
			recording.Plays[play].Add(in)
		}
	}
	text := fixture.Read(t, "testdata/version2.txt")
	assert.Equal(t, text, write(t, recording))
	again, err := read(text)
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprint(devices), fmt.Sprint(framesOf(again.Plays[1])))
}

func TestARecordingReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := fixture.Read(t, "testdata/version1.txt")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"comments":         "# the boss\n\n" + strings.ReplaceAll(clean, "\n", "  \n\n  # next\n"),
		"case and tabs":    strings.NewReplacer("molt input", "MOLT\tInput", "press ArrowUp", "Press \tarrowup", "seed", "Seed").Replace(clean),
		"no final newline": strings.TrimSpace(clean),
	} {
		r, err := read(text)
		require.NoError(t, err, name)
		assert.Equal(t, sample, framesOf(r.Plays[0]), name)
		assert.Equal(t, []any{uint64(7), 1, false}, []any{r.Seed, len(r.Plays), r.Open}, name)
	}
}

func TestAFaultyRecordingNamesItsLine(t *testing.T) {
	const head = "molt input 1\n"
	for text, want := range map[string]string{
		"":                                  `play.txt:1: this is not a recording`,
		"molt input 3":                      `play.txt:1: the recording has version 3`,
		head + "seed -1":                    `play.txt:2: the seed "-1"`,
		head + "press A":                    `play.txt:2: "press" is not a frame's number`,
		head + "99999999999 end":            `play.txt:2: "99999999999" is not a frame's number`,
		head + "5":                          `play.txt:2: nothing follows`,
		head + "5 press A\n\n4 press A":     `play.txt:4: frame 4 comes after frame 5`,
		head + "5 end\n6 press A":           `play.txt:3: the recording goes on after its end`,
		head + "5 jump":                     `play.txt:2: "jump" is none of`,
		head + "5 press":                    `play.txt:2: press needs the name of one key`,
		head + "5 press Up":                 `play.txt:2: no key or button is called "Up"; did you mean ArrowUp?`,
		head + "5 release Spcae":            `did you mean Space?`,
		head + "5 cursor 1.5 2":             `play.txt:2: cursor needs two whole numbers`,
		head + "5 wheel NaN 0":              `play.txt:2: wheel needs two numbers`,
		head + "5 touch 1 2":                `play.txt:2: touch needs a finger's number and its place`,
		head + "5 axis LeftStickVertical 2": `play.txt:2: axis needs a name and a number from -1 to 1`,
		head + "5 axis LeftStickVertcal 1":  `did you mean LeftStickVertical?`,
		head + "5 press A\nrestart":         `play.txt:3: the play before a restart needs an end`,
		head + "5 type abc":                 `play.txt:2: type needs text in double quotes`,
		head + strings.Repeat("#", 70_000):  `play.txt:2: the line is longer than`,
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(fixture.Read(f, "testdata/version1.txt"))
	f.Add(fixture.Read(f, "testdata/version2.txt"))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := read(text)
		if err != nil {
			assert.ErrorContains(t, err, "play.txt:")
		} else if once := write(t, r); len(once) < 1<<16 {
			r, err = read(once)
			require.NoError(t, err)
			assert.Equal(t, once, write(t, r))
		}
	})
}

func generate(g *input.Generator, last wire.Frame, frames int) (inputs []wire.Input, used []string) {
	for range frames {
		in := g.Next(last)
		inputs, used = append(inputs, in), append(used, in.Held...)
	}
	return inputs, slices.Compact(slices.Sorted(slices.Values(used)))
}

func TestTheGeneratorUsesWhatTheGameAsksAbout(t *testing.T) {
	game := wire.Frame{Screen: image.Pt(320, 240), Asked: wire.Asked{Controls: []string{"Space", "Escape", "MouseLeft"}, Cursor: true}}
	inputs, used := generate(input.NewGenerator(1, input.Taboos{}), game, 2000)
	assert.Equal(t, []string{"Escape", "MouseLeft", "Space"}, used)
	assert.True(t, slices.ContainsFunc(inputs, func(in wire.Input) bool { return in.Cursor.X > 300 }))
	for _, in := range inputs {
		require.True(t, in.Cursor.In(image.Rect(0, 0, 320, 240)))
		require.Equal(t, wire.Input{Held: in.Held, Cursor: in.Cursor}, in)
	}

	again, _ := generate(input.NewGenerator(1, input.Taboos{}), game, 2000)
	other, _ := generate(input.NewGenerator(2, input.Taboos{}), game, 2000)
	assert.Equal(t, inputs, again)
	assert.NotEqual(t, inputs, other)
}

// The way to the game leads through the first button of two pages. The title's
// others open a page of text, which only its last word leaves.
func TestTheGeneratorFindsItsWayThroughMenus(t *testing.T) {
	page := func(left, rows, columns int) (spots []image.Point) {
		for i := range rows * columns {
			spots = append(spots, image.Pt(left+i%columns*21, i/columns*42))
		}
		return spots
	}
	const title, lobby, text, playing = 0, 1, 2, 3
	pages := [][]image.Point{title: page(0, 3, 1), lobby: page(100, 8, 1), text: page(200, 6, 20)}
	for seed := range uint64(20) {
		g, at, down := input.NewGenerator(seed, input.Taboos{}), title, false
		for frame := 0; at != playing; frame++ {
			require.Less(t, frame, 1000, "seed %d", seed)
			in := g.Next(wire.Frame{Screen: image.Pt(640, 480), Spots: pages[at], Asked: wire.Asked{Controls: []string{"AltLeft", "MouseLeft"}, Cursor: true}})
			wasDown := down
			down = slices.Contains(in.Held, "MouseLeft")
			switch hit := slices.Index(pages[at], in.Cursor); {
			case down || !wasDown || hit < 0:
			case at == title && hit == 0:
				at = lobby
			case at == title:
				at = text
			case at == lobby && hit == 0:
				at = playing
			case at == text && hit >= len(pages[text])-3:
				at = title
			}
		}
	}
}

func TestTheGeneratorLearnsWhatEndsTheGame(t *testing.T) {
	game := wire.Frame{Asked: wire.Asked{Controls: []string{"Space", "Escape"}}}
	g := input.NewGenerator(1, input.Taboos{})
	_, blamed := g.Blame()
	assert.False(t, blamed)
	for used := []string{}; !slices.Contains(used, "Escape"); {
		_, used = generate(g, game, 1)
	}
	taboos, blamed := g.Blame()
	require.True(t, blamed)
	_, used := generate(input.NewGenerator(1, taboos), game, 2000)
	assert.Equal(t, []string{"Space"}, used)
}

func TestTheGeneratorLeavesTheClipboardAlone(t *testing.T) {
	game := wire.Frame{Asked: wire.Asked{Controls: []string{"ControlLeft", "C"}}}
	inputs, used := generate(input.NewGenerator(1, input.Taboos{}), game, 2000)
	assert.Len(t, used, 2)
	assert.False(t, slices.ContainsFunc(inputs, func(in wire.Input) bool { return len(in.Held) == 2 }))
}

func TestTheGeneratorTouchesAndUsesAGamepadIfAsked(t *testing.T) {
	game := wire.Frame{Screen: image.Pt(320, 240), Asked: wire.Asked{Controls: []string{"PadRightTop"}, Touch: true, Pad: true, Axes: true}}
	inputs, used := generate(input.NewGenerator(1, input.Taboos{}), game, 2000)
	assert.Equal(t, []string{"PadRightTop"}, used)
	assert.True(t, slices.ContainsFunc(inputs, func(in wire.Input) bool { return len(in.Touches) == 2 }))
	assert.True(t, slices.ContainsFunc(inputs, func(in wire.Input) bool { return in.Axes[0] == 1 }))
	assert.False(t, slices.ContainsFunc(inputs, func(in wire.Input) bool { return !in.Plugged && len(in.Held) > 0 }))

	var tape input.Tape
	for _, in := range inputs {
		tape.Add(in)
	}
	again, err := read(write(t, &input.Recording{Plays: []input.Tape{tape}}))
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprint(inputs), fmt.Sprint(framesOf(again.Plays[0])))
}
