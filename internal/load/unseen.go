package load

import (
	"go/ast"
	"go/token"
	"strings"
)

// Unseen is a file of the game that was parsed but not type-checked, such as one for another
// platform. Only its names are known, and a port has to keep it working all the same.
type Unseen struct {
	Package string // import path of the folder that holds it
	Syntax  *ast.File
	// Mentions holds every identifier in the file, and Declares its package-level names and methods.
	Mentions, Declares map[string]token.Pos
}

func (c *checker) addUnseen(pkg string, names []string) {
	for _, name := range names {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		file, _ := c.parseOwn(name) // what could be parsed is the best there is
		if file == nil {
			continue
		}
		u := Unseen{Package: pkg, Syntax: file, Mentions: map[string]token.Pos{}, Declares: map[string]token.Pos{}}
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.Ident:
				u.Mentions[n.Name] = n.Pos()
			case *ast.FuncDecl:
				u.Declares[n.Name.Name] = n.Pos()
			case *ast.TypeSpec:
				u.Declares[n.Name.Name] = n.Pos()
			}
		}
		c.prog.Unseen = append(c.prog.Unseen, u)
	}
}
