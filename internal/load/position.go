package load

import (
	"go/token"
	"os"

	"github.com/molt/molt/internal/lines"
	"github.com/molt/molt/internal/port/report"
)

// Position returns pos as a report gives it: as a line of the file on disk, which is the one that
// the owner knows, whatever With has changed since.
func (p *Program) Position(pos token.Pos) report.Position {
	at := p.Fset.PositionFor(pos, false)
	if origins := p.originsOf(at.Filename); at.Line > 0 && at.Line <= len(origins) {
		at.Line = origins[at.Line-1]
	}
	return report.Position{File: p.Relative(at.Filename), Line: at.Line}
}

func (p *Program) originsOf(file string) []int {
	changed, ok := p.overlay[file]
	if !ok || p.origins[file] != nil {
		return p.origins[file]
	}
	original, err := os.ReadFile(file)
	if err != nil {
		return nil // a new file
	}
	// A port indents what it keeps, so lines are compared without their margins.
	before, after := lines.WithoutSpace(lines.Split(original)), lines.WithoutSpace(lines.Split(changed))
	var origins []int
	line := 0
	for _, diff := range append(lines.Diff(before, after), lines.Hunk{Start: len(before)}) {
		for ; line < diff.Start; line++ {
			origins = append(origins, line+1)
		}
		for i := range diff.NewEnd - diff.NewStart {
			origins = append(origins, max(min(diff.Start+i+1, diff.End), 1))
		}
		line = diff.End
	}
	if p.origins == nil {
		p.origins = map[string][]int{}
	}
	p.origins[file] = origins
	return origins
}
