package tests

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `^molt version \S+ go1\.`, mustMolt(t, ".", "--version"))
	assert.Contains(t, mustMolt(t, ".", "completion", "bash"), "complete -o default")
	assert.Contains(t, mustMolt(t, ".", "__complete", "port", "--stage", ""), "split\nhybrid\nfull\n")
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	pages := fixture.Files(t, filepath.Join(repository, "docs"))
	documented := regexp.MustCompile("`--[\\w-]+").FindAllString(pages["command.md"]+pages["analyze.md"]+pages["verify.md"], -1)
	commands := regexp.MustCompile(`(?m)^(\w+)\t`).FindAllStringSubmatch(mustMolt(t, ".", "__complete", ""), -1)
	require.NotEmpty(t, commands)
	for _, match := range commands {
		command := match[1]
		if command == "help" || command == "completion" {
			continue
		}
		help := mustMolt(t, ".", command, "--help")
		assert.Contains(t, help, "Examples:", command)
		assert.Contains(t, pages["command.md"], "## molt "+command+"\n")
		for _, flag := range regexp.MustCompile(`(?m)^ {6}(--[\w-]+)`).FindAllStringSubmatch(help, -1) {
			assert.Contains(t, documented, "`"+flag[1], "the manual lacks %s %s", command, flag[1])
		}
	}
}

func TestAnalyzeChangesNothing(t *testing.T) {
	t.Parallel()
	game, page := newGame(t, "pond"), filepath.Join(t.TempDir(), "report.html")
	before := fixture.Files(t, game)

	printed := mustMolt(t, game, "analyze", "--json", "--html", page, ".")
	assert.Equal(t, map[string]string{"main.Fish": "lifted", "main.Bubble": "lifted"}, outcomes(t, printed))
	assert.Contains(t, printed, `"updateNs"`)
	assert.Contains(t, printed, "expect it to be lifted")
	assert.Contains(t, fixture.Read(t, page), "<code>speed</code>")
	assert.Contains(t, mustMolt(t, game, "analyze", "--static", "."), "main.Fish: would be lifted, and can reach the ")
	assert.Equal(t, before, fixture.Files(t, game))
}

func TestLibraryAddsWhatAGameImports(t *testing.T) {
	t.Parallel()
	game := newGame(t, "awkward")
	want := play(t, game)
	imports := "package main\n"
	for pkg := range strings.FieldsSeq(fixture.Run(t, repository, "go", "list", "./ecs/...", "./gameobject", "./bridge", "./convert", "./convert/rigid")) {
		if !strings.Contains(pkg, "/internal") {
			imports += "import _ \"" + pkg + "\"\n"
		}
	}
	fixture.Write(t, filepath.Join(game, "imports.go"), imports)
	fixture.Commit(t, game)

	assert.Contains(t, mustMolt(t, game, "library"), "Brought third_party/molt up to date.")
	assert.Equal(t, want, play(t, game))
	assert.Equal(t, "Nothing to change.\n", mustMolt(t, game, "library", "."))
}
