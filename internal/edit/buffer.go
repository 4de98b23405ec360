// Package edit changes Go files as text. Code moves as slices of source, because reprinting a
// syntax tree misplaces comments.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/molt/molt/internal/load"
)

// ErrOverlap means that an edit lies inside, or across the edge of, an earlier one.
var ErrOverlap = errors.New("edits overlap")

// Edit replaces the source from Start to End with Text.
type Edit struct {
	Start, End token.Pos
	Text       string
	// prefixOf is the end of the node that an insertion is the start of, if it is one.
	prefixOf token.Pos
}

// Of returns the edit that replaces a node.
func Of(node ast.Node, text string) Edit {
	return Edit{Start: node.Pos(), End: node.End(), Text: text}
}

// Buffer collects edits to a program's files. Make inner edits first: an edit that covers earlier
// ones replaces them, and Text lets it carry them along.
type Buffer struct {
	prog       *load.Program
	edits      map[*token.File][]Edit
	imports    map[*token.File][]imported
	created    map[string]string
	appendices []*Appendix
	err        error
}

// NewBuffer returns a buffer with no edits.
func NewBuffer(prog *load.Program) *Buffer {
	return &Buffer{prog: prog, edits: map[*token.File][]Edit{}, imports: map[*token.File][]imported{}, created: map[string]string{}}
}

// Clone returns a copy, for edits that may be given up.
func (b *Buffer) Clone() *Buffer {
	edits := map[*token.File][]Edit{}
	for file, list := range b.edits {
		edits[file] = slices.Clone(list)
	}
	return &Buffer{prog: b.prog, edits: edits, imports: maps.Clone(b.imports), created: maps.Clone(b.created), err: b.err}
}

// Err returns ErrOverlap if an edit could not be made.
func (b *Buffer) Err() error { return b.err }

// Replace replaces the source from start to end.
func (b *Buffer) Replace(start, end token.Pos, text string) {
	b.add(Edit{Start: start, End: end, Text: text})
}

// Prefix puts text before a node, as part of it. Unlike a replacement, it leaves the node's parts free to be edited.
func (b *Buffer) Prefix(node ast.Node, text string) {
	b.add(Edit{Start: node.Pos(), End: node.Pos(), Text: text, prefixOf: node.End()})
}

func (b *Buffer) add(e Edit) {
	file := b.prog.Fset.File(e.Start)
	edits, ok := merge(b.edits[file], e)
	if !ok {
		b.err = fmt.Errorf("%s: %w", b.prog.Position(e.Start), ErrOverlap)
	}
	b.edits[file] = edits
}

// Insert adds text at pos, after whatever was inserted there before.
func (b *Buffer) Insert(pos token.Pos, text string) { b.Replace(pos, pos, text) }

// Lines returns the stretch that holds a node with the comment beside it and, if nothing else stands on them,
// its whole lines and the comments just above.
func (b *Buffer) Lines(node ast.Node) (start, end token.Pos) {
	file := b.prog.Fset.File(node.Pos())
	source := b.prog.Source(file.Name())
	from, to := file.Offset(node.Pos()), file.Offset(b.LineEnd(node.End()))
	lineStart := func(at int) int { return bytes.LastIndexByte(source[:at], '\n') + 1 }
	rest := bytes.TrimLeft(source[to:], " \t\r")
	if len(bytes.TrimSpace(source[lineStart(from):from])) > 0 || len(rest) > 0 && rest[0] != '\n' {
		if after, ok := bytes.CutPrefix(rest, []byte(";")); ok {
			to = len(source) - len(after)
		}
		return node.Pos(), file.Pos(to)
	}
	for from = lineStart(from); from > 0 && bytes.HasPrefix(bytes.TrimSpace(source[lineStart(from-1):from]), []byte("//")); {
		from = lineStart(from - 1)
	}
	return file.Pos(from), file.Pos(min(len(source)-len(rest)+1, len(source)))
}

// RemoveElement takes an element out of a literal, with its comma, and keeps its comments.
func (b *Buffer) RemoveElement(element ast.Node) {
	file := b.prog.Fset.File(element.Pos())
	rest := b.prog.Source(file.Name())[file.Offset(element.End()):]
	whole := Edit{Start: element.Pos(), End: element.End()}
	if after, ok := bytes.CutPrefix(bytes.TrimLeft(rest, " \t"), []byte(",")); ok {
		whole.End += token.Pos(len(rest) - len(after))
	}
	start, end := b.Lines(&ast.BadExpr{From: whole.Start, To: whole.End})
	b.Replace(start, end, b.Lost(start, end))
}

// LineEnd returns the end of the line if only a comment follows pos there, and otherwise pos.
func (b *Buffer) LineEnd(pos token.Pos) token.Pos {
	file := b.prog.Fset.File(pos)
	rest := b.prog.Source(file.Name())[file.Offset(pos):]
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 && !bytes.HasPrefix(trimmed, []byte("//")) {
		return pos // more code follows, or a comment that may run on
	}
	return pos + token.Pos(len(bytes.TrimSuffix(line, []byte("\r"))))
}

