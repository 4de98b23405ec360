package quad

import (
	"image"
	"reflect"
	"sync"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
)

// Ebitengine packs images into atlases, and joins the draws from one atlas before they reach the
// graphics card. A call that reaches from one image into its neighbours gives the card the very
// same vertices, and saves the engine's work for each call. The engine does not say where an image
// lies, so this file reads that, on the one release whose bookkeeping it was checked against.

// Where a release has no such variables, these are ordinary ones, and inFrame stays false.
var (
	//go:linkname atlasLock github.com/hajimehoshi/ebiten/v2/internal/atlas.backendsM
	atlasLock sync.Mutex
	//go:linkname inFrame github.com/hajimehoshi/ebiten/v2/internal/atlas.inFrame
	inFrame bool
)

// atlasLayout holds the offsets of the fields that lead from an image to its place.
var atlasLayout, atlasKnown = findAtlasLayout()

type atlasOffsets struct {
	toPixels, toPlace  []uintptr // pointers to follow: from the image, and on from there
	paths, dots, tiles uintptr   // maps of work that the engine has put off
	backend, isSource  uintptr
	node, region       uintptr
}

func findAtlasLayout() (l atlasOffsets, known bool) {
	known = engineKnown && Release == 10
	// field returns a field's offset and its type, or for a pointer the type that it points to.
	field := func(t reflect.Type, name string, kind reflect.Kind) (uintptr, reflect.Type) {
		if known = known && t.Kind() == reflect.Struct; !known {
			return 0, t
		}
		f, ok := t.FieldByName(name)
		if known = ok && len(f.Index) == 1 && f.Type.Kind() == kind; !known {
			return 0, t
		}
		if kind == reflect.Pointer {
			return f.Offset, f.Type.Elem()
		}
		return f.Offset, f.Type
	}
	follow := func(t reflect.Type, names ...string) ([]uintptr, reflect.Type) {
		offsets := make([]uintptr, len(names))
		for i, name := range names {
			offsets[i], t = field(t, name, reflect.Pointer)
		}
		return offsets, t
	}
	var pixels, place, backend, node, region reflect.Type
	img := reflect.TypeFor[ebiten.Image]()
	l.paths, _ = field(img, "usageCallbacks", reflect.Map)
	l.toPixels, pixels = follow(img, "image", "mipmap", "orig")
	cacheAt, cache := field(pixels, "cache", reflect.Struct)
	l.dots, _ = field(cache, "dots", reflect.Map)
	l.tiles, _ = field(cache, "tiles", reflect.Map)
	l.dots, l.tiles = cacheAt+l.dots, cacheAt+l.tiles
	l.toPlace, place = follow(pixels, "img", "imageImpl")
	l.backend, backend = field(place, "backend", reflect.Pointer)
	l.isSource, _ = field(backend, "source", reflect.Bool)
	l.node, node = field(place, "node", reflect.Pointer)
	l.region, region = field(node, "region", reflect.Struct)
	return l, known && region == reflect.TypeFor[image.Rectangle]()
}

// KnowsAtlas reports whether Offset can succeed on this release.
func KnowsAtlas() bool { return atlasKnown }

// OnAtlas reports whether the engine has nothing to do for an image before it draws from it.
func OnAtlas(img *ebiten.Image) bool {
	_, _, ok := Offset(img, img)
	return ok
}

// Offset returns what to add to a position in the image to, for a draw from the image from to
// find it there. Both must have a Texture. The result holds until either is changed, or the frame ends.
func Offset(from, to *ebiten.Image) (x, y float32, ok bool) {
	if !atlasKnown {
		return 0, 0, false
	}
	atlasLock.Lock()
	defer atlasLock.Unlock()
	if !inFrame { // draws are put off, and may move an image before ours is made
		return 0, 0, false
	}
	atlas, origin := locate(Texture(from))
	other, corner := locate(Texture(to))
	return float32(corner.X - origin.X), float32(corner.Y - origin.Y), atlas != nil && atlas == other
}

// locate returns the atlas that holds a texture, and the texture's corner there. The atlas is nil
// if the engine has anything to do for a draw from this texture: to allocate it, to finish work
// on it, or to count its uses before moving it among the sources.
func locate(texture *ebiten.Image) (atlas unsafe.Pointer, corner image.Point) {
	l := &atlasLayout
	pixels := follow(unsafe.Pointer(texture), l.toPixels)
	if hasEntries(unsafe.Pointer(texture), l.paths) || hasEntries(pixels, l.dots) || hasEntries(pixels, l.tiles) {
		return nil, corner
	}
	place := follow(pixels, l.toPlace)
	atlas, node := read[unsafe.Pointer](place, l.backend), read[unsafe.Pointer](place, l.node)
	if atlas == nil || node == nil || !read[bool](atlas, l.isSource) {
		return nil, corner
	}
	return atlas, read[image.Rectangle](node, l.region).Min
}

func read[T any](base unsafe.Pointer, offset uintptr) T { return *(*T)(unsafe.Add(base, offset)) }

func follow(p unsafe.Pointer, offsets []uintptr) unsafe.Pointer {
	for _, offset := range offsets {
		p = read[unsafe.Pointer](p, offset)
	}
	return p
}

// hasEntries reads the length of a map, which lies in the same place whatever its type.
func hasEntries(base unsafe.Pointer, offset uintptr) bool {
	return len(read[map[int]struct{}](base, offset)) > 0
}
