package port

import (
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/port/report"
)

var update = flag.Bool("update", false, "rewrite the ported/ files in testdata")

// Each line of a case's comment that starts with "want" gives a type, its outcome and layout, and
// after a colon perhaps a part of a reason.
func TestOutcomes(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			_, r := c.game.port(t, Options{Types: c.types()})
			var want, got []string
			for line := range strings.Lines(string(c.archive.Comment)) {
				expectation, ok := strings.CutPrefix(strings.TrimSpace(line), "want ")
				if !ok {
					continue
				}
				outcome, reason, _ := strings.Cut(expectation, ": ")
				want = append(want, outcome)
				i := slices.IndexFunc(r.Types, func(typ report.Type) bool { return strings.HasPrefix(outcome, typ.Name+" ") })
				if i >= 0 && reason != "" {
					assert.Contains(t, strings.Join(reasons(r.Types[i]), "\n"), reason)
				}
			}
			for _, typ := range r.Types {
				got = append(got, strings.TrimSpace(fmt.Sprint(typ.Name, " ", typ.Outcome, " ", typ.Layout)))
				if typ.Outcome != report.Lifted && assert.NotEmpty(t, typ.Blockers, "%s needs a reason", typ.Name) {
					assert.NotEmpty(t, typ.Blockers[0].Remedy)
					assert.Positive(t, typ.Blockers[0].Position.Line)
				}
			}
			assert.ElementsMatch(t, want, got, "%+v", r.Types)
		})
	}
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

// Every form of every case becomes a package of one program, so that one build runs them all.
func TestPortsPrintTheSame(t *testing.T) {
	ws, err := baseWorkspace()
	require.NoError(t, err)
	forms := map[string]game{}
	for _, c := range readCases(t) {
		split, _ := c.game.port(t, Options{Stage: Split, Types: c.types()})
		hybrid, _ := c.game.port(t, Options{Types: c.types()})
		stepwise, _ := split.port(t, Options{Types: c.types()})
		all := []game{c.game, hybrid, stepwise}
		for i, name := range []string{"original", "hybrid", "stepwise"} {
			if !slices.ContainsFunc(all[:i], func(other game) bool { return maps.Equal(other, all[i]) }) {
				forms[c.name+"/"+name] = all[i]
			}
		}
	}
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, os.DirFS(ws.Root)))
	var imports, calls string
	for i, dir := range slices.Sorted(maps.Keys(forms)) {
		moved := strings.NewReplacer("package main", "package game", "func main()", "func Main()", `"example.com/game/`, `"example.com/game/`+dir+"/")
		for name, text := range forms[dir] {
			fixture.Write(t, filepath.Join(root, dir, name), moved.Replace(text))
		}
		imports += fmt.Sprintf("import g%d %q\n", i, "example.com/game/"+dir)
		calls += fmt.Sprintf("fmt.Println(%q)\ng%d.Main()\n", "-- "+dir+" --", i)
	}
	fixture.Write(t, filepath.Join(root, "main.go"), "package main\nimport \"fmt\"\n"+imports+"func main() {\n"+calls+"}\n")
	printed := map[string]string{}
	for _, f := range txtar.Parse([]byte(fixture.Run(t, root, "go", "run", "."))).Files {
		printed[f.Name] = string(f.Data)
	}
	for dir := range forms {
		original := printed[filepath.ToSlash(filepath.Dir(dir))+"/original"]
		require.NotEmpty(t, original, dir)
		assert.Equal(t, original, printed[dir], dir)
	}
}
