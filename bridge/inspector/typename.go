package inspector

import (
	"go/token"
	"reflect"
	"regexp"
	"strings"
)

var qualifier = regexp.MustCompile(`[\w./-]+\.`)

// typeName returns t's name without packages.
func typeName(t reflect.Type) string { return qualifier.ReplaceAllString(t.String(), "") }

func typeNames(types []reflect.Type) string {
	var names []string
	for _, t := range types {
		if !isPlumbing(t) {
			names = append(names, typeName(t))
		}
	}
	return strings.Join(names, " ")
}

// isPlumbing reports whether t is one of the bridge's own bookkeeping types.
func isPlumbing(t reflect.Type) bool { return t.PkgPath() == bridgePath && !token.IsExported(t.Name()) }
