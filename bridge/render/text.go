package render

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/friend"
)

// This makes a Sprite known to saves and to scene files, and says how those write its colour, filter and blend.
func init() {
	ecs.Register(Sprite{})
	friend.DrawnComponents = append(friend.DrawnComponents, reflect.TypeFor[Sprite]())
	friend.TextForms[reflect.TypeFor[ebiten.ColorScale]()] = friend.TextForm{Parse: parseColor, Format: formatColor}
	// The last is ebiten.FilterPixelated, which 2.8 lacks.
	nameValues(map[string]ebiten.Filter{"nearest": ebiten.FilterNearest, "linear": ebiten.FilterLinear, "pixelated": ebiten.FilterLinear + 1})
	nameValues(map[string]ebiten.Blend{
		"normal": {}, "lighter": ebiten.BlendLighter, "copy": ebiten.BlendCopy, "clear": ebiten.BlendClear, "xor": ebiten.BlendXor,
	})
}

func nameValues[T comparable](values map[string]T) {
	names := slices.Sorted(maps.Keys(values))
	friend.TextForms[reflect.TypeFor[T]()] = friend.TextForm{
		Parse: func(text string) (any, error) {
			value, ok := values[strings.ToLower(text)]
			if !ok {
				return nil, fmt.Errorf("expected one of %s, found %.60q", strings.Join(names, ", "), text)
			}
			return value, nil
		},
		Format: func(value any) (string, bool) {
			for name, named := range values {
				if named == value {
					return name, true
				}
			}
			return "", false
		},
	}
}

func parseColor(text string) (any, error) {
	var scale ebiten.ColorScale
	if digits, ok := strings.CutPrefix(text, "#"); ok {
		if c, err := hex.DecodeString(digits); err == nil && (len(c) == 3 || len(c) == 4) {
			c = append(c, 255)
			scale.ScaleWithColor(color.NRGBA{c[0], c[1], c[2], c[3]})
			return scale, nil
		}
	}
	var factors []float32
	for _, word := range strings.Fields(text) {
		factor, err := strconv.ParseFloat(word, 32)
		if err != nil {
			factors = nil
			break
		}
		factors = append(factors, float32(factor))
	}
	if len(factors) != 4 {
		return nil, fmt.Errorf(`expected a colour such as "#ff8800", "#ff880080" or the four factors "1 0.5 0 1", found %.60q`, text)
	}
	scale.Scale(factors[0], factors[1], factors[2], factors[3])
	return scale, nil
}

func formatColor(value any) (string, bool) {
	scale := value.(ebiten.ColorScale)
	return fmt.Sprint(scale.R(), scale.G(), scale.B(), scale.A()), true
}
