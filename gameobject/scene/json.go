package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// parseJSON does not use the YAML parser, which rejects some of JSON's escapes
// and would take a comment for a key.
func parseJSON(data []byte) (root *yaml.Node, line int, err error) {
	r := &jsonReader{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), line: 1}
	// Unmarshal gives the exact place of a fault, which Token does not.
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax) {
		return nil, r.lineAt(max(0, syntax.Offset-1)), fmt.Errorf("not valid JSON: %w", syntax)
	}
	r.decoder.UseNumber()
	root, err = r.node()
	return root, r.line, err
}

type jsonReader struct {
	data    []byte
	decoder *json.Decoder
	line    int
	counted int64 // the offset that line is for
}

func (r *jsonReader) lineAt(offset int64) int {
	r.line += bytes.Count(r.data[r.counted:offset], []byte("\n"))
	r.counted = offset
	return r.line
}

func (r *jsonReader) node() (*yaml.Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.lineAt(r.decoder.InputOffset())}
	switch token := token.(type) {
	case nil:
		n.Tag, n.Value = nullTag, "null"
	case string:
		n.Value, n.Style = token, yaml.DoubleQuotedStyle
	case json.Delim:
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for r.decoder.More() {
			child, err := r.node()
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, child)
		}
		_, err = r.decoder.Token() // the closing bracket
	default:
		n.Value = fmt.Sprint(token)
	}
	return n, err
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
