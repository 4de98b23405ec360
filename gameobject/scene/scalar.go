package scene

import (
	"errors"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Scalars are read from the file's own text, by the type of their field, so a
// number never passes through a type that would round or wrap it.

// wholeNumber matches an integer, which some programs write as "2.0".
var wholeNumber = regexp.MustCompile(`^([-+]?)(?:0*([0-9][0-9_]*)(?:\.0*)?|(0[xXoObB][0-9a-fA-F_]+))$`)

// goInteger respells an integer for strconv, so that "010" is ten and not octal.
func goInteger(text string) (string, bool) {
	m := wholeNumber.FindStringSubmatch(text)
	if m == nil {
		return text, false
	}
	return strings.TrimPrefix(m[1], "+") + m[2] + m[3], true
}

// sameNumber is the fold for keys that are numbers, where 1 is also 01 and 0x1.
func sameNumber(key string) string {
	text, _ := goInteger(key)
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	return key
}

// literal returns v's text if it is a scalar without quotes.
func (v *value) literal() string {
	if v.node.Kind != yaml.ScalarNode || v.node.Style&^yaml.TaggedStyle != 0 {
		return ""
	}
	return v.node.Value
}

// integer returns an int64 or a uint64 that fits in a t.
func (v *value) integer(t reflect.Type, signed bool) (any, error) {
	text, ok := goInteger(v.literal())
	if !ok {
		return nil, v.expected("a whole number")
	}
	if signed {
		n, err := strconv.ParseInt(text, 0, t.Bits())
		if err != nil {
			limit := int64(math.MaxInt64) >> (64 - t.Bits())
			return nil, v.failf("%s does not fit in %v, which holds %d to %d", quote(v.node.Value), t, -limit-1, limit)
		}
		return n, nil
	}
	n, err := strconv.ParseUint(text, 0, t.Bits())
	if err != nil {
		return nil, v.failf("%s does not fit in %v, which holds 0 to %d", quote(v.node.Value), t, uint64(math.MaxUint64)>>(64-t.Bits()))
	}
	return n, nil
}

func (v *value) float(t reflect.Type) (float64, error) {
	switch strings.ToLower(v.node.Value) { // quoted or not, since JSON has to quote them
	case ".nan":
		return math.NaN(), nil
	case ".inf", "+.inf":
		return math.Inf(1), nil
	case "-.inf":
		return math.Inf(-1), nil
	}
	f, err := strconv.ParseFloat(v.literal(), t.Bits())
	if errors.Is(err, strconv.ErrRange) {
		return 0, v.failf("%s does not fit in %v", quote(v.node.Value), t)
	}
	if err != nil {
		return 0, v.expected("a number")
	}
	return f, nil
}

func (v *value) boolean() (bool, error) {
	switch strings.ToLower(v.literal()) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, v.expected("true or false")
}

func (v *value) duration() (time.Duration, error) {
	d, err := time.ParseDuration(v.node.Value)
	// ParseDuration takes one bare number, zero.
	if err != nil || strings.HasSuffix(v.node.Value, "0") {
		return 0, v.expected(`a duration with its unit, such as "1.5s" or "200ms"`)
	}
	return d, nil
}
