package verify

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/molt/molt/internal/verify/internal/diff"
)

// shownLines is how many of the lines that write a field are printed for each version.
const shownLines = 6

// String gives the report as the command prints it.
func (r *Report) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	r.writeVerdict(w)
	// Of a game that did not start, these would only say that nothing ran.
	if r.Frames > 0 || r.Verdict != Unknown {
		r.writeChange(w)
		writeSystems(w, r.Systems)
	}
	if t := r.Time; t != nil && max(t.Before.Update, t.Before.Draw, t.After.Update, t.After.Draw) >= 2*noiseFloor {
		fmt.Fprintf(w, "\nCPU time of a frame, over %s\n  \tbefore\tafter\n", frames(t.Frames))
		writeTimes(w, "Update", t.Before.Update, t.After.Update, t.Noise.Update)
		writeTimes(w, "Draw", t.Before.Draw, t.After.Draw, t.Noise.Draw)
	}
	if len(r.Notes) > 0 || r.Picture != "" {
		fmt.Fprintln(w)
	}
	if r.Picture != "" {
		fmt.Fprintln(w, "Before, after and their difference are in", r.Picture)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, note)
	}
	w.Flush()
	return text.String()
}

func (r *Report) writeVerdict(w io.Writer) {
	switch r.Verdict {
	case Same:
		fmt.Fprintf(w, "same: nothing differs %s\n", r.span())
	case Unknown:
		fmt.Fprintf(w, "unknown: %s\n", r.Cause)
		if len(r.Differences) > 0 {
			fmt.Fprintf(w, "\nThe two part at frame %d, which need not be the port's doing: %s\n", r.Frame, r.Differences[0])
		} else if r.Frame > 0 {
			fmt.Fprintf(w, "\nNothing else differs %s.\n", r.span())
		}
	case Different:
		first := r.Differences[0]
		fmt.Fprintf(w, "different: frame %d, %s\n", r.Frame, first)
		writeLines(w, "Written before by", first.WrittenBefore)
		writeLines(w, "Written after by", first.WrittenAfter)
		if len(r.Differences) > 1 {
			fmt.Fprintln(w, "\nAlso in that frame")
		}
		for _, d := range r.Differences[1:] {
			fmt.Fprintf(w, "  %s\n", d)
		}
	}
}

func (r *Report) span() string {
	if r.Plays > 1 {
		return fmt.Sprintf("in %s of %d plays", frames(r.Frames), r.Plays)
	}
	return "in " + frames(r.Frames)
}

func (r *Report) writeChange(w io.Writer) {
	c := r.Change
	if c.Statements == 0 {
		fmt.Fprintln(w, "\nNo statement has changed.")
		return
	}
	fmt.Fprintf(w, "\n%s of %s ran (%d%%)", diff.Number(c.Ran), diff.Count(c.Statements, "changed statement", "changed statements"), 100*c.Ran/c.Statements)
	if s := r.Search; s != nil {
		fmt.Fprintf(w, ", after a search of %s in %s", diff.Count(s.Plays, "play", "plays"), rounded(s.Time))
	}
	if fmt.Fprintln(w, "."); r.Search != nil && r.Plays > 1 {
		fmt.Fprintln(w, "molt verify --save FILE keeps the input that it found, for --input.")
	}
	if len(r.Differences) > 0 {
		return
	}
	writeEdits(w, c.Unproven)
	for i, f := range c.Unrun {
		if first := i == 0 || f.Entered != c.Unrun[i-1].Entered; first && f.Entered {
			fmt.Fprintln(w, "\nRan in part, without these lines")
		} else if first {
			fmt.Fprintln(w, "\nNever ran")
		}
		place := f.Position.String()
		if f.Entered {
			place = f.Position.File + ":" + strings.ReplaceAll(list(strings.Fields(strings.Trim(fmt.Sprint(f.Lines), "[]"))), ", ", ",")
		}
		if f.Original {
			place += " of the original"
		}
		if f.Behind != nil {
			place += "\t" + describeGuard(f.Behind)
		}
		fmt.Fprintf(w, "  %s\t%s\n", f.Name, place)
	}
}

func writeSystems(w io.Writer, systems []SystemRun) {
	if len(systems) > 0 {
		fmt.Fprintln(w, "\nPorted systems")
	}
	for _, s := range systems {
		ran := "never ran"
		if s.Entities > 0 {
			ran = fmt.Sprintf("ran in %s, on up to %s", frames(s.Frames), diff.Count(s.Peak, "entity", "entities"))
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\n", s.Name, s.Position, ran)
	}
}

func writeEdits(w io.Writer, edits []Edit) {
	for _, e := range edits {
		fmt.Fprintf(w, "\nAn edit that %s\n", e.Lack)
		for side, line := range []*Line{e.Before, e.After} {
			if line != nil {
				fmt.Fprintf(w, "  %s\t%s\t%s\n", []string{"before", "after"}[side], line.Position, line.Text)
			} else {
				fmt.Fprintf(w, "  %s\tnothing like it\t\n", []string{"before", "after"}[side])
			}
		}
	}
}

func describeGuard(guard *Line) string {
	return fmt.Sprintf("behind %s: %.80s", guard.Position, strings.Join(strings.Fields(guard.Text), " "))
}

// String reads like "Game.bullets[17].y, 41.5 before and 42 after".
func (d Difference) String() string {
	text := fmt.Sprintf("%s, %s before and %s after", d.Path, d.Before, d.After)
	if d.Kind == Ending {
		text = fmt.Sprintf("the original %s, and the port %s", d.Before, d.After)
	}
	if d.OrderOnly {
		text += "; only the order of " + d.Container + " differs"
	}
	return text
}

func writeLines(w io.Writer, title string, lines []Line) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for i, line := range lines {
		if i == shownLines {
			fmt.Fprintf(w, "  and %d more\n", len(lines)-i)
			break
		}
		fmt.Fprintf(w, "  %s\t%s\n", line.Position, strings.ReplaceAll(line.Text, "\t", " "))
	}
}

func writeTimes(w io.Writer, part string, before, after, noise time.Duration) {
	if min(before, after) < noiseFloor {
		if max(before, after) > noise {
			fmt.Fprintf(w, "  %s\t%s\t%s\n", part, measured(before), measured(after))
		}
		return
	}
	ratio := fmt.Sprintf("%.2f times as long", float64(after)/float64(before))
	if (after - before).Abs() <= noise {
		ratio += ", which is within the noise"
	}
	fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", part, rounded(before), rounded(after), ratio)
}

// measured gives no figure for a time that is lost in the cost of reading the clock.
func measured(d time.Duration) string {
	if d < noiseFloor {
		return "under " + noiseFloor.String()
	}
	return rounded(d).String()
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

func frames(n int) string { return diff.Count(n, "frame", "frames") }
