package scene

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	nullTag  = "!!null"
	textTag  = "!!str"
	mergeTag = "!!merge"
	// plainTag is that of a number or a flag in JSON, so that YAML is not asked what it is.
	plainTag = "!!plain"
)

// value is a node of a file, with the way to it for messages.
type value struct {
	node   *yaml.Node // never an alias
	file   *file
	parent *value
	key    *yaml.Node // in a mapping
	index  int        // in a list
}

func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (v *value) path() string {
	switch {
	case v.parent == nil:
		return ""
	case v.key == nil:
		return v.parent.path() + "[" + strconv.Itoa(v.index) + "]"
	case v.parent.parent == nil:
		return clip(v.key.Value, 60)
	}
	return v.parent.path() + "." + clip(v.key.Value, 60)
}

func (v *value) fail(err error) *Error {
	return &Error{File: v.file.name, Line: v.node.Line, Path: v.path(), Err: err}
}

func (v *value) failf(format string, args ...any) *Error { return v.fail(fmt.Errorf(format, args...)) }

// keyValue returns the key that v stands under as a value in its own right.
func (v *value) keyValue() *value {
	key := *v
	key.node = v.key
	return &key
}

func (v *value) isNull() bool {
	n := v.node
	return n.Kind == yaml.ScalarNode && (n.Tag == nullTag || n.Tag != textTag && n.Tag != plainTag && n.ShortTag() == nullTag)
}

func (v *value) expected(what string) *Error {
	found := quote(v.node.Value)
	switch {
	case v.isNull():
		found = "nothing"
	case v.node.Kind == yaml.SequenceNode:
		found = "a list"
	case v.node.Kind == yaml.MappingNode:
		found = "a mapping"
	case v.node.Style != 0:
		found = "the text " + found
	}
	return v.failf("expected %s, found %s", what, found)
}

func (v *value) text(what string) (string, error) {
	if v.node.Kind != yaml.ScalarNode || v.isNull() {
		return "", v.expected(what)
	}
	return strings.Clone(v.node.Value), nil // or an object would keep the whole file in memory
}

// items returns the elements of a list. Nothing counts as an empty list.
func (v *value) items() ([]*value, error) {
	if v.node.Kind != yaml.SequenceNode && !v.isNull() {
		return nil, v.expected("a list")
	}
	items := make([]*value, len(v.node.Content))
	for i, n := range v.node.Content {
		items[i] = &value{node: target(n), file: v.file, parent: v, index: i}
	}
	return items, nil
}

// entries returns the values of a mapping in order, followed by those that
// YAML's "<<" merges in. Nothing counts as an empty mapping. Keys with the same
// result from fold are the same key.
func (v *value) entries(fold func(string) string) ([]value, error) {
	if v.node.Kind != yaml.MappingNode && !v.isNull() {
		return nil, v.expected("a mapping")
	}
	var sources []*value
	var seen seenKeys
	entries := make([]value, 0, len(v.node.Content)/2)
	for i := 0; i < len(v.node.Content); i += 2 {
		e := value{node: target(v.node.Content[i+1]), file: v.file, parent: v, key: target(v.node.Content[i])}
		if e.key.Kind != yaml.ScalarNode {
			return nil, e.keyValue().expected("a key")
		}
		if e.key.Tag == mergeTag {
			sources = append(sources, mergeSources(e)...)
			continue
		}
		if first := seen.add(fold(e.key.Value), e.key); first != nil {
			return nil, e.keyValue().failf("the key is given twice: line %d has %s", first.Line, quote(first.Value))
		}
		entries = append(entries, e)
	}
	for _, source := range sources {
		merged, err := source.entries(fold)
		if err != nil {
			return nil, err
		}
		for _, e := range merged {
			if e.parent = v; seen.add(fold(e.key.Value), e.key) == nil {
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}

func mergeSources(e value) []*value {
	if list, err := e.items(); err == nil {
		return list
	}
	return []*value{&e}
}
