package inspector

import (
	"go/token"
	"path"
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

var (
	moltPath  = path.Dir(bridgePath)
	rigidPath = moltPath + "/convert/rigid"
)

// isLibrary reports whether a package is one of molt's that a game's values come from.
func isLibrary(pkg string) bool {
	rest, inMolt := strings.CutPrefix(pkg, moltPath+"/")
	return inMolt && !strings.HasPrefix(rest, "samples/") && rest != "bridge/inspector"
}

// isPlumbing reports whether t is one of the bridge's own bookkeeping types.
func isPlumbing(t reflect.Type) bool { return t.PkgPath() == bridgePath && !token.IsExported(t.Name()) }
