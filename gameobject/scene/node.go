package scene

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// node is a scalar, a list or a mapping of either format. It is a third of the
// size of a yaml.Node, and memory is most of the cost of loading JSON.
type node struct {
	Value   string
	Content []node // a mapping's keys and values in turn; aliases share it
	Line    int32
	// values and depth are its extent, with aliases expanded.
	values int32
	depth  int16
	Kind   nodeKind
	quoted bool
}

type nodeKind uint8

const (
	scalarNode nodeKind = iota
	nullNode
	mergeNode // YAML's key "<<"
	listNode
	mapNode
)

func (n *node) isScalar() bool { return n.Kind <= mergeNode }

// measure works out a node's extent from that of its content, so that a small
// file which stands for a huge one costs no more than its size.
func (n *node) measure() error {
	n.values = 1
	for i := range n.Content {
		part := &n.Content[i]
		if n.values, n.depth = n.values+part.values, max(n.depth, part.depth+1); n.values > maxValues {
			return errTooManyValues
		}
	}
	if n.depth > maxNesting {
		return errTooNested
	}
	return nil
}

// yamlReader turns YAML's nodes into ours. Its errors leave the line of the fault in line.
type yamlReader struct {
	anchors map[*yaml.Node]node
	line    int
}

func (r *yamlReader) node(from *yaml.Node, level int) (n node, err error) {
	if r.line = from.Line; level > maxNesting {
		return n, errTooNested
	}
	n = node{Value: from.Value, Line: int32(from.Line), quoted: from.Style&^(yaml.TaggedStyle|yaml.FlowStyle) != 0}
	switch {
	case from.Kind == yaml.AliasNode:
		// An anchor comes before its aliases, so it is unread only if it holds this one.
		anchored, ok := r.anchors[from.Alias]
		if !ok {
			return n, fmt.Errorf("the alias %s contains itself", quote(from.Value))
		}
		return anchored, nil
	case from.Kind == yaml.SequenceNode:
		n.Kind = listNode
	case from.Kind == yaml.MappingNode:
		n.Kind = mapNode
	case from.Tag == mergeTag:
		n.Kind = mergeNode
	case from.ShortTag() == nullTag:
		n.Kind = nullNode
	}
	n.Content = make([]node, len(from.Content))
	for i, part := range from.Content {
		if n.Content[i], err = r.node(part, level+1); err != nil {
			return n, err
		}
	}
	r.line, err = from.Line, n.measure()
	if from.Anchor != "" {
		if r.anchors == nil {
			r.anchors = map[*yaml.Node]node{}
		}
		r.anchors[from] = n
	}
	return n, err
}
