package vet

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A check would go blind, and say nothing, if the library renamed what it looks for.
func TestTheLibraryHasWhatTheChecksName(t *testing.T) {
	files, err := filepath.Glob("../../*/*.go")
	require.NoError(t, err)
	declared := map[string]bool{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				declared[strings.Join(slices.Concat([]string{file.Name.Name}, receiver(f), []string{f.Name.Name}), ".")] = true
			}
		}
	}
	for _, name := range slices.Concat(structural, maybeStructural, columnAccess, columnLoops, rowAccess, entityLoops, chunkLoops, typedQueries) {
		assert.True(t, declared[name], name)
	}
}

func receiver(f *ast.FuncDecl) []string {
	if f.Recv != nil {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return []string{name.Name}
			}
		}
	}
	return nil
}
