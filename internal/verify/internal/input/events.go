package input

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/molt/molt/internal/suggest"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// maxDown bounds the controls and the fingers that are down at once, and maxText a frame's text.
const maxDown, maxText = 256, 1 << 16

// apply changes the frame's input by one event.
func (r *reader) apply(verb, argument string) (err error) {
	in, words := &r.input, strings.Fields(argument)
	switch verb {
	case "press", "release":
		if len(words) != 1 {
			return fmt.Errorf("%s needs the name of one key or button", verb)
		}
		control, err := spelling(argument, r.controls, "key or button")
		if err != nil {
			return err
		}
		if in.Held = without(in.Held, []string{control}); verb == "press" {
			in.Held, in.Plugged = append(in.Held, control), in.Plugged || isPadButton(control)
			slices.Sort(in.Held)
		}
	case "cursor":
		n, ok := numbers(words, 2, strconv.Atoi)
		if !ok {
			return fmt.Errorf("cursor needs two whole numbers, and has %.40q", argument)
		}
		in.Cursor = image.Pt(n[0], n[1])
	case "wheel":
		n, ok := numbers(words, 2, finite)
		if !ok {
			return fmt.Errorf("wheel needs two numbers, and has %.40q", argument)
		}
		in.WheelX, in.WheelY = n[0], n[1]
	case "type":
		text, err := strconv.Unquote(argument)
		if err != nil {
			return fmt.Errorf("type needs text in double quotes, and has %.40s", argument)
		}
		in.Text += text
	case "touch", "lift":
		err = applyTouch(in, verb, words)
	case "plug":
		in.Plugged = true
	case "unplug":
		in.Plugged, in.Axes, in.Held = false, wire.Input{}.Axes, without(in.Held, wire.PadButtons)
	case "axis":
		err = applyAxis(in, argument)
	case "end":
		r.Open = false
	default:
		return fmt.Errorf("%.40q is none of press, release, cursor, wheel, type, touch, lift, plug, unplug, axis and end", verb)
	}
	if len(in.Held)+len(in.Touches) > maxDown || len(in.Text) > maxText {
		return fmt.Errorf("a frame may have %d keys and fingers down, and %d bytes of text", maxDown, maxText)
	}
	return err
}

func applyTouch(in *wire.Input, verb string, words []string) error {
	count, needs := 3, "a finger's number and its place, three whole numbers"
	if verb == "lift" {
		count, needs = 1, "a finger's number"
	}
	n, ok := numbers(words, count, strconv.Atoi)
	if !ok {
		return fmt.Errorf("%s needs %s, and has %.40q", verb, needs, strings.Join(words, " "))
	}
	in.Touches = slices.DeleteFunc(slices.Clone(in.Touches), func(t wire.Touch) bool { return t.ID == n[0] })
	if verb == "touch" {
		in.Touches = append(in.Touches, wire.Touch{ID: n[0], At: image.Pt(n[1], n[2])})
		slices.SortFunc(in.Touches, func(a, b wire.Touch) int { return cmp.Compare(a.ID, b.ID) })
	}
	return nil
}

func applyAxis(in *wire.Input, argument string) error {
	written, number := cutWord(argument)
	value, err := finite(number)
	if err != nil || math.Abs(value) > 1 {
		return fmt.Errorf("axis needs a name and a number from -1 to 1, and has %.40q", argument)
	}
	name, err := spelling(written, wire.PadAxes[:], "axis")
	if err == nil {
		in.Axes[slices.Index(wire.PadAxes[:], name)], in.Plugged = value, true
	}
	return err
}

func numbers[N int | float64](words []string, count int, parse func(string) (N, error)) (numbers []N, ok bool) {
	for _, word := range words {
		n, err := parse(word)
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, len(numbers) == count
}

func finite(word string) (float64, error) {
	n, err := strconv.ParseFloat(word, 64)
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, strconv.ErrRange
	}
	return n, err
}

// spelling returns the one of the names that was written, in any case. With no names, any will do.
func spelling(written string, names []string, what string) (string, error) {
	if names == nil {
		return written, nil
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, written) }); i >= 0 {
		return names[i], nil
	}
	// Most often a part was left out, as in Up for ArrowUp.
	lower := strings.ToLower(written)
	likely := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(strings.ToLower(name), lower) })
	return "", fmt.Errorf("no %s is called %.40q%s", what, written, cmp.Or(suggest.Hint(lower, likely), suggest.Hint(lower, names)))
}

func isPadButton(control string) bool { return slices.Contains(wire.PadButtons, control) }
