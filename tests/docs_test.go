package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

// A page is a Markdown file of the manual, parted into prose and code.
type page struct {
	prose  []string
	blocks []block
}

// A block is fenced code, and the file that the line above it names.
type block struct {
	line           int
	language, from string
	code           []string
}

var (
	fromComment = regexp.MustCompile(`^<!-- from: (\S+) -->$`)
	inlineCode  = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)|(?:src|href)="([^"]+)"`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func trimLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func readPage(t *testing.T, file string) page {
	t.Helper()
	var p page
	var open *block
	lines := trimLines(fixture.Read(t, file))
	for i, line := range lines {
		language, isFence := strings.CutPrefix(line, "```")
		switch {
		case isFence && open == nil:
			open = &block{line: i + 1, language: language}
			if match := fromComment.FindStringSubmatch(lines[max(i-1, 0)]); match != nil {
				open.from = match[1]
			}
		case isFence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.code = append(open.code, line)
		default:
			p.prose = append(p.prose, line)
		}
	}
	require.Nil(t, open, "%s: a code block is never closed", file)
	return p
}

func forEachPage(t *testing.T, check func(t *testing.T, file string, p page)) {
	var files []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "samples/*.md", "samples/*/*.md"} {
		matches, err := filepath.Glob(filepath.Join(repository, pattern))
		require.NoError(t, err)
		files = append(files, matches...)
	}
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { check(t, file, readPage(t, file)) })
	}
}

// findSnippet checks that the snippet stands in the source. Blank lines do not
// count, and a "// ..." line stands for any number of lines.
func findSnippet(snippet, source []string) error {
	text := func(lines []string) string {
		return "\n" + strings.Join(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return l == "" }), "\n") + "\n"
	}
	rest := text(source)
	for run := range strings.SplitSeq(text(snippet), "\n// ...\n") {
		if run = strings.Trim(run, "\n"); run == "" {
			continue
		}
		_, after, found := strings.Cut(rest, "\n"+run+"\n")
		if !found {
			return fmt.Errorf("these lines do not stand together there, after those above them:\n%s", run)
		}
		rest = "\n" + after
	}
	return nil
}

func TestFindSnippet(t *testing.T) {
	source := []string{"a", "b", "", "c", "d"}
	require.NoError(t, findSnippet([]string{"b", "c"}, source))
	require.NoError(t, findSnippet([]string{"// ...", "a", "// ...", "d", "// ..."}, source))
	require.Error(t, findSnippet([]string{"a", "c"}, source))
	require.Error(t, findSnippet([]string{"c", "// ...", "a"}, source))
}

func TestSnippetsComeFromCodeThatRuns(t *testing.T) {
	forEachPage(t, func(t *testing.T, _ string, p page) {
		for _, b := range p.blocks {
			if b.from == "" {
				assert.NotEqual(t, "go", b.language, "line %d: no <!-- from: FILE --> above this Go block", b.line)
				continue
			}
			assert.NoError(t, findSnippet(b.code, trimLines(fixture.Read(t, repository, b.from))), "line %d, from %s", b.line, b.from)
		}
	})
}

// anchors returns the names that GitHub gives the page's headings.
func (p page) anchors() []string {
	var anchors []string
	for _, line := range p.prose {
		if strings.HasPrefix(line, "#") {
			heading := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
			anchors = append(anchors, strings.ReplaceAll(heading, " ", "-"))
		}
	}
	return anchors
}

func TestRelativeLinksLeadSomewhere(t *testing.T) {
	forEachPage(t, func(t *testing.T, file string, p page) {
		for _, line := range p.prose {
			for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(line, ""), -1) {
				name, anchor, _ := strings.Cut(match[1]+match[2], "#")
				if strings.Contains(name, ":") {
					continue
				}
				target := file
				if name != "" {
					target = filepath.Join(filepath.Dir(file), name)
				}
				_, err := os.Stat(target)
				if assert.NoError(t, err) && anchor != "" && filepath.Ext(target) == ".md" {
					assert.Contains(t, readPage(t, target).anchors(), anchor, "link to %s", name)
				}
			}
		}
	})
}
