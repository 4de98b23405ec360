package probe

import (
	"image"
	"reflect"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// What follows is called by the patched engine.

// Start is given the game, and the name of each key by its number. A key that
// is called something else in the game's source is looked up with parse.
func Start(game any, keyNames []string, parse func(name string) (key int, ok bool)) {
	root := reflect.New(reflect.TypeOf(game))
	root.Elem().Set(reflect.ValueOf(game))
	walker.Watch(state.GameRoot, root.Interface())
	if t := reflect.TypeOf(game); !walker.Reads(t) {
		frame.Unread = t.String()
	}
	frame.Keys = keyNames
	learnKeys(keyNames, parse)
	playing.Store(false)
}

// Finish says that the engine has returned to the game's main.
func Finish() { playing.Store(true) }

// NextFrame ends a frame, and returns the input for the next. When recording,
// that is what read gives.
func NextFrame(tps int, read func() wire.Input) wire.Input {
	input := nextFrame(tps)
	if config.Mode == wire.Record {
		input = read()
		frame.Input = input
	}
	screen.triangles = screen.triangles[:0]
	return input
}

// Update runs the game's Update.
func Update(update func() error) error { return play(&frame.Update, update) }

// Draw runs the game's Draw on the target. The final image is the window's, if
// the game draws that too. A real display's pixels come from read.
func Draw(draw func() error, target, final *canvas.Image, size image.Point, read func([]byte)) error {
	screen.target, screen.final, screen.size = target, final, size
	if target.Log = &screen.triangles; skipDraw {
		return nil
	}
	err := play(&frame.Draw, draw)
	if config.Display && config.Mode == wire.Compare {
		if screen.picture == nil || screen.picture.Rect.Max != size {
			screen.picture = image.NewRGBA(image.Rectangle{Max: size})
		}
		read(screen.picture.Pix)
		frame.Pixels = mix.Bytes(screen.picture.Pix)
	}
	return err
}

// play times a part of the game's frame, which starts with its goroutines at rest.
func play(elapsed *time.Duration, part func() error) error {
	rest()
	playing.Store(true)
	var watch stopwatch
	watch.start()
	err := part()
	*elapsed = watch.stop()
	playing.Store(false)
	return err
}

var screen view

// A view is what the game has drawn for the player.
type view struct {
	target, final *canvas.Image
	size          image.Point
	triangles     []canvas.Triangle
	picture       *image.RGBA
}

func (v *view) describe(f *wire.Frame) {
	if v.target == nil {
		return
	}
	f.Screen, f.Drawn = v.size, v.target.History
	if f.Asked.Cursor || f.Asked.Touch {
		f.Spots = canvas.Spots(v.triangles, v.size)
	}
	if v.final != nil {
		f.Drawn.Ordered = mix.Pair(f.Drawn.Ordered, v.final.History.Ordered)
		f.Drawn.Set = mix.Pair(f.Drawn.Set, v.final.History.Set)
	}
}
