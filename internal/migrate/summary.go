package migrate

import (
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/kballard/go-shellquote"

	"github.com/molt/molt/internal/port"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/workspace"
)

// String is the summary for a terminal: each type's outcome, what was written, and what to run next.
func (r *Result) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, t := range r.Types {
		fmt.Fprintln(columns, describe(t))
	}
	for _, loop := range r.DrawLoops {
		fmt.Fprintln(columns, describeDrawLoop(loop))
	}
	columns.Flush()
	if len(r.Types) == 0 && !r.request.BatchOnly {
		text.WriteString("No frame goes over many objects of one type. If molt has missed the frame's entry, name it with --frame.\n\n")
	}
	if (r.request.Batch || r.request.BatchOnly) && len(r.DrawLoops) == 0 {
		text.WriteString("No loop draws, so there is nothing to batch.\n\n")
	}
	if r.Verification != nil {
		text.WriteString(strings.TrimSpace(r.Verification.String()) + "\n\n")
	}
	text.WriteString(describeUnproven(r.Unproven))
	text.WriteString(r.fate() + "\n")
	if r.Written != "" && r.request.Out != "" && len(r.Unreadable) > 0 {
		text.WriteString("It lacks what you may not read: " + strings.Join(r.Unreadable, ", ") + ".\n")
	}
	if len(r.Next) > 0 {
		text.WriteString("Next:\n  " + strings.Join(r.Next, "\n  ") + "\n")
	}
	return text.String()
}

// describe returns a type's lines, with a tab after the label of each.
func describe(t report.Type) string {
	text := fmt.Sprintf("%s: %s", t.Name, t.Outcome)
	if t.Earlier {
		text += " by an earlier port"
	}
	switch {
	case t.Stage == string(port.Full):
		text += ", and its objects are gone"
	case t.NoFull != nil:
		text += ", and stays at the hybrid stage"
	case t.Earlier:
		return text + ", and left alone\n"
	}
	text += "\n"
	for _, c := range t.Components {
		text += fmt.Sprintf("  component\t%s: %s\n", c.Name, strings.Join(c.Fields, ", "))
	}
	for _, s := range t.Systems {
		text += fmt.Sprintf("  system\t%s, which runs %s\n", s.Name, s.Function)
	}
	if len(t.Systems) == 0 && len(t.Functions) > 0 {
		text += fmt.Sprintf("  functions\t%s\n", strings.Join(t.Functions, ", "))
	}
	if t.NoViews != nil && t.Stage == string(port.Hybrid) {
		text += fmt.Sprintf("  layout\t%s, not views: %s: %s\n", t.Layout, t.NoViews.Position, t.NoViews.Reason)
	}
	for _, query := range t.Queries {
		text += fmt.Sprintf("  entities\t%s\n", query)
	}
	for _, b := range t.Blockers {
		text += describeBlocker(b)
	}
	for _, b := range t.FullBlockers {
		text += describeBlocker(b)
	}
	return text
}

func describeDrawLoop(loop report.DrawLoop) string {
	heading := fmt.Sprintf("The drawing loop at %s in %s: ", loop.Position, loop.Function)
	if loop.Earlier {
		return heading + "batched already\n"
	}
	if loop.Blocker == nil {
		return heading + "batched\n"
	}
	return heading + "not batched\n" + describeBlocker(*loop.Blocker)
}

func describeBlocker(b report.Blocker) string {
	text := fmt.Sprintf("  blocker\t%s: %s\n", b.Position, b.Reason)
	if b.Remedy != "" {
		text += fmt.Sprintf("  \tTo change that: %s\n", b.Remedy)
	}
	for line := range strings.Lines(b.Edit) {
		text += "  \t" + strings.ReplaceAll(line, "\t", "    ")
	}
	return text
}

// fate says what became of the files.
func (r *Result) fate() string {
	files := strings.Join(r.Files, ", ")
	if len(r.Files) > 6 {
		files = fmt.Sprint(len(r.Files), " files")
	}
	switch {
	case len(r.Files) == 0 && r.Written != "":
		return fmt.Sprintf("Nothing to change. %s holds the game as it was.", r.Written)
	case len(r.Files) == 0:
		return "Nothing to change."
	case r.Written == "" && r.request.Diff && r.request.Out == "":
		return fmt.Sprintf("Nothing was written. Without --diff, the port changes %s.", files)
	case r.Written == "":
		return "Nothing was written, because the port was not shown to play the same. Without --verify, it is written unproven."
	case r.request.Out == "" && r.library:
		return fmt.Sprintf("Changed %s in %s.\nCommit third_party/molt too: it holds what the game uses of molt, and \"molt library\" adds more.", files, r.Written)
	case r.request.Out == "":
		return fmt.Sprintf("Changed %s in %s.", files, r.Written)
	}
	return fmt.Sprintf("Wrote the game to %s, with changes to %s.", r.Written, files)
}

// nextCommands returns how to prove the written port, if that is still to do, and how to run it.
func (r *Result) nextCommands(ws *workspace.Workspace) []string {
	if r.Written == "" || len(r.Files) == 0 {
		return nil
	}
	folder := path.Join(".", strings.TrimPrefix(ws.Package, ws.Module))
	run := []string{"go", "build", "./..."}
	if pkg, _ := build.ImportDir(ws.Dir(), 0); pkg.IsCommand() {
		run = []string{"go", "run", strings.TrimSuffix("./"+folder, "/.")}
	}
	enter := shellquote.Join("cd", asOperand(r.Written)) + " && "
	if isCurrent(r.Written) {
		enter = ""
	}
	if r.request.Out != "" && underGoWork(r.Written) {
		enter += "GOWORK=off "
	}
	commands := []string{enter + shellquote.Join(run...)}
	if r.Verification != nil || run[1] != "run" {
		return commands
	}
	check := []string{"molt", "verify"}
	if r.request.Frame != "" {
		check = append(check, "--frame", r.request.Frame)
	}
	check = append(check, asOperand(r.request.Target))
	if r.request.Out != "" {
		check = append(check, asOperand(filepath.Join(r.Written, folder)))
	}
	return slices.Insert(commands, 0, shellquote.Join(check...))
}

func isCurrent(dir string) bool {
	here, _ := os.Stat(".")
	there, _ := os.Stat(dir)
	return os.SameFile(here, there)
}

// underGoWork reports whether the go command would take a new folder for part of a workspace that does not list it.
func underGoWork(dir string) bool {
	dir, err := filepath.Abs(dir)
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return true
		}
	}
	return false
}

// asOperand keeps a folder's name from being taken for a flag, or quoted for its backslashes.
func asOperand(dir string) string {
	if dir = filepath.ToSlash(dir); strings.HasPrefix(dir, "-") {
		return "./" + dir
	}
	return dir
}
