package analyze

import (
	"embed"
	html "html/template"
	"io"
	"strings"
	"text/tabwriter"
	text "text/template"
	"time"
)

//go:embed templates
var templates embed.FS

// functions are what both templates may call.
func (r *Result) functions() text.FuncMap {
	return text.FuncMap{
		"duration": duration,
		"join":     func(names []string) string { return strings.Join(names, ", ") },
		"percent":  func(part time.Duration) string { return percent(r.Frame.share(part)) },
		"width":    func(part time.Duration) float64 { return 100 * r.Frame.share(part) },
		"fill":     fill,
		"subject":  func(k Kind) string { return wordsFor[k].subject },
		"lines":    diffLines,
		"short":    shortName,
		"matrix":   newMatrix,
		"flow":     newFlow,
	}
}

// WriteText writes the analysis for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	page, err := text.New("report.txt").Funcs(r.functions()).ParseFS(templates, "templates/report.txt")
	if err != nil {
		return err
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if err := page.Execute(columns, r); err != nil {
		return err
	}
	return columns.Flush()
}

// WriteHTML writes the analysis as one page that loads nothing else.
func (r *Result) WriteHTML(w io.Writer) error {
	page, err := html.New("report.html").Funcs(r.functions()).ParseFS(templates, "templates/report.html", "templates/style.css")
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

// fill breaks a paragraph into lines that fit a terminal.
func fill(paragraph string) string {
	const columns = 96
	return strings.Join(wrap(strings.Fields(paragraph), columns), "\n")
}

// diffLines splits a diff, without the tabs that would start columns of their own.
func diffLines(diff string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimSuffix(diff, "\n"), "\t", "    "), "\n")
}
