package scene

import (
	"encoding"
	"errors"
	"reflect"

	"github.com/go-viper/mapstructure/v2"
	"go.yaml.in/yaml/v3"
)

// decoder fills Go values from a file's.
type decoder struct {
	builder *builder
	scope   *scope // in which references are looked up
	first   *Error
}

// decode puts v over what result points to. Fields that v leaves out keep
// their values; a list or map that it gives replaces the old one.
func (d *decoder) decode(v *value, result any) error {
	to := reflect.ValueOf(result).Elem()
	known, ok := d.builder.traits[to.Type()]
	if !ok {
		known = traitsOf(to.Type())
		d.builder.traits[to.Type()] = known
	}
	return d.set(v, to, &known)
}

func (d *decoder) set(v *value, to reflect.Value, known *traits) error {
	t := to.Type()
	switch {
	case known.reference:
		return d.reference(v, to)
	case known.text:
		return unmarshalText(v, to)
	case known.form.Parse != nil && v.isWords():
		parsed, err := known.form.Parse(v.node.Value)
		if err != nil {
			return v.fail(err)
		}
		to.Set(reflect.ValueOf(parsed))
		return nil
	case t == durationType:
		duration, err := v.duration()
		to.SetInt(int64(duration))
		return err
	case to.CanInt(), to.CanUint():
		return v.setInteger(to)
	case to.CanFloat():
		f, err := v.float(t)
		to.SetFloat(f)
		return err
	}
	switch t.Kind() {
	case reflect.Bool:
		flag, err := v.boolean()
		to.SetBool(flag)
		return err
	case reflect.String:
		text, err := v.text("text")
		to.SetString(text)
		return err
	case reflect.Struct:
		return d.structure(v, to)
	case reflect.Slice, reflect.Array, reflect.Map:
		return d.collection(v, to)
	}
	return v.failf("a file cannot give a value of type %v", t)
}

// collection has mapstructure fill a list or a map. The hook hands it the file
// one checked level at a time, which keeps each value's line and path at hand.
func (d *decoder) collection(v *value, to reflect.Value) error {
	inner := &decoder{builder: d.builder, scope: d.scope}
	walker, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: to.Addr().Interface(), DecodeHook: inner.hook, DisableUnmarshaler: true})
	if err == nil {
		err = walker.Decode(v)
	}
	switch {
	case inner.first != nil:
		return inner.first
	case err != nil:
		return v.fail(err)
	}
	return nil
}

// hook returns the elements that mapstructure should put in to, or nil if it is set.
// It keeps the fault that comes first in the file, because a map's entries are visited in no fixed order.
func (d *decoder) hook(from, to reflect.Value) (elements any, err error) {
	v, known := from.Interface().(*value), traitsOf(to.Type())
	switch kind := to.Kind(); {
	case !known.text && (kind == reflect.Slice || kind == reflect.Array):
		elements, err = list(v, to)
	case !known.text && kind == reflect.Map:
		elements, err = mapping(v, to)
	default:
		err = d.set(v, to, &known)
	}
	var fault *Error
	if !errors.As(err, &fault) {
		return elements, err
	}
	if d.first == nil || fault.Line < d.first.Line {
		d.first = fault
	}
	return nil, nil
}

func (d *decoder) reference(v *value, to reflect.Value) error {
	if v.isNull() {
		to.SetZero()
		return nil
	}
	referent, err := d.builder.resolve(v, to.Type(), d.scope)
	if err == nil {
		to.Set(referent)
	}
	return err
}

func unmarshalText(v *value, to reflect.Value) error {
	text, err := v.text("text")
	if err != nil {
		return err
	}
	if err := to.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)); err != nil {
		return v.fail(err)
	}
	return nil
}

func (d *decoder) structure(v *value, to reflect.Value) error {
	l := layoutOf(to.Type())
	setField := func(key string, entry *value) error {
		f := l.byKey[key]
		return d.set(entry, to.FieldByIndex(f.index), &f.traits)
	}
	if l.remain == nil {
		return v.each("key", l.keys, setField)
	}
	rest := to.FieldByIndex(l.remain.index)
	return v.eachOrElse(l.keys, setField, func(entry *value) error { return d.remaining(entry, rest) })
}

// remaining puts an entry that no field has in a map. There, an interface holds plain data and no reference.
func (d *decoder) remaining(entry *value, in reflect.Value) error {
	t := in.Type()
	item := reflect.New(t.Elem())
	var err error
	if t.Elem() == anyType {
		*item.Interface().(*any), err = entry.plain()
	} else {
		err = d.decode(entry, item.Interface())
	}
	if in.IsNil() {
		in.Set(reflect.MakeMap(t))
	}
	in.SetMapIndex(reflect.ValueOf(entry.key.Value).Convert(t.Key()), item.Elem())
	return err
}

// plain returns v as maps, lists, text, numbers and flags.
func (v *value) plain() (data any, err error) {
	switch v.node.Kind {
	case mapNode:
		entries, err := v.entries(exact)
		m := map[string]any{}
		for i := 0; err == nil && i < len(entries); i++ {
			m[entries[i].key.Value], err = entries[i].plain()
		}
		return m, err
	case listNode:
		items, err := v.items()
		list := make([]any, len(items))
		for i := 0; err == nil && i < len(items); i++ {
			list[i], err = items[i].plain()
		}
		return list, err
	}
	if v.node.quoted {
		return v.text("text")
	}
	scalar := yaml.Node{Kind: yaml.ScalarNode, Value: v.node.Value}
	if err := scalar.Decode(&data); err != nil {
		return nil, v.fail(err)
	}
	return data, nil
}

func list(v *value, to reflect.Value) (any, error) {
	items, err := v.items()
	if err != nil {
		return nil, err
	}
	if to.Kind() == reflect.Array && len(items) != to.Len() {
		return nil, v.failf("expected a list of %d, found %d", to.Len(), len(items))
	}
	if to.SetZero(); v.isNull() {
		return nil, nil
	}
	return items, nil
}

func mapping(v *value, to reflect.Value) (any, error) {
	t := to.Type().Key()
	literal := t.Kind() != reflect.String && !isText(t) && !isReference(t)
	fold := exact
	if literal {
		fold = sameNumber
	}
	entries, err := v.entries(fold)
	if err != nil {
		return nil, err
	}
	if to.SetZero(); v.isNull() {
		return nil, nil
	}
	pairs := make(map[*value]*value, len(entries))
	for i := range entries {
		e := &entries[i]
		key := e.keyValue()
		if literal {
			unquoted := *key.node // JSON has to quote a key that is a number
			unquoted.quoted = false
			key.node = &unquoted
		}
		pairs[key] = e
	}
	return pairs, nil
}