// Create adds a file, by absolute path.
func (b *Buffer) Create(name, text string) { b.created[name] = text }

// merge returns the sorted list with e, less the edits that e covers.
func merge(edits []Edit, e Edit) ([]Edit, bool) {
	from, to := overlapping(edits, e.Start, e.End)
	if from < to && (edits[from].Start < e.Start || edits[to-1].End > e.End) {
		return edits, false
	}
	return slices.Replace(edits, from, to, e), true
}

// overlapping returns the stretch of a sorted list that lies neither before start nor after end.
func overlapping(edits []Edit, start, end token.Pos) (from, to int) {
	from = sort.Search(len(edits), func(i int) bool {
		e := edits[i]
		return e.End > start || e.Start == start && e.prefixOf.IsValid() && (e.prefixOf <= end || start == end)
	})
	return from, from + sort.Search(len(edits)-from, func(i int) bool { return edits[from+i].Start >= end })
}

// Text returns the source from start to end with Unix line ends, as changed by the buffer's edits
// inside it and by the extra ones, which are not kept. Extra edits outside the range are ignored.
func (b *Buffer) Text(start, end token.Pos, extra ...Edit) string {
	file := b.prog.Fset.File(start)
	from, to := overlapping(b.edits[file], start, end)
	edits := slices.Clone(b.edits[file][from:to])
	if from < to && (edits[0].Start < start || edits[len(edits)-1].End > end) {
		b.err, edits = fmt.Errorf("%s: %w", b.prog.Position(start), ErrOverlap), nil
	}
	for _, e := range extra {
		if e.Start < start || e.End > end {
			continue
		}
		var ok bool
		if edits, ok = merge(edits, e); !ok {
			b.err = fmt.Errorf("%s: %w", b.prog.Position(e.Start), ErrOverlap)
		}
	}
	return b.apply(file, start, end, edits)
}

// Node is Text for a node's range.
func (b *Buffer) Node(node ast.Node, extra ...Edit) string {
	return b.Text(node.Pos(), node.End(), extra...)
}

func (b *Buffer) apply(file *token.File, start, end token.Pos, edits []Edit) string {
	source := b.prog.Source(file.Name())
	var out []byte
	afterRemoval := false
	for _, e := range append(slices.Clip(edits), Edit{Start: end, End: end}) {
		kept := bytes.ReplaceAll(source[file.Offset(start):file.Offset(e.Start)], []byte("\r\n"), []byte("\n"))
		if afterRemoval {
			out, kept = closeUp(out, kept)
		}
		out = append(append(out, kept...), e.Text...)
		start, afterRemoval = e.End, e.Text == "" && e.End > e.Start
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

// closeUp drops the blank lines that removed code leaves at the top or the bottom of a block, which gofmt would keep.
func closeUp(before, after []byte) (_, _ []byte) {
	if bytes.HasSuffix(before, []byte("{\n")) {
		after = bytes.TrimLeft(after, "\n")
	}
	if bytes.HasSuffix(before, []byte("\n\n")) && bytes.HasPrefix(bytes.TrimLeft(after, " \t"), []byte("}")) {
		before = append(bytes.TrimRight(before, "\n"), '\n')
	}
	return before, after
}

const byteOrderMark = "\uFEFF"

// Files returns each changed file, by absolute path: formatted, without the imports that the edits
// left unused, and with the line ends and byte order mark that it had.
func (b *Buffer) Files() (map[string][]byte, error) {
	if b.err != nil {
		return nil, b.err
	}
	files := map[string][]byte{}
	for file, edits := range b.edits {
		text := b.apply(file, token.Pos(file.Base()), token.Pos(file.Base()+file.Size()), edits)
		text, err := b.fixImports(file, strings.TrimPrefix(text, byteOrderMark))
		if err == nil {
			files[file.Name()], err = finish(text, b.prog.Source(file.Name()))
		}
		if err != nil {
			return nil, fmt.Errorf("%s after editing: %w", b.prog.Position(token.Pos(file.Base())).File, err)
		}
	}
	for name, text := range b.created {
		var err error
		like := bytes.TrimPrefix(b.prog.Source(b.prog.Target.GoFiles[0]), []byte(byteOrderMark))
		if files[name], err = finish(text, like); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return files, nil
}

// finish formats text, and saves it the way that like was saved.
func finish(text string, like []byte) ([]byte, error) {
	out, err := format.Source([]byte(text))
	if err != nil {
		return nil, err
	}
	if 2*bytes.Count(like, []byte("\r\n")) > bytes.Count(like, []byte("\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(like, []byte(byteOrderMark)) {
		out = append([]byte(byteOrderMark), out...)
	}
	return out, nil
}
