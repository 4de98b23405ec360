package edit

import (
	"bytes"
	"go/ast"
	"go/scanner"
	"go/token"
	"strings"
)

// Chunk is one statement, field or element of a list, with the comments that belong to it.
type Chunk struct {
	// Before holds the comments and blank lines above it, each line ended. After holds the
	// comment on its last line, if any.
	Before, After string
}

// Chunks shares out the comments between the brackets at open and end among the nodes there. Rest
// is what follows the last node's line, and first the comment on the opening bracket's line.
func Chunks[N ast.Node](b *Buffer, open, end token.Pos, nodes []N) (first string, chunks []Chunk, rest string) {
	chunks = make([]Chunk, len(nodes))
	from := open + 1
	for i := 0; i <= len(nodes); i++ {
		to := end
		if i < len(nodes) {
			to = nodes[i].Pos()
		}
		sameLine, below := splitGap(b.original(from, to))
		if i == 0 {
			first = sameLine
		} else {
			chunks[i-1].After = sameLine
		}
		if i < len(nodes) {
			chunks[i].Before, from = below, nodes[i].End()
		} else {
			rest = below
		}
	}
	return first, chunks, rest
}

func (b *Buffer) original(start, end token.Pos) []byte {
	file := b.prog.Fset.File(start)
	return bytes.ReplaceAll(b.prog.Source(file.Name())[file.Offset(start):file.Offset(end)], []byte("\r\n"), []byte("\n"))
}

// splitGap parts the text between two nodes into the comments on its first line and the lines below.
func splitGap(gap []byte) (sameLine, below string) {
	end, onFirst := 0, true
	for _, c := range scanComments(gap) {
		breaks := bytes.Count(gap[end:c.offset], []byte("\n"))
		onFirst = onFirst && breaks == 0
		switch {
		case onFirst:
			sameLine += " " + c.text
		case breaks > 1:
			below += "\n" + c.text + "\n"
		default:
			below += c.text + "\n"
		}
		end = c.offset + len(c.text)
	}
	if bytes.Count(gap[end:], []byte("\n")) > 1 {
		below += "\n"
	}
	return sameLine, below
}

type comment struct {
	offset int
	text   string
}

func scanComments(text []byte) []comment {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, scanner.ScanComments)
	var found []comment
	for {
		switch pos, tok, lit := s.Scan(); tok {
		case token.EOF:
			return found
		case token.COMMENT:
			found = append(found, comment{file.Offset(pos), lit})
		}
	}
}

// Lost returns the comments of the source from start to end that none of the texts holds, each on
// a line of its own, so that a rewrite can put them back.
func (b *Buffer) Lost(start, end token.Pos, texts ...string) string {
	kept := map[string]int{}
	for _, text := range texts {
		for _, c := range scanComments([]byte(text)) {
			kept[c.text]++
		}
	}
	var lost strings.Builder
	for _, c := range scanComments(b.original(start, end)) {
		if kept[c.text]--; kept[c.text] < 0 {
			lost.WriteString(c.text + "\n")
		}
	}
	return lost.String()
}
