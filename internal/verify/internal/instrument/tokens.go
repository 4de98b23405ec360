package instrument

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strconv"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

func (in *instrumenter) source(f *file, start, end token.Pos) []byte {
	lines := in.fset.File(start)
	return f.src[lines.Offset(start):lines.Offset(end)]
}

// tokens returns the tokens from start to end, but for the bodies and for what only layout decides.
func (in *instrumenter) tokens(f *file, start, end token.Pos, bodies []*ast.BlockStmt) (tokens []string) {
	var src []byte
	for _, body := range bodies {
		src, start = append(append(src, in.source(f, start, body.Pos())...), "{}"...), body.End()
	}
	src = append(src, in.source(f, start, end)...)
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, 0)
	for previous := token.ILLEGAL; ; {
		_, kind, literal := s.Scan()
		switch {
		case kind == token.EOF:
			return tokens
		case kind == token.SEMICOLON && literal != ";":
			continue
		case previous == token.COMMA && (kind == token.RBRACE || kind == token.RPAREN):
			tokens = tokens[:len(tokens)-1]
		}
		tokens, previous = append(tokens, cmp.Or(literal, kind.String())), kind
	}
}

func (in *instrumenter) meaning(tokens []string) (h uint64) {
	for _, t := range tokens {
		h = mix.Words(h, mix.String(t), in.constants[t])
	}
	return h
}

// constantMeanings hashes the definition of each constant, by its name, so that
// changing one changes the statements that use it.
func (in *instrumenter) constantMeanings() map[string]uint64 {
	definitions := map[string][][]string{}
	for _, f := range in.files {
		for node := range ast.Preorder(f.File) {
			decl, ok := node.(*ast.GenDecl)
			if !ok || decl.Tok != token.CONST {
				continue
			}
			var value []string
			for i, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				if len(spec.Values) > 0 {
					value = in.tokens(f, spec.Names[len(spec.Names)-1].End(), spec.End(), nil)
				}
				definition := value
				if slices.Contains(value, "iota") {
					definition = append(slices.Clip(value), strconv.Itoa(i))
				}
				for _, name := range spec.Names {
					definitions[name.Name] = append(definitions[name.Name], definition)
				}
			}
		}
	}
	delete(definitions, "_")
	meanings := map[string]uint64{}
	var resolve func(name string) uint64
	resolve = func(name string) (sum uint64) {
		if known, ok := meanings[name]; ok || definitions[name] == nil {
			return known
		}
		meanings[name] = 0 // ends a cycle, which two packages' constants of one name can make
		for _, definition := range definitions[name] {
			var h uint64
			for _, t := range definition {
				h = mix.Words(h, mix.String(t), resolve(t))
			}
			sum += h
		}
		meanings[name] = sum
		return sum
	}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		resolve(name)
	}
	return meanings
}
