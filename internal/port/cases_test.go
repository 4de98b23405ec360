package port

import (
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/port/report"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

// Each line of a case's comment that starts with "want" gives a type, its outcome and layout, "full" if it can go
// on to that stage, and after a colon perhaps a part of a reason.
func TestOutcomes(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			_, r := c.game.port(t, Options{Types: c.types()})
			_, full := c.game.port(t, Options{Types: c.types(), Stage: Full})
			var got strings.Builder
			i := 0
			for line := range strings.Lines(string(c.archive.Comment)) {
				if !strings.HasPrefix(line, "want ") {
					got.WriteString(line)
					continue
				}
				typ := r.Types[i]
				_, reason, _ := strings.Cut(strings.TrimSpace(line), ": ")
				fmt.Fprintln(&got, expectation(typ, full.Types[i], reason))
				if i++; typ.Outcome != report.Lifted && assert.NotEmpty(t, typ.Blockers, "%s needs a reason", typ.Name) {
					assert.NotEmpty(t, typ.Blockers[0].Remedy)
					assert.Positive(t, typ.Blockers[0].Position.Line)
				}
			}
			if *update {
				c.archive.Comment = []byte(got.String())
				require.NoError(t, os.WriteFile(c.file, txtar.Format(c.archive), 0o666))
			}
			assert.Equal(t, string(c.archive.Comment), got.String())
		})
	}
}

// expectation returns the line that describes a type. It keeps the reason that is wanted, if the type has it.
func expectation(typ, finished report.Type, reason string) string {
	line := strings.TrimSpace(fmt.Sprint("want ", typ.Name, " ", typ.Outcome, " ", typ.Layout))
	if finished.Stage == string(Full) {
		line += " full"
	}
	all := reasons(typ)
	switch {
	case reason != "" && strings.Contains(strings.Join(all, "\n"), reason):
		return line + ": " + reason
	case len(all) > 0 && (reason != "" || typ.Outcome != report.Lifted):
		return line + ": " + all[0]
	}
	return line
}

func TestWrittenCode(t *testing.T) {
	for _, c := range readCases(t) {
		for i, f := range c.archive.Files {
			name, golden := strings.CutPrefix(f.Name, "ported/")
			if !golden {
				continue
			}
			ported, _ := c.game.port(t, Options{Types: c.types()})
			if *update {
				c.archive.Files[i].Data = []byte(ported[name])
				require.NoError(t, os.WriteFile(c.file, txtar.Format(c.archive), 0o666))
			}
			assert.Equal(t, string(c.archive.Files[i].Data), ported[name], c.name)
		}
	}
}

func TestPortingAgainChangesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("ports every game four times")
	}
	for _, c := range readCases(t) {
		for _, opts := range []Options{{Types: c.types()}, {Stage: Split, Types: c.types()}} {
			once, first := c.game.port(t, opts)
			twice, second := once.port(t, opts)
			assert.Equal(t, once, twice, "%s with %+v", c.name, opts)
			for _, typ := range second.Types {
				assert.True(t, slices.ContainsFunc(first.Types, func(old report.Type) bool { return old.Name == typ.Name }), "%s: the port's own %s is listed", c.name, typ.Name)
			}
			for _, typ := range first.Types {
				i := slices.IndexFunc(second.Types, func(again report.Type) bool { return again.Name == typ.Name })
				if typ.Outcome != report.Refused && assert.GreaterOrEqual(t, i, 0, "%s: %s is not listed again", c.name, typ.Name) {
					assert.True(t, second.Types[i].Earlier, "%s: %s with %+v", c.name, typ.Name, opts)
					assert.Equal(t, typ.Outcome, second.Types[i].Outcome, "%s: %s with %+v", c.name, typ.Name, opts)
				}
			}
		}
	}
}

func TestEveryCommentIsKept(t *testing.T) {
	if testing.Short() {
		t.Skip("ports every game twice more")
	}
	for _, c := range readCases(t) {
		// Put a comment of its own above, and at the end of, every line.
		commented := game{}
		for name, text := range c.game {
			var out strings.Builder
			for i, line := range strings.Split(text, "\n") {
				if strings.Contains(line, "//") || line == "" || strings.HasPrefix(line, "\t\"") { // an import may go
					fmt.Fprintln(&out, line)
				} else {
					fmt.Fprintf(&out, "// above %d\n%s // beside %d\n", i, line, i)
				}
			}
			commented[name] = out.String()
		}
		for _, stage := range []Stage{Split, Hybrid} {
			ported, _ := commented.port(t, Options{Stage: stage, Types: c.types()})
			var kept []string
			for _, text := range ported {
				kept = append(kept, comments(t, text)...)
			}
			for _, text := range commented {
				lost := slices.DeleteFunc(comments(t, text), func(comment string) bool {
					return !strings.HasPrefix(comment, "// above") && !strings.HasPrefix(comment, "// beside") || slices.Contains(kept, comment)
				})
				assert.Empty(t, lost, "%s at stage %s", c.name, stage)
			}
		}
	}
}

func comments(t *testing.T, text string) (all []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
	require.NoError(t, err)
	for _, group := range file.Comments {
		for _, comment := range group.List {
			all = append(all, comment.Text)
		}
	}
	return all
}
