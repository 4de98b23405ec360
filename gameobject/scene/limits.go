package scene

import "fmt"

// formatVersion is the one that files state and this package reads.
const formatVersion = 1

// The limits of one load. A scene past one is refused before it is built.
const (
	// maxBytes is the size of a file together with those it imports.
	maxBytes = 64 << 20
	// maxNesting is how deep lists and mappings nest, aliases expanded.
	maxNesting = 500
	// maxDepth is how deep objects nest. Each use of a prefab is a level too.
	maxDepth = 200
	// maxObjects is the number of objects, prefabs and aliases expanded.
	maxObjects = 1_000_000
	// maxValues is the number of keys and values, prefabs and aliases expanded.
	maxValues = 20_000_000
)

var (
	errTooBig         = fmt.Errorf("the scene is larger than the limit of %d MiB", maxBytes>>20)
	errTooNested      = fmt.Errorf("lists and mappings nest deeper than the limit of %d", maxNesting)
	errTooDeep        = fmt.Errorf("objects and prefabs nest deeper than the limit of %d", maxDepth)
	errTooManyObjects = fmt.Errorf("the scene expands to more than the limit of %d objects", maxObjects)
	errTooManyValues  = fmt.Errorf("the scene expands to more than the limit of %d values", maxValues)
)

// extent is how large something is once expanded.
type extent struct{ objects, values, depth int }

// include counts part as lying one level beneath e.
func (e *extent) include(part extent) {
	e.objects += part.objects
	e.values += part.values
	e.depth = max(e.depth, part.depth+1)
}

func (e *extent) checkCounts() error {
	switch {
	case e.objects > maxObjects:
		return errTooManyObjects
	case e.values > maxValues:
		return errTooManyValues
	}
	return nil
}
