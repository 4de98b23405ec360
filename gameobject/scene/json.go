package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// parseJSON does not use the YAML parser, which rejects some of JSON's escapes
// and would take a comment for a key. Once package json has found the text valid,
// it only has to be cut up, which json.Decoder.Token takes ten times as long for.
func parseJSON(data []byte) (root node, line int, err error) {
	if !json.Valid(data) {
		err := json.Unmarshal(data, new(json.RawMessage)) // which says where
		var syntax *json.SyntaxError
		if errors.As(err, &syntax) {
			line = 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n"))
		}
		return root, line, fmt.Errorf("not valid JSON: %w", err)
	}
	r := &jsonReader{rest: string(data), line: 1}
	root = r.node()
	return root, r.faultLine, r.fault
}

// jsonReader cuts valid JSON into nodes.
type jsonReader struct {
	rest string
	line int
	// A list is gathered on the stack, and then moved to a block.
	stack, block []node
	// fault is the first limit that was passed.
	fault     error
	faultLine int
}

const nodesInBlock = 512

// next skips to the first byte of the next value or bracket.
func (r *jsonReader) next() byte {
	for i := 0; ; i++ {
		switch c := r.rest[i]; c {
		case '\n':
			r.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			r.rest = r.rest[i:]
			return c
		}
	}
}

func (r *jsonReader) take(n int) (text string) {
	text, r.rest = r.rest[:n], r.rest[n:]
	return text
}

func (r *jsonReader) node() node {
	first := r.next()
	n := node{Line: int32(r.line)}
	switch first {
	case '{':
		n.Kind, n.Content = mapNode, r.content()
	case '[':
		n.Kind, n.Content = listNode, r.content()
	case '"':
		n.quoted, n.Value = true, r.text()
	case 'n':
		n.Kind, n.Value = nullNode, r.take(len("null"))
	default:
		end := 1
		for end < len(r.rest) && r.rest[end] > ' ' && r.rest[end] != ',' && r.rest[end] != ']' && r.rest[end] != '}' {
			end++
		}
		n.Value = r.take(end)
	}
	if err := n.measure(); err != nil && r.fault == nil {
		r.fault, r.faultLine = err, int(n.Line)
	}
	return n
}

func (r *jsonReader) content() []node {
	start := len(r.stack)
	for r.take(1); r.fault == nil && r.next() != ']' && r.rest[0] != '}'; {
		child := r.node()
		r.stack = append(r.stack, child)
	}
	if r.fault != nil {
		return nil
	}
	r.take(1)
	count := len(r.stack) - start
	if len(r.block) < count {
		r.block = make([]node, max(count, nodesInBlock))
	}
	content := r.block[:count:count]
	copy(content, r.stack[start:])
	r.block, r.stack = r.block[count:], r.stack[:start]
	return content
}

func (r *jsonReader) text() (text string) {
	end, escaped := 1, false
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := r.take(end + 1)
	if !escaped {
		return quoted[1:end]
	}
	return unescape(quoted)
}

func unescape(quoted string) (text string) {
	_ = json.Unmarshal([]byte(quoted), &text) // it is valid
	return text
}

// appendJSON writes n with a line for each element, except in flow style.
func appendJSON(out []byte, n *yaml.Node, indent string) []byte {
	if n.Kind == yaml.ScalarNode {
		// JSON has no NaN or infinity, so those go as text.
		if n.Tag != textTag && json.Valid([]byte(n.Value)) {
			return append(out, n.Value...)
		}
		quoted, _ := json.Marshal(n.Value) // a string cannot fail
		return append(out, quoted...)
	}
	brackets, inner := "[]", indent+"  "
	if n.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	first, between, last := "\n"+inner, ",\n"+inner, "\n"+indent
	if n.Style == yaml.FlowStyle || len(n.Content) == 0 {
		first, between, last = "", ", ", ""
	}
	out = append(append(out, brackets[0]), first...)
	for i, child := range n.Content {
		switch {
		case n.Kind == yaml.MappingNode && i%2 == 1:
			out = append(out, ": "...)
		case i > 0:
			out = append(out, between...)
		}
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			child = textNode(child.Value)
		}
		out = appendJSON(out, child, inner)
	}
	return append(append(out, last...), brackets[1])
}
