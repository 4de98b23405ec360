package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"
)

// Fresh returns name, or name with the lowest number that makes it free. Keywords and predeclared
// names are never free.
func Fresh(name string, taken func(string) bool) string {
	fresh := name
	for n := 2; taken(fresh) || token.IsKeyword(fresh) || types.Universe.Lookup(fresh) != nil; n++ {
		fresh = name + strconv.Itoa(n)
	}
	return fresh
}

// Identifiers returns the names that the nodes declare or use, less those after a dot.
func Identifiers(nodes ...ast.Node) map[string]bool {
	names := map[string]bool{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			names[n.Name] = true
		}
		return true
	}
	for _, node := range nodes {
		ast.Inspect(node, visit)
	}
	return names
}

// Exported returns name with a capital first letter, and an X before a letter that has no capital.
func Exported(name string) string {
	runes := []rune(name)
	runes[0] = unicode.ToUpper(runes[0])
	if !unicode.IsUpper(runes[0]) {
		return "X" + name
	}
	return string(runes)
}

// Unexported returns name with its first word in lower case: TPS gives tps, NPCGuard npcGuard.
func Unexported(name string) string {
	runes := []rune(name)
	n := 0
	for n < len(runes) && unicode.IsUpper(runes[n]) {
		n++
	}
	if n > 1 && n < len(runes) && unicode.IsLower(runes[n]) {
		n--
	}
	return strings.ToLower(string(runes[:n])) + string(runes[n:])
}
