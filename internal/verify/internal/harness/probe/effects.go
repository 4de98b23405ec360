package probe

import (
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// defaults holds what the engine's settings are until the game sets them.
var defaults = map[string]string{
	"TPS": "60", "WindowSize": "640 480", "WindowTitle": "", "WindowSizeLimits": "-1 -1 -1 -1",
	"CursorMode": "0", "CursorShape": "0", "FPSMode": "0", "WindowResizingMode": "0", "PreferredColorMode": "0",
	"Fullscreen": "false", "WindowFloating": "false", "WindowClosingHandled": "false", "WindowMousePassthrough": "false", "ScreenTransparent": "false",
	"VsyncEnabled": "true", "WindowDecorated": "true", "WindowVisible": "true", "RunnableOnUnfocused": "true",
	"ScreenClearedEveryFrame": "true", "ScreenFilterEnabled": "true", "InitFocused": "true",
}

type effectKey struct {
	kind wire.EffectKind
	name string
}

// An effectLog collects what the player meets besides the screen.
type effectLog struct {
	sync.Mutex
	reported, fresh map[effectKey]string
	events          []wire.Effect // in this frame only
}

var effects = effectLog{reported: map[effectKey]string{}, fresh: map[effectKey]string{}}

func (l *effectLog) set(kind wire.EffectKind, name, value string) {
	l.Lock()
	defer l.Unlock()
	l.fresh[effectKey{kind, name}] = value
}

// assume gives a value its start, unless it has been seen.
func (l *effectLog) assume(kind wire.EffectKind, name, value string) {
	l.Lock()
	defer l.Unlock()
	if _, known := l.reported[effectKey{kind, name}]; !known {
		l.reported[effectKey{kind, name}] = value
	}
}

func (l *effectLog) add(kind wire.EffectKind, name, value string) {
	l.Lock()
	defer l.Unlock()
	l.events = append(l.events, wire.Effect{Kind: kind, Name: name, Value: value})
}

// take returns the frame's events and the values that it changed, sorted.
func (l *effectLog) take() (taken []wire.Effect) {
	l.Lock()
	defer l.Unlock()
	taken, l.events = l.events, nil
	for key, value := range l.fresh {
		old, known := l.reported[key]
		if !known {
			old, known = defaults[key.name]
		}
		if !known || old != value {
			l.reported[key] = value
			taken = append(taken, wire.Effect{Kind: key.kind, Name: key.name, Value: value, Old: old})
		}
	}
	clear(l.fresh)
	slices.SortFunc(taken, func(a, b wire.Effect) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value, b.Value))
	})
	return taken
}

// Set says that the game has called one of the engine's setters.
func Set(function string, arguments ...any) {
	// SetMaxTPS is an old name, which calls the new one.
	if config.Mode == wire.Compare && function != "SetMaxTPS" {
		effects.set(wire.Setting, strings.TrimPrefix(function, "Set"), spell(arguments))
	}
}

// Do says that the game has had the engine do something, such as vibrate.
func Do(function string, arguments ...any) {
	if config.Mode == wire.Compare {
		effects.add(wire.Action, function, "("+spell(arguments)+")")
	}
}

// Sound says that some samples have been played.
func Sound(samples []byte, volume float64) {
	if config.Mode == wire.Compare && len(samples) > 0 && volume > 0 {
		effects.add(wire.Sound, "", fmt.Sprintf("#%06x at volume %v", mix.Bytes(samples)>>40, volume))
	}
}

func spell(arguments []any) string {
	var words []string
	for _, argument := range arguments {
		if icons, ok := argument.([]image.Image); ok {
			for _, icon := range icons {
				pixels := image.NewRGBA(icon.Bounds())
				draw.Draw(pixels, pixels.Rect, icon, pixels.Rect.Min, draw.Src)
				words = append(words, fmt.Sprintf("image #%06x", mix.Bytes(pixels.Pix)>>40))
			}
		} else if v := reflect.Indirect(reflect.ValueOf(argument)); v.IsValid() && v.Type().Name() != "MonitorType" {
			words = append(words, fmt.Sprintf("%+v", v))
		}
	}
	return strings.Join(words, " ")
}
