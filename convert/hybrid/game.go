package hybrid

import (
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// Game is a bridge with all that a hybrid game needs around it. Make one with [New].
type Game struct {
	_ deep.Machinery
	*bridge.Bridge
	Converter *convert.Converter
	// Types is the registry of the scene files.
	Types *scene.Registry

	files   fs.FS
	restart func() error // nil until the set-up ends
}

// New returns a game that reads its scene files from files, which may be nil.
// Beside the systems it runs physics, transform.Integrate and transform.Propagate;
// list one of the last two to give it another place.
//
// Scene files may use Convert, Collider, Body, GravityScale, OneWay and Velocity, and
// Sprite in a program that imports package render or ebitengame.
func New(files fs.FS, systems ...ecs.System) *Game {
	listed := ecs.NewSchedule(systems...).Systems(ecs.NewWorld())
	lists := func(name string) bool {
		return slices.ContainsFunc(listed, func(s ecs.SystemReport) bool { return s.Name == name })
	}
	if lists("physics.Step") {
		panic("hybrid: a Game runs physics.Step already; leave it out")
	}
	if !lists("transform.Integrate") {
		systems = slices.Insert(slices.Clone(systems), 0, transform.Integrate())
	}
	b := bridge.New(systems...)
	g := &Game{Bridge: b, Converter: convert.New(b), Types: scene.NewRegistry(), files: files}
	rigid.Install(b, g.Converter)
	if !lists("transform.Propagate") {
		b.Schedule().Add(transform.Propagate())
	}
	g.registerBuiltIns()
	b.Tree().Provide(g)
	friend.BridgeOf(b).BeforeNextStep(g.endSetUp)
	friend.BridgeOf(b).ProvideOnDemand(func(name string) any {
		if file, ok := strings.CutPrefix(name, filePrefix); ok && files != nil {
			return g.source(file)
		}
		return nil
	})
	return g
}

// Of returns the game that o is in. It panics if there is none.
func Of(o *gameobject.Object) *Game {
	g := gameobject.Service[*Game](o.Tree())
	if g == nil {
		panic(fmt.Sprintf("hybrid: %q is not in the tree of a Game; add it to that first", o))
	}
	return g
}

// Provide names a value that is made in Go, for scene files and saves to refer
// to: an image, a sound, a function, or a [gameobject.Source] for [Game.Load].
// It panics as [bridge.Bridge.Provide] does.
func (g *Game) Provide(name string, value any) {
	if source, ok := value.(func() ([]*gameobject.Object, error)); ok {
		value = gameobject.Source(source)
	}
	if g.Bridge.Provide(name, value); reflect.TypeOf(value).Kind() == reflect.Pointer {
		g.Types.Provide(name, value)
	}
}

// filePrefix begins the name by which a save knows a scene file.
const filePrefix = "scene file "

func (g *Game) source(name string) gameobject.Source {
	for _, name := range [...]string{name, filePrefix + name} {
		if source, ok := friend.BridgeOf(g.Bridge).Provided(name).(gameobject.Source); ok {
			return source
		}
	}
	if g.files == nil {
		return nil
	}
	source := g.Types.File(g.files, name)
	g.Bridge.Provide(filePrefix+name, source)
	return source
}

// Load adds a scene beside any others: the provided source of that name, or else
// the file.
func (g *Game) Load(name string) (*gameobject.Scene, error) {
	source := g.source(name)
	if source == nil {
		return nil, fmt.Errorf("hybrid: no scene %q is provided, and the game has no files", name)
	}
	g.endSetUp()
	return g.Tree().Load(source)
}

func (g *Game) endSetUp() {
	if g.restart == nil {
		g.restart = friend.BridgeOf(g.Bridge).Checkpoint()
	}
}

// Restore is [bridge.Bridge.Restore].
func (g *Game) Restore(save []byte) error {
	g.endSetUp()
	return g.Bridge.Restore(save)
}

// Rollback is [bridge.Bridge.Rollback].
func (g *Game) Rollback(save []byte) error {
	g.endSetUp()
	return g.Bridge.Rollback(save)
}

// Restart puts the game back as it was set up, before its first Load, Restore or
// Step, and loads the scenes that it has now again. Objects, entities, resources,
// services, events and systems all start afresh, and a pause ends. Fields tagged
// `ecs:"setting"` keep their values.
//
// On an error nothing has changed. In a frame it takes effect before the next, whose Step returns any error.
func (g *Game) Restart() error {
	g.endSetUp()
	return g.restart()
}
