package scene

import (
	"errors"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Scalars are read from the file's own text, by the type of their field, so a
// number never passes through a type that would round or wrap it.

// wholeNumber matches an integer, which some programs write as "2.0".
var wholeNumber = regexp.MustCompile(`^([-+]?)(?:0*([0-9][0-9_]*)(?:\.0*)?|(0[xXoObB][0-9a-fA-F_]+))$`)

// goInteger respells an integer for strconv, so that "010" is ten and not octal.
func goInteger(text string) (string, bool) {
	if text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == "" {
		return text, true
	}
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
	if !v.node.isScalar() || v.node.quoted {
		return ""
	}
	return v.node.Value
}

// isWords reports whether v is a scalar other than a whole number.
func (v *value) isWords() bool {
	_, isNumber := goInteger(v.literal())
	return v.node.Kind == scalarNode && !isNumber
}

func (v *value) setInteger(to reflect.Value) error {
	t := to.Type()
	text, ok := goInteger(v.literal())
	if !ok {
		return v.expected("a whole number")
	}
	if to.CanInt() {
		n, err := strconv.ParseInt(text, 0, t.Bits())
		if err != nil {
			limit := int64(math.MaxInt64) >> (64 - t.Bits())
			return v.failf("%s does not fit in %v, which holds %d to %d", quote(v.node.Value), t, -limit-1, limit)
		}
		to.SetInt(n)
		return nil
	}
	n, err := strconv.ParseUint(text, 0, t.Bits())
	if err != nil {
		return v.failf("%s does not fit in %v, which holds 0 to %d", quote(v.node.Value), t, uint64(math.MaxUint64)>>(64-t.Bits()))
	}
	to.SetUint(n)
	return nil
}

func (v *value) float(t reflect.Type) (float64, error) {
	word := v.node.Value
	if word != "" && word[len(word)-1] > '9' { // no number ends in a letter
		word = strings.ToLower(word)
	}
	switch word { // quoted or not, since JSON has to quote them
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
