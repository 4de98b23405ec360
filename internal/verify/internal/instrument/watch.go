package instrument

import (
	"cmp"
	"fmt"
	"go/token"

	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// A Watch has a comparison report its outcomes, as [wire.WatchBlocks] blocks from Block on.
type Watch struct {
	// Site is from the findings of the same files, which give the same positions each time.
	Site *formula.Site
	// Twin, if set, is evaluated too.
	Twin  *formula.Twin
	Block int
}

// markWatches wraps each watched comparison in a call. Comparing its result with true keeps it an untyped boolean.
//
//	dist(a, b) > 1
//	(func() bool { l := dist(a, b); const r = 1; return probe.Twins(7, l > r, l > 0) }() == true)
func (in *instrumenter) markWatches() {
	for _, w := range in.Watches {
		site, f := w.Site, in.fileAt(w.Site.Start)
		in.Blocks = max(in.Blocks, w.Block+wire.WatchBlocks)
		if w.Twin == nil {
			f.insert(site.Start, "(%s.Outcome(%d, ", probe, w.Block)
			f.insert(site.End, ") == true)")
			continue
		}
		names := [2]string{"_moltLeft", "_moltRight"}
		declare := func(i int) string {
			if site.Constant[i] {
				return "const " + names[i] + " = "
			}
			return names[i] + " := "
		}
		f.insert(site.Start, "(func() bool { %s", declare(0))
		f.edits = append(f.edits, patch.Edit{Start: site.OpPos, End: site.OpPos + token.Pos(len(site.Op.String())), Text: "; " + declare(1)})
		twin := fmt.Sprint(cmp.Or(w.Twin.Constants[0], names[0]), " ", w.Twin.Op, " ", cmp.Or(w.Twin.Constants[1], names[1]))
		f.insert(site.End, "; return %s.Twins(%d, %s %s %s, %s) }() == true)", probe, w.Block, names[0], site.Op, names[1], twin)
	}
}
