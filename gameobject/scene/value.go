package scene

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	nullTag  = "!!null"
	textTag  = "!!str"
	mergeTag = "!!merge"
)

// value is a node of a file, with the way to it for messages.
type value struct {
	node   *node
	file   *file
	parent *value
	key    *node // in a mapping
	index  int   // in a list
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
	return &Error{File: v.file.name, Line: int(v.node.Line), Path: v.path(), Err: err}
}

func (v *value) failf(format string, args ...any) *Error { return v.fail(fmt.Errorf(format, args...)) }

// keyValue returns the key that v stands under as a value in its own right.
func (v *value) keyValue() *value {
	key := *v
	key.node = v.key
	return &key
}

func (v *value) isNull() bool { return v.node.Kind == nullNode }

func (v *value) expected(what string) *Error {
	found := quote(v.node.Value)
	switch {
	case v.isNull():
		found = "nothing"
	case v.node.Kind == listNode:
		found = "a list"
	case v.node.Kind == mapNode:
		found = "a mapping"
	case v.node.quoted:
		found = "the text " + found
	}
	return v.failf("expected %s, found %s", what, found)
}

func (v *value) text(what string) (string, error) {
	if !v.node.isScalar() || v.isNull() {
		return "", v.expected(what)
	}
	return strings.Clone(v.node.Value), nil // or an object would keep the whole file in memory
}

// items returns the elements of a list. Nothing counts as an empty list.
func (v *value) items() ([]*value, error) {
	if v.node.Kind != listNode && !v.isNull() {
		return nil, v.expected("a list")
	}
	items := make([]*value, len(v.node.Content))
	for i := range v.node.Content {
		items[i] = &value{node: &v.node.Content[i], file: v.file, parent: v, index: i}
	}
	return items, nil
}

// entries returns the values of a mapping in order, followed by those that
// YAML's "<<" merges in. Nothing counts as an empty mapping. Keys with the same
// result from fold are the same key.
func (v *value) entries(fold func(string) string) ([]value, error) {
	if v.node.Kind != mapNode && !v.isNull() {
		return nil, v.expected("a mapping")
	}
	var sources []*value
	var seen seenKeys
	entries := make([]value, 0, len(v.node.Content)/2)
	for i := 0; i < len(v.node.Content); i += 2 {
		e := value{node: &v.node.Content[i+1], file: v.file, parent: v, key: &v.node.Content[i]}
		if !e.key.isScalar() {
			return nil, e.keyValue().expected("a key")
		}
		if e.key.Kind == mergeNode {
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
