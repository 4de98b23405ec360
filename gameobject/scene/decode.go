package scene

import (
	"encoding"
	"errors"
	"reflect"

	"github.com/go-viper/mapstructure/v2"
)

// decoder fills Go values from a file's. mapstructure walks the Go value, and
// the hook hands it the file one checked level at a time, which keeps each
// value's line and path at hand.
type decoder struct {
	resolve func(v *value, t reflect.Type) (reflect.Value, error)
	first   *Error
}

// decode puts v over what result points to. Fields that v leaves out keep
// their values; a list or map that it gives replaces the old one.
func (d *decoder) decode(v *value, result any) error {
	walker, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result:             result,
		DecodeHook:         d.hook,
		TagName:            tagName,
		Squash:             true,
		DisableUnmarshaler: true,
		MatchName:          func(key, field string) bool { return key == field },
	})
	if err == nil {
		err = walker.Decode(v)
	}
	switch {
	case d.first != nil:
		return d.first
	case err != nil:
		return v.fail(err)
	}
	return nil
}

// hook keeps the fault that comes first in the file, because mapstructure
// visits a map's entries in no fixed order.
func (d *decoder) hook(from, to reflect.Value) (any, error) {
	next, err := d.convert(from.Interface().(*value), to)
	var fault *Error
	if !errors.As(err, &fault) {
		return next, err
	}
	if d.first == nil || fault.Line < d.first.Line {
		d.first = fault
	}
	return nil, nil
}

// convert returns what mapstructure should store in to, or nil if it is set.
func (d *decoder) convert(v *value, to reflect.Value) (any, error) {
	t := to.Type()
	switch {
	case isReference(t):
		return nil, d.reference(v, to)
	case t == durationType:
		return v.duration()
	case isText(t):
		return nil, unmarshalText(v, to)
	case to.CanInt(), to.CanUint():
		return v.integer(t, to.CanInt())
	case to.CanFloat():
		return v.float(t)
	}
	switch t.Kind() {
	case reflect.Bool:
		return v.boolean()
	case reflect.String:
		return v.text("text")
	case reflect.Struct:
		return d.structure(v, to)
	case reflect.Slice, reflect.Array:
		return list(v, to)
	case reflect.Map:
		return mapping(v, to)
	}
	return nil, v.failf("a file cannot give a value of type %v", t)
}

func (d *decoder) reference(v *value, to reflect.Value) error {
	if v.isNull() {
		to.SetZero()
		return nil
	}
	referent, err := d.resolve(v, to.Type())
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

func (d *decoder) structure(v *value, to reflect.Value) (any, error) {
	l := layoutOf(to.Type())
	fields := map[string]any{}
	err := v.each("key", l.keys, func(key string, entry *value) error {
		f := l.byKey[key]
		if isReference(f.typ) {
			// mapstructure would write through a pointer that is already set.
			return d.reference(entry, to.FieldByIndex(f.index))
		}
		fields[f.name] = entry
		return nil
	})
	return fields, err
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
	for _, e := range entries {
		key := e.keyValue()
		if literal {
			unquoted := *key.node // JSON has to quote a key that is a number
			unquoted.Style = 0
			key.node = &unquoted
		}
		pairs[key] = e
	}
	return pairs, nil
}
