package scene

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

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

// measure works out the extent of n without expanding its aliases, so that a
// small file which stands for a huge one costs no more than its size.
func (f *file) measure(n *yaml.Node, level int) (extent, error) {
	fail := func(err error) (extent, error) { return extent{}, &Error{File: f.name, Line: n.Line, Err: err} }
	if level > maxNesting {
		return fail(errTooNested)
	}
	if n.Kind == yaml.AliasNode {
		// An anchor comes before its aliases, so it is unmeasured only if it holds this one.
		e, ok := f.anchors[n.Alias]
		if !ok {
			return fail(fmt.Errorf("the alias %s contains itself", quote(n.Value)))
		}
		if level+e.depth > maxNesting {
			return fail(errTooNested)
		}
		return e, nil
	}
	e := extent{values: 1}
	for _, child := range n.Content {
		if child.Kind == yaml.ScalarNode && child.Anchor == "" && level < maxNesting {
			e.include(extent{values: 1})
			continue
		}
		part, err := f.measure(child, level+1)
		if err != nil {
			return extent{}, err
		}
		e.include(part)
		if err := e.checkCounts(); err != nil {
			return fail(err)
		}
	}
	if n.Anchor != "" {
		f.anchors[n] = e
	}
	return e, nil
}
