package scene

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/molt/molt/internal/friend"
)

// value encodes v, which path leads to from a component, depth levels down.
func (e *encoder) value(v reflect.Value, path string, depth int) (*yaml.Node, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("%s: %w", clip(path, 60), errTooNested)
	}
	if e.plain && v.Type() == anyType && !v.IsNil() {
		v = v.Elem()
	}
	if form, ok := friend.TextForms[v.Type()]; ok {
		if text, ok := form.Format(v.Interface()); ok {
			return textNode(text), nil
		}
	}
	if t := v.Type(); !isReference(t) && !isText(t) {
		switch v.Kind() {
		case reflect.Struct:
			return e.structure(v, path, depth)
		case reflect.Slice, reflect.Array:
			return e.list(v, path, depth)
		case reflect.Map:
			return e.mapping(v, path, depth)
		}
	}
	n, err := e.scalar(v)
	if err == nil && !utf8.ValidString(n.Value) {
		err = fmt.Errorf("the text %s is not UTF-8", quote(n.Value))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

const leaveOut = "tag the field `scene:\"-\"` to leave it out"

func (e *encoder) scalar(v reflect.Value) (*yaml.Node, error) {
	switch t := v.Type(); {
	case isReference(t) && v.IsZero():
		return literalNode("null"), nil
	case isReference(t):
		name, err := e.reference(v)
		return textNode(name), err
	case t == durationType:
		return textNode(time.Duration(v.Int()).String()), nil
	case isText(t):
		return marshalText(v)
	case v.CanInt():
		return literalNode(strconv.FormatInt(v.Int(), 10)), nil
	case v.CanUint():
		return literalNode(strconv.FormatUint(v.Uint(), 10)), nil
	case v.CanFloat():
		return literalNode(formatFloat(v.Float(), t.Bits())), nil
	case v.Kind() == reflect.Bool:
		return literalNode(strconv.FormatBool(v.Bool())), nil
	case v.Kind() == reflect.String:
		return textNode(v.String()), nil
	}
	return nil, fmt.Errorf("a file cannot hold a %v: %s", v.Type(), leaveOut)
}

func marshalText(v reflect.Value) (*yaml.Node, error) {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	marshaler, ok := pointer.Interface().(encoding.TextMarshaler)
	if !ok {
		return nil, fmt.Errorf("%v has UnmarshalText but no MarshalText", v.Type())
	}
	text, err := marshaler.MarshalText()
	return textNode(string(text)), err
}

func formatFloat(f float64, bits int) string {
	switch {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	}
	return strconv.FormatFloat(f, 'g', -1, bits)
}

func (e *encoder) structure(v reflect.Value, path string, depth int) (*yaml.Node, error) {
	l, n := layoutOf(v.Type()), mappingNode()
	// A component may be all private state, but an exported field is meant to be saved.
	if depth > 0 && len(l.fields) == 0 && l.remain == nil && !v.IsZero() {
		return nil, fmt.Errorf("%s: %v has no exported fields and no MarshalText: %s", path, v.Type(), leaveOut)
	}
	for _, f := range l.fields {
		value, err := e.value(v.FieldByIndex(f.index), path+"."+f.key, depth+1)
		if err != nil {
			return nil, err
		}
		put(n, f.key, value)
	}
	if l.remain != nil {
		if err := e.remaining(n, l, v.FieldByIndex(l.remain.index), path, depth); err != nil {
			return nil, err
		}
	}
	return oneLineIfShort(n), nil
}

// remaining adds the entries of the map that takes the keys which no field has.
func (e *encoder) remaining(n *yaml.Node, l *layout, rest reflect.Value, path string, depth int) error {
	defer func(outer bool) { e.plain = outer }(e.plain)
	e.plain = rest.Type().Elem() == anyType
	entries, err := e.mapping(rest, path, depth)
	if err != nil {
		return err
	}
	for pair := range slices.Chunk(entries.Content, 2) {
		if _, taken := l.keys.find(pair[0].Value); taken {
			return fmt.Errorf("%s: the remaining key %s is a field's too", path, quote(pair[0].Value))
		}
	}
	n.Content = append(n.Content, entries.Content...)
	return nil
}

func (e *encoder) list(v reflect.Value, path string, depth int) (*yaml.Node, error) {
	if v.Kind() == reflect.Slice && v.IsNil() {
		return literalNode("null"), nil
	}
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for i := range v.Len() {
		item, err := e.value(v.Index(i), path+"["+strconv.Itoa(i)+"]", depth+1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, item)
	}
	return oneLineIfShort(n), nil
}

func (e *encoder) mapping(v reflect.Value, path string, depth int) (*yaml.Node, error) {
	if v.IsNil() {
		return literalNode("null"), nil
	}
	type entry struct {
		key   *yaml.Node
		value reflect.Value
	}
	var entries []entry
	for k, value := range v.Seq2() {
		key, err := e.value(k, path, depth+1)
		if err != nil {
			return nil, err
		}
		if key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("%s: a %v cannot be a key in a file: give it MarshalText and UnmarshalText", path, k.Type())
		}
		entries = append(entries, entry{key, value})
	}
	// Values are encoded in order too, because that is when names are made up.
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key.Value, b.key.Value) })
	n := mappingNode()
	for _, entry := range entries {
		value, err := e.value(entry.value, path+"."+entry.key.Value, depth+1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, entry.key, value)
	}
	return oneLineIfShort(n), nil
}

func oneLineIfShort(n *yaml.Node) *yaml.Node {
	nested := func(child *yaml.Node) bool { return child.Kind != yaml.ScalarNode }
	if !slices.ContainsFunc(n.Content, nested) && (n.Kind == yaml.SequenceNode || len(n.Content) <= 8) {
		n.Style = yaml.FlowStyle
	}
	return n
}

func mappingNode() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func literalNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

var plainText = regexp.MustCompile(`^\w+( \w+)*$`)

func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: textTag, Value: text}
	if !plainText.MatchString(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, textNode(key), value)
}

func putUnlessEmpty(mapping *yaml.Node, key string, value *yaml.Node) {
	if len(value.Content) > 0 {
		put(mapping, key, value)
	}
}
