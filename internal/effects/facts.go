package effects

import (
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// facts is what is known of a function whose body is not read. The zero value assumes the worst: the order
// of its calls matters, and it reads, writes, calls and keeps whatever its arguments lead to.
type facts struct {
	pure     bool // its result and its effects depend only on its arguments
	readOnly bool // it writes nothing that its arguments lead to
	shallow  bool // it touches what an argument points to, and nothing beyond
	borrows  bool // it keeps nothing, unless in its result
	// A getter is pure but for reading the engine's settings, which a setter may write.
	getter, setter bool
	synchronises   bool
	exits          bool
	draws          bool // it belongs to an engine
	visible        bool // a player can tell in what order its calls were made
}

// The entries are packages, types or functions. One that ends in a star is a prefix. TestFacts checks that
// each exists.
var (
	// With plain parameters and a result, these are pure. So are the methods of a plain value, but for their receiver.
	computing = []string{
		"math", "math/bits", "math/cmplx", "cmp", "unicode", "unicode/utf8", "strconv", "strings",
		"image.Point", "image.Rectangle", "image.Pt", "image.Rect", "image/color", "time.Duration",
		"golang.org/x/image/math/fixed",
		load.Ebitengine + ".GeoM", load.Ebitengine + ".ColorScale", load.GameObject + ".Transform",
	}
	// These are pure although their arguments hold pointers.
	constant = []string{
		"time.Time.Add", "time.Time.Sub", "time.Time.Before", "time.Time.After", "time.Time.Equal", "time.Time.IsZero",
		load.Ebitengine + ".Image.Bounds", load.Ebitengine + ".Image.Size",
		load.GameObject + ".Get", load.GameObject + ".Service", load.GameObject + ".Object.Tree",
	}
	// These give one answer throughout a frame.
	getters = []string{
		load.Ebitengine + ".TPS", load.Ebitengine + ".IsKeyPressed", load.Ebitengine + ".IsMouseButtonPressed",
		load.Ebitengine + ".CursorPosition", load.Ebitengine + ".WindowSize",
	}
	shallowReaders = []string{
		"slices.Contains*", "slices.Index*", "slices.Max*", "slices.Min*", "slices.Clone", "slices.Equal*",
		"container/list.List.Len", "container/list.List.Front", "container/list.List.Back", "container/list.Element",
	}
	iterators = []string{"slices.All", "slices.Backward", "slices.Values"}
	shallow   = []string{"slices", "maps", "sort", "container/list", "container/heap"}
	// These only format their arguments, and write to the one that is an io.Writer by calling it.
	printers = []string{
		"fmt.Print*", "fmt.Sprint*", "fmt.Fprint*", "fmt.Errorf", "log.Print*", "log.Fatal*", "log.Panic*",
		"encoding/json.Marshal", "encoding/json.MarshalIndent", "encoding/binary.Write",
	}
	// Like the printers, these never give back an interface that they are given.
	sinks = []string{"reflect.TypeOf", "sort.Slice*", "testing"}
	// These keep the container that they are given, where only molt can reach it, and at most remove its elements.
	trackers = []string{load.Bridge + ".World.Run", load.Bridge + ".World.Begin", load.Bridge + ".Pass.Turn", load.Bridge + ".First"}
	// These touch no container but the one that they are given, which may move afterwards.
	entityContainers = []string{
		load.Bridge + ".List", load.Bridge + ".Map", load.Bridge + ".Keys", load.Bridge + ".Slots", load.Bridge + ".ListOf", load.Bridge + ".SlotsOf",
		load.Bridge + ".DespawnWhere", load.Bridge + ".Same", load.Bridge + ".Ptr*",
	}
	formatters = []string{"fmt", "log"}
	borrowers  = []string{
		"fmt", "errors", "strconv", "strings", "bytes", "path*", "unicode*", "encoding*", "hash*", "image*", "time",
		"sync.Once", "sync.Mutex", "sync.RWMutex", "sync.WaitGroup.Add", "sync.WaitGroup.Done", "sync.WaitGroup.Wait",
	}
	// These never look inside an interface that they are given.
	holders       = []string{"sync*", "context", "runtime", load.Molt + "*", "testing"}
	synchronisers = []string{"sync*", "context", "io", "net*", "iter", "golang.org/x/sync*"}
	visible       = []string{"fmt.Print*", "fmt.Fprint*", "log*", "math/rand*", "os.File.Write*", "os.WriteFile", "os.Setenv", "os.Chdir", "flag"}
	exiters       = []string{"os.Exit", "log.Fatal*", "log.Logger.Fatal*", "runtime.Goexit", "syscall.Exit"}
	// These skip unexported fields.
	encoders = []string{"encoding/json", "encoding/gob", "encoding/xml", "text/template", "html/template"}
	// With only these, a program cannot see or touch a value's fields by reflection.
	mildReflection = []string{
		"reflect.TypeOf", "reflect.TypeFor", "reflect.ValueOf", "reflect.New", "reflect.Kind",
		"reflect.Value.Type", "reflect.Value.Interface", "reflect.Value.Kind", "reflect.Value.IsNil", "reflect.Value.IsValid", "reflect.Value.Pointer",
		"reflect.Type.String", "reflect.Type.Name", "reflect.Type.Kind", "reflect.Type.Elem", "reflect.Type.PkgPath",
	}
	// Of package reflect, only these change a value or call a method.
	activeReflection = []string{"reflect.Value.Set*", "reflect.Value.Call*", "reflect.Value.Clear", "reflect.Value.Grow", "reflect.Value.Seq*", "reflect.Copy", "reflect.Append*", "reflect.Swapper"}
	// These call methods by name.
	reflectors = []string{"reflect", "text/template", "html/template", "net/rpc"}
)

// qualifiedName returns such as "time.Time.Add".
func qualifiedName(fn *types.Func) string {
	name := syntax.PathOf(fn)
	if recv := fn.Signature().Recv(); recv != nil {
		if named, ok := syntax.Deref(recv.Type()).(*types.Named); ok {
			name += "." + named.Obj().Name()
		}
	}
	return name + "." + fn.Name()
}

func listed(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		prefix, isPrefix := strings.CutSuffix(entry, "*")
		return name == entry || strings.HasPrefix(name, entry+".") || isPrefix && strings.HasPrefix(name, prefix)
	})
}

