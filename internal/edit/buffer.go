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
	"strings"

	"github.com/molt/molt/internal/load"
)

// ErrOverlap means that an edit lies inside, or across the edge of, an earlier one.
var ErrOverlap = errors.New("edits overlap")

// Edit replaces the source from Start to End with Text.
type Edit struct {
	Start, End token.Pos
	Text       string
}

// Of returns the edit that replaces a node.
func Of(node ast.Node, text string) Edit { return Edit{node.Pos(), node.End(), text} }

// Buffer collects edits to a program's files. Make inner edits first: an edit that covers earlier
// ones replaces them, and Text lets it carry them along.
type Buffer struct {
	prog    *load.Program
	edits   map[*token.File][]Edit
	imports map[*token.File][]imported
	created map[string]string
	err     error
}

// NewBuffer returns a buffer with no edits.
func NewBuffer(prog *load.Program) *Buffer {
	return &Buffer{prog: prog, edits: map[*token.File][]Edit{}, imports: map[*token.File][]imported{}, created: map[string]string{}}
}

// Clone returns a copy, for edits that may be given up.
func (b *Buffer) Clone() *Buffer {
	return &Buffer{prog: b.prog, edits: maps.Clone(b.edits), imports: maps.Clone(b.imports), created: maps.Clone(b.created), err: b.err}
}

// Err returns ErrOverlap if an edit could not be made.
func (b *Buffer) Err() error { return b.err }

// Replace replaces the source from start to end.
func (b *Buffer) Replace(start, end token.Pos, text string) {
	file := b.prog.Fset.File(start)
	edits, ok := merge(b.edits[file], Edit{start, end, text})
	if !ok {
		b.err = fmt.Errorf("%s: %w", b.prog.Position(start), ErrOverlap)
	}
	b.edits[file] = edits
}

// Insert adds text at pos, after whatever was inserted there before.
func (b *Buffer) Insert(pos token.Pos, text string) { b.Replace(pos, pos, text) }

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

// merge returns a new sorted list with e, less the edits that e covers.
func merge(edits []Edit, e Edit) ([]Edit, bool) {
	var before, after []Edit
	for _, old := range edits {
		switch {
		case old.End <= e.Start:
			before = append(before, old)
		case old.Start >= e.End:
			after = append(after, old)
		case old.Start < e.Start || old.End > e.End:
			return edits, false
		}
	}
	return slices.Concat(before, []Edit{e}, after), true
}

// Text returns the source from start to end with Unix line ends, as changed by the buffer's edits
// inside it and by the extra ones, which are not kept. Extra edits outside the range are ignored.
func (b *Buffer) Text(start, end token.Pos, extra ...Edit) string {
	file := b.prog.Fset.File(start)
	var edits []Edit
	for _, e := range b.edits[file] {
		switch {
		case e.End <= start || e.Start >= end:
		case e.Start < start || e.End > end:
			b.err = fmt.Errorf("%s: %w", b.prog.Position(start), ErrOverlap)
		default:
			edits = append(edits, e)
		}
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
	var out strings.Builder
	for _, e := range edits {
		out.Write(source[file.Offset(start):file.Offset(e.Start)])
		out.WriteString(e.Text)
		start = e.End
	}
	out.Write(source[file.Offset(start):file.Offset(end)])
	return strings.ReplaceAll(out.String(), "\r\n", "\n")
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
