package index

import (
	"go/types"

	"github.com/molt/molt/internal/load"
)

// OtherBuild returns a file that this build leaves out and that may declare fn differently, or nil.
func (ix *Index) OtherBuild(fn *types.Func) *load.Unseen {
	for i, u := range ix.Unseen {
		if u.Declares[fn.Name()].IsValid() && !ix.InTest(u.Syntax.Pos()) && (u.Package == PackageOf(fn) || IsAbstract(fn)) {
			return &ix.Unseen[i]
		}
	}
	return nil
}