func factsOf(fn *types.Func) facts {
	name, signature := qualifiedName(fn), fn.Signature()
	recv := signature.Recv()
	isPlain := syntax.IsPlain(signature.Params()) && (recv == nil && signature.Results().Len() > 0 || recv != nil && syntax.IsPlain(syntax.Deref(recv.Type())))
	switch {
	case isPlain && listed(computing, name):
		return facts{pure: true, shallow: true, borrows: true}
	case listed(constant, name), listed(shallowReaders, name):
		return facts{pure: true, readOnly: true, shallow: true, borrows: true}
	case listed(getters, name):
		return facts{pure: true, getter: true}
	}
	f := facts{
		readOnly: listed(printers, name), shallow: listed(shallow, name), exits: listed(exiters, name),
		setter: syntax.PathOf(fn) == load.Ebitengine && recv == nil, synchronises: listed(synchronisers, name),
	}
	first, _, _ := strings.Cut(syntax.PathOf(fn), "/")
	f.visible, f.draws = listed(visible, name), strings.Contains(first, ".") && !load.IsMolt(syntax.PathOf(fn))
	f.borrows = f.readOnly || f.shallow || listed(borrowers, name)
	return f
}

// A domain is a group of libraries that may pass what they are given to one another.
type domain int

const (
	standard domain = iota
	engine
	random
	logging
	printable // what is called to format an error or another library's value
	reflection
	reflected // what reflection may read, as opposed to change
	library   // molt's own
	tracking  // the containers that worlds have been given. A world's run of one leaves the others alone
	testing
	domains
)

func domainOf(path string) domain {
	switch {
	case load.IsEngine(path):
		return engine
	case load.IsMolt(path):
		return library
	case strings.HasPrefix(path, "math/rand"):
		return random
	case path == "log" || path == "log/slog":
		return logging
	case slices.Contains(reflectors, path):
		return reflection
	case path == "testing" || strings.HasPrefix(path, "github.com/stretchr/testify"):
		return testing
	}
	return standard
}
